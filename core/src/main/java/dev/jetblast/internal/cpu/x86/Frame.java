package dev.jetblast.internal.cpu.x86;

import static dev.jetblast.internal.cpu.x86.Assembler.MOV;
import static dev.jetblast.internal.cpu.x86.Assembler.MOV_STORE;
import static dev.jetblast.internal.cpu.x86.Assembler.R11;
import static dev.jetblast.internal.cpu.x86.Assembler.R8;
import static dev.jetblast.internal.cpu.x86.Assembler.R9;
import static dev.jetblast.internal.cpu.x86.Assembler.RAX;
import static dev.jetblast.internal.cpu.x86.Assembler.RBP;
import static dev.jetblast.internal.cpu.x86.Assembler.RBX;
import static dev.jetblast.internal.cpu.x86.Assembler.RCX;
import static dev.jetblast.internal.cpu.x86.Assembler.RDI;
import static dev.jetblast.internal.cpu.x86.Assembler.RDX;
import static dev.jetblast.internal.cpu.x86.Assembler.RSI;
import static dev.jetblast.internal.cpu.x86.Assembler.RSP;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Instruction;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Register;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Where the registers of a kernel live, under the System V calling convention. The integers that
 * are used least go on the stack. RAX and R11 are kept free to fetch them, and R9 points to the
 * call's numbers throughout.
 */
final class Frame {
  /** Room for 32 bytes: the mask where the processor has no mask registers, and else a spare. */
  static final Place MASK = Place.memory(RSP, 0);

  private static final int[] ARGUMENTS = {RDI, RSI, RDX, RCX, R8};
  private static final int[] GENERAL = {RCX, RDX, RSI, RDI, R8, 10, RBX, RBP, 12, 13, 14, 15};
  private static final int FIRST_CALLEE_SAVED = 6;
  private static final int OPERANDS_START = 32;
  private static final int SPILLS_START = OPERANDS_START + Long.BYTES * Kernel.MOST_OPERANDS;

  private static final class MostUsedFirst implements Comparator<Register> {
    @Override
    public int compare(Register one, Register other) {
      return Long.compare(other.uses(), one.uses());
    }
  }

  private final Code code;
  private final Assembler out;
  private final int[] places;
  private final int integers;

  Frame(Code code, Assembler out) {
    this.code = code;
    this.out = out;
    places = new int[code.registers().size()];
    List<Register> vectors = new ArrayList<>();
    List<Register> others = new ArrayList<>();
    for (Register register : code.registers()) {
      (register.isVector() ? vectors : others).add(register);
    }
    int needed = Register.place(vectors, places);
    if (needed > code.target().registers()) {
      throw new IllegalStateException("the kernel keeps " + needed + " vectors alive at a time");
    }
    others.sort(new MostUsedFirst());
    integers = Register.place(others, places);
  }

  void enter() {
    for (int place = FIRST_CALLEE_SAVED; place < Math.min(integers, GENERAL.length); place++) {
      out.push(GENERAL[place]);
    }
    out.add(Place.register(RSP), -bytes());
    for (int operand = 0; operand < code.operands().size(); operand++) {
      out.integer(MOV_STORE, ARGUMENTS[operand], operand(operand));
    }
  }

  void leave() {
    out.add(Place.register(RSP), bytes());
    for (int place = Math.min(integers, GENERAL.length) - 1; place >= FIRST_CALLEE_SAVED; place--) {
      out.pop(GENERAL[place]);
    }
    out.leave();
  }

  private int bytes() {
    return SPILLS_START + Long.BYTES * Math.max(0, integers - GENERAL.length);
  }

  /** The address of an operand's segment. */
  static Place operand(int index) {
    return Place.memory(RSP, OPERANDS_START + Long.BYTES * index);
  }

  static Place number(long index) {
    return Place.memory(R9, Math.toIntExact(Long.BYTES * index));
  }

  int vector(Register register) {
    return register.exists() ? places[register.id()] : 0;
  }

  Place integer(Register register) {
    int place = places[register.id()];
    return place < GENERAL.length
        ? Place.register(GENERAL[place])
        : Place.memory(RSP, SPILLS_START + Long.BYTES * (place - GENERAL.length));
  }

  /** The general register that holds an integer, which is the spare one if it had to be fetched. */
  int fetch(Register register, int spare) {
    Place place = integer(register);
    if (place.isMemory()) {
      out.integer(MOV, spare, place);
      return spare;
    }
    return place.base();
  }

  /** Moves a general register to the place of an integer. */
  void assign(Register register, int value) {
    if (!integer(register).is(value)) {
      out.integer(MOV_STORE, value, integer(register));
    }
  }

  /**
   * {@code a + b + constant}, scaled if {@code a} is a pointer. It may use both spare registers.
   */
  Place address(Instruction instruction) {
    Register base = instruction.a();
    int shift = shift(base);
    return new Place(
        true,
        fetch(base, RAX),
        instruction.b().exists() ? fetch(instruction.b(), R11) : Place.NO_INDEX,
        instruction.b().exists() ? shift : 0,
        Math.toIntExact(instruction.constant() << shift));
  }

  /** The binary logarithm of the bytes in one step of a register. */
  int shift(Register register) {
    return register.kind() == Register.Kind.POINTER
        ? Integer.numberOfTrailingZeros(code.storage(register).bytes())
        : 0;
  }
}
