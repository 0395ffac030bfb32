package dev.jetblast.internal.cpu.code;

import static dev.jetblast.internal.cpu.code.Register.NONE;

import dev.jetblast.internal.cpu.code.Register.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A kernel being written. Each call of this class, or of its {@link Vec}, {@link Int} and {@link
 * Pointer}, appends instructions, so a Java loop unrolls and a Java {@code if} specialises. Nothing
 * is reordered or optimised. This is {@code y += alpha x}:
 *
 * {@snippet :
 * Pointer x = code.operand(F16);
 * Pointer y = code.operand(F32);
 * Int length = code.number();
 * Vec alpha = code.factor();
 * code.sweep(length, 4, spans -> {
 *   for (Span span : spans) {
 *     y.store(span, x.load(span).timesPlus(alpha, y.load(span)));
 *   }
 * });
 * }
 *
 * <p>What is made inside a loop or a condition must not be used after it. The count of a loop must
 * fit an int.
 */
public final class Code {
  /** The body of a loop that takes several steps at a time. */
  public interface Steps {
    void write(Int first, int steps);
  }

  private final Target target;
  private final Storage arithmetic;
  private final int components;
  private final int lanes;
  private final boolean masks;
  private boolean masksTails;
  private final List<Storage> operands = new ArrayList<>();
  private final List<Instruction> instructions = new ArrayList<>();
  private final List<Register> registers = new ArrayList<>();
  private final List<long[]> constants = new ArrayList<>();
  private int numbers;
  private int labels;
  private int loopDepth;

  /**
   * Starts a kernel.
   *
   * @param components the lanes of one element, which a vector never splits: 2 if it is complex
   * @param mostLanes a power of two; any up to {@code components} gives one element at a time
   * @param converts whether a floating-point operand is stored in another type than the arithmetic
   */
  public Code(Target target, Storage arithmetic, int components, int mostLanes, boolean converts) {
    this.target = target;
    this.arithmetic = arithmetic;
    this.components = components;
    lanes =
        Math.max(
            components, Math.min(mostLanes, target.vectorBytes(converts) / arithmetic.bytes()));
    masks = target.hasMasks(converts);
    masksTails =
        masks
            || (target.masksTails(converts)
                && lanes * arithmetic.bytes() == target.vectorBytes(converts));
  }

  /**
   * Ends later sweeps element by element where masks would make a long kernel too long to compile
   * well.
   */
  public void avoidCostlyMasks() {
    masksTails = masks;
  }

  public Target target() {
    return target;
  }

  public int lanes() {
    return lanes;
  }

  public int components() {
    return components;
  }

  public boolean isComplex() {
    return components == 2;
  }

  public boolean hasMasks() {
    return masks;
  }

  public boolean isDouble() {
    return arithmetic == Storage.F64;
  }

  /** How far to unroll where that only saves the loop's own cost, which the JIT sees to itself. */
  public int unrolled(int times) {
    return target.isMachineCode() ? times : 1;
  }

  /** The call's next operand. Ask for all of them before any number or factor. */
  public Pointer operand(Storage storage) {
    if (numbers != operands.size() || numbers == Kernel.MOST_OPERANDS) {
      throw new IllegalStateException("an operand follows a number, or is one too many");
    }
    operands.add(storage);
    Register start = newRegister(Kind.POINTER, numbers++);
    emit(Op.OPERAND, start, NONE, NONE, 0);
    return new Pointer(this, start, 0);
  }

  /** The call's next number, as a variable. */
  public Int number() {
    Register number = newRegister(Kind.INTEGER, -1);
    emit(Op.NUMBER, number, NONE, NONE, numbers++);
    return new Int(this, number, 0);
  }

  /** The call's next number, as a factor in all lanes. */
  public Vec factor() {
    return factorAt(reserve(1));
  }

  /** Passes over numbers of the call, and returns the index of the first. */
  public int reserve(int count) {
    numbers += count;
    return numbers - count;
  }

  /** A reserved factor. Fetching it where it is used leaves its register free elsewhere. */
  public Vec factorAt(int index) {
    Vec factor = newVector(isDouble());
    emit(Op.FACTOR, factor.register, NONE, NONE, index);
    return factor;
  }

  /** Hands the first lane to the caller, in place of one of the call's numbers. */
  public void result(int index, Vec value) {
    emit(Op.RESULT, NONE, value.register, NONE, index);
  }

  public Int integer(long value) {
    return new Int(this, NONE, value);
  }

  /** A new vector whose lanes repeat the values. */
  public Vec constant(double... values) {
    long[] bits = new long[lanes];
    for (int lane = 0; lane < lanes; lane++) {
      double value = values[lane % values.length];
      bits[lane] =
          isDouble() ? Double.doubleToRawLongBits(value) : Float.floatToRawIntBits((float) value);
    }
    return constant(isDouble(), bits);
  }

  public Vec zero() {
    return constant(0);
  }

  /** A whole vector. */
  public Span vectorAt(Int start) {
    return new Span(start, lanes);
  }

  /** A single element. */
  public Span elementAt(Int start) {
    return new Span(start, components);
  }

  /** The first lanes. Unless their number is a power of two, it sets the mask for them. */
  public Span first(int count) {
    if (Integer.bitCount(count) == 1) {
      return new Span(integer(0), count);
    }
    mask(integer(count));
    return new Span(integer(0), Span.MASKED);
  }

  /** Sets the lanes of masked spans, from 0 to all. The target must have masks. */
  public void mask(Int count) {
    emit(Op.MASK, NONE, count.inRegister(), NONE, 0);
  }

  /** The same for the lanes from a first one to an end. Both may lie up to 16 lanes outside. */
  public void mask(Int first, Int end) {
    emit(Op.MASK, NONE, end.inRegister(), first.inRegister(), 0);
  }

  public void ifLess(Int a, Int b, Runnable body) {
    int end = labels++;
    emit(Op.JUMP_UNLESS_LESS, NONE, a.inRegister(), b.inRegister(), end);
    body.run();
    emit(Op.LABEL, NONE, NONE, NONE, end);
  }

  /** Runs the body with each index from 0 up to the count. */
  public void repeat(Int count, Consumer<Int> body) {
    repeat(count, new int[] {1}, (index, _) -> body.accept(index));
  }

  /** Runs the body, at most so often, for as long as a condition is positive. */
  public void repeatWhile(int most, Supplier<Int> condition, Runnable body) {
    // The counter of the loop is set to its end to leave it.
    Int turn = integer(0).copy(Kind.COUNTER);
    loop(
        turn,
        integer(most),
        1,
        (_, _) -> {
          Int goesOn = condition.get();
          ifLess(integer(0), goesOn, body);
          ifLess(goesOn, integer(1), () -> turn.set(integer(most)));
        });
  }

  /**
   * Counts from 0, taking each size of step in turn for as long as it fits.
   *
   * @return how far that got
   */
  public Int repeat(Int count, int[] sizes, Steps body) {
    Int index = count.isConstant() ? integer(0) : integer(0).copy(Kind.COUNTER);
    int previous = 0;
    for (int size : sizes) {
      if (size == previous) {
        continue;
      }
      previous = size;
      if (!count.isConstant()) {
        loop(index, count, size, body);
        continue;
      }
      long turns = Math.max(0, count.constant - index.constant) / size;
      if (turns == 1) {
        body.write(index, size);
      } else if (turns > 1) {
        loop(index.copy(Kind.COUNTER), count, size, body);
      }
      index = index.plus(turns * size);
    }
    return index;
  }

  /**
   * Covers a run of components with vectors: so many at a time, then fewer, and then the rest,
   * under a mask or else element by element. The body is written once for each of these.
   */
  public void sweep(Int count, int vectors, Consumer<List<Span>> body) {
    int half = vectors >= 8 ? vectors / 2 : 1;
    Int done =
        repeat(
            count,
            new int[] {vectors * lanes, half * lanes, lanes, masksTails ? lanes : components},
            (first, size) -> {
              List<Span> spans = new ArrayList<>();
              for (int lane = 0; lane < size; lane += lanes) {
                spans.add(new Span(first.plus(lane), Math.min(size, lanes)));
              }
              body.accept(spans);
            });
    if (masksTails && lanes > components && !(count.isConstant() && count.constant % lanes == 0)) {
      ifLess(
          done,
          count,
          () -> {
            mask(count.minus(done));
            body.accept(List.of(new Span(done, Span.MASKED)));
          });
    }
  }

  private void loop(Int index, Int count, int size, Steps body) {
    Register limit = count.plus(1 - size).copy(Kind.COUNTER).register;
    int top = labels++;
    int end = labels++;
    emit(Op.JUMP_UNLESS_LESS, NONE, index.register, limit, end);
    int start = instructions.size();
    int older = registers.size();
    emit(Op.LOOP, NONE, NONE, NONE, top);
    loopDepth++;
    body.write(index, size);
    index.add(integer(size));
    emit(Op.JUMP_IF_LESS, NONE, index.register, limit, top);
    loopDepth--;
    // A register that is set before the loop and read in it must stay live to its end.
    for (int id = 0; id < older; id++) {
      Register register = registers.get(id);
      if (register.end > start) {
        register.end = instructions.size();
      }
    }
    emit(Op.LABEL, NONE, NONE, NONE, end);
  }

  public List<Storage> operands() {
    return operands;
  }

  /** The type that a pointer points to. */
  public Storage storage(Register pointer) {
    return operands.get(pointer.operand());
  }

  /** How many numbers a call has, the positions of the operands included. */
  public int numbers() {
    return numbers;
  }

  public List<Instruction> instructions() {
    return instructions;
  }

  /** All registers, in the order of their creation. */
  public List<Register> registers() {
    return registers;
  }

  /** The bits of each lane of each constant vector. */
  public List<long[]> constants() {
    return constants;
  }

  /** How many labels there are. They are numbered from 0. */
  public int labels() {
    return labels;
  }

  Vec pattern(boolean isDouble, long bits) {
    long[] all = new long[lanes];
    Arrays.fill(all, bits);
    return constant(isDouble, all);
  }

  private Vec constant(boolean isDouble, long[] bits) {
    Vec constant = newVector(isDouble);
    emit(Op.CONSTANT, constant.register, NONE, NONE, constants.size());
    constants.add(bits);
    return constant;
  }

  Vec newVector(boolean isDouble) {
    return new Vec(this, newRegister(isDouble ? Kind.F64 : Kind.F32, -1));
  }

  Register newRegister(Kind kind, int operand) {
    Register register = new Register(registers.size(), kind, operand, instructions.size());
    registers.add(register);
    return register;
  }

  void emit(Op op, Register result, Register a, Register b, long constant) {
    emit(new Instruction(op, result, a, b, NONE, NONE, constant, 0));
  }

  void emit(Instruction instruction) {
    int place = instructions.size();
    use(instruction.a(), place);
    use(instruction.b(), place);
    use(instruction.c(), place);
    use(instruction.d(), place);
    use(instruction.target(), place + 1);
    instructions.add(instruction);
  }

  private void use(Register register, int end) {
    if (register.exists()) {
      register.end = Math.max(register.end, end);
      register.uses += 1L << (4 * loopDepth);
    }
  }
}
