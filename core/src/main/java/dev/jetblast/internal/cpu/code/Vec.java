package dev.jetblast.internal.cpu.code;

import static dev.jetblast.internal.cpu.code.Register.NONE;

import dev.jetblast.internal.cpu.code.Register.Kind;
import java.util.function.IntUnaryOperator;

/**
 * A vector of a kernel. Methods that return a vector leave this one alone; the others change it,
 * which is how a value passes from one turn of a loop to the next. A complex number takes two
 * adjacent lanes, the real part first.
 */
public final class Vec {
  private final Code code;
  final Register register;

  Vec(Code code, Register register) {
    this.code = code;
    this.register = register;
  }

  public Code code() {
    return code;
  }

  public void set(Vec value) {
    code.emit(Op.MOVE, register, value.register, NONE, 0);
  }

  public void add(Vec term) {
    code.emit(Op.ADD, register, register, term.register, 0);
  }

  /** Becomes the {@link #max}. */
  public void raiseTo(Vec other) {
    setIfLess(this, other, other);
  }

  /** Takes another value in the lanes in which a is less than b. */
  public void setIfLess(Vec a, Vec b, Vec value) {
    code.emit(
        new Instruction(
            Op.SELECT_LESS, register, a.register, b.register, value.register, register, 0, 0));
  }

  public void addProduct(Vec a, Vec b) {
    accumulate(Op.ADD_PRODUCT, a, b);
  }

  public void subtractProduct(Vec a, Vec b) {
    accumulate(Op.SUBTRACT_PRODUCT, a, b);
  }

  public Vec plus(Vec other) {
    return result(Op.ADD, other.register, 0);
  }

  public Vec minus(Vec other) {
    return result(Op.SUBTRACT, other.register, 0);
  }

  public Vec times(Vec other) {
    return result(Op.MULTIPLY, other.register, 0);
  }

  public Vec over(Vec divisor) {
    return result(Op.DIVIDE, divisor.register, 0);
  }

  /** {@code this factor + term}. */
  public Vec timesPlus(Vec factor, Vec term) {
    return result(Op.ADD_PRODUCT, factor.register, term.register, NONE, 0);
  }

  /** {@code this - a b}. */
  public Vec minusProduct(Vec a, Vec b) {
    return a.result(Op.SUBTRACT_PRODUCT, b.register, register, NONE, 0);
  }

  /** A copy that can be changed on its own. */
  public Vec copy() {
    return result(Op.MOVE, NONE, 0);
  }

  public Vec sqrt() {
    return result(Op.SQRT, NONE, 0);
  }

  public Vec abs() {
    return result(Op.ABS, NONE, 0);
  }

  /** Chooses lane by lane. A comparison with a NaN is false. */
  public Vec ifLess(Vec other, Vec then, Vec otherwise) {
    return result(Op.SELECT_LESS, other.register, then.register, otherwise.register, 0);
  }

  public Vec ifEqual(Vec other, Vec then, Vec otherwise) {
    return result(Op.SELECT_EQUAL, other.register, then.register, otherwise.register, 0);
  }

  /** The greater, or this if either is NaN. */
  public Vec max(Vec other) {
    return ifLess(other, other, this);
  }

  /** The lesser, or this if either is NaN. */
  public Vec min(Vec other) {
    return other.ifLess(this, other, this);
  }

  /** Lane i gets lane {@code i ^ distance}, for a power of two below the number of lanes. */
  public Vec exchanged(int distance) {
    return result(Op.EXCHANGE, NONE, distance);
  }

  /** Each lane gets the one that the function names for it. The vector has 32 bytes at least. */
  public Vec permuted(IntUnaryOperator source) {
    long sources = 0;
    for (int lane = 0; lane < code.lanes(); lane++) {
      sources |= (long) source.applyAsInt(lane) << (4 * lane);
    }
    return result(Op.PERMUTE, NONE, sources);
  }

  /** Takes the lanes i in which {@code i & distance} is set from the other vector. */
  public Vec blended(int distance, Vec other) {
    int chosen = 0;
    for (int lane = 0; lane < code.lanes(); lane++) {
      chosen |= (lane & distance) == 0 ? 0 : 1 << lane;
    }
    return result(Op.BLEND, other.register, chosen);
  }

  /**
   * Of each two lanes a distance apart, the lower: this vector's, and in the upper's place the
   * other's.
   */
  public Vec lowerLanes(int distance, Vec other) {
    return code.target().permutesPairs()
        ? result(Op.LOWER_LANES, other.register, distance)
        : blended(distance, other.exchanged(distance));
  }

  /**
   * Of each two lanes a distance apart, the upper: the other vector's, and in the lower's place
   * this one's.
   */
  public Vec upperLanes(int distance, Vec other) {
    return code.target().permutesPairs()
        ? result(Op.UPPER_LANES, other.register, distance)
        : exchanged(distance).blended(distance, other);
  }

  /** Takes the lanes past the end of a span from the other vector. */
  public Vec within(Span span, Vec other) {
    if (span.lanes() == code.lanes()) {
      return this;
    }
    return span.lanes() == Span.MASKED
        ? other.result(Op.BLEND_MASKED, register, 0)
        : other.result(Op.BLEND, register, (1L << span.lanes()) - 1);
  }

  public Vec and(Vec other) {
    return result(Op.AND, other.register, 0);
  }

  public Vec or(Vec other) {
    return result(Op.OR, other.register, 0);
  }

  /** Adds the bits of each lane as integers. */
  public Vec plusBits(Vec other) {
    return result(Op.ADD_BITS, other.register, 0);
  }

  public Vec shiftedLeft(int bits) {
    return result(Op.SHIFT_LEFT, NONE, bits);
  }

  public Vec shiftedRight(int bits) {
    return result(Op.SHIFT_RIGHT, NONE, bits);
  }

  /** The first lane, truncated. Clamp it before using it in an address, since it may be NaN. */
  public Int toInteger() {
    Register target = code.newRegister(Kind.INTEGER, -1);
    code.emit(Op.TO_INT, target, register, NONE, 0);
    return new Int(code, target, 0);
  }

  boolean isDouble() {
    return register.kind() == Kind.F64;
  }

  Vec converted() {
    Vec target = code.newVector(!isDouble());
    code.emit(Op.CONVERT, target.register, register, NONE, 0);
    return target;
  }

  /** A constant of this vector's type, with the same bits in each lane. */
  public Vec bitsLike(long bits) {
    return code.pattern(isDouble(), bits);
  }

  private void accumulate(Op op, Vec a, Vec b) {
    code.emit(new Instruction(op, register, a.register, b.register, register, NONE, 0, 0));
  }

  private Vec result(Op op, Register b, long constant) {
    return result(op, b, NONE, NONE, constant);
  }

  private Vec result(Op op, Register b, Register c, Register d, long constant) {
    Vec target = code.newVector(isDouble());
    code.emit(new Instruction(op, target.register, register, b, c, d, constant, 0));
    return target;
  }
}
