package dev.jetblast.internal.cpu.x86;

import static dev.jetblast.internal.cpu.x86.Assembler.ADD;
import static dev.jetblast.internal.cpu.x86.Assembler.JGE;
import static dev.jetblast.internal.cpu.x86.Assembler.LEA;
import static dev.jetblast.internal.cpu.x86.Assembler.MOV;
import static dev.jetblast.internal.cpu.x86.Assembler.R11;
import static dev.jetblast.internal.cpu.x86.Assembler.R8;
import static dev.jetblast.internal.cpu.x86.Assembler.RAX;
import static dev.jetblast.internal.cpu.x86.Assembler.RBX;
import static dev.jetblast.internal.cpu.x86.Assembler.RCX;
import static dev.jetblast.internal.cpu.x86.Assembler.RDI;
import static dev.jetblast.internal.cpu.x86.Assembler.RDX;
import static dev.jetblast.internal.cpu.x86.Assembler.RSI;
import static dev.jetblast.internal.cpu.x86.Place.register;

import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Target;
import java.lang.foreign.MemorySegment;

/**
 * The product of BF16 matrices on the tile unit, in squares of 32x32 sums. It is the one loop that
 * is not written against the builder, since no other back end has tiles.
 *
 * <p>All sizes count words of 32 bits: an F32 sum, or two BF16 that follow each other in the depth.
 * The unit takes subnormal inputs and sums for zero.
 */
public final class AmxProduct {
  /** The rows and columns of a square, and the depth of a step. */
  public static final int SIDE = 32;

  private static final int HALF = SIDE / 2;
  private static final int TILE_ROW_BYTES = 64;
  private static final int STRIP_COLUMN_BYTES = SIDE * Float.BYTES;
  private static final int R10 = 10;

  // The numbers of a call, after the three positions.
  private static final int STRIP_BYTES = 3;
  private static final int B_COLUMN_BYTES = 4;
  private static final int C_COLUMN_BYTES = 5;
  private static final int LAST_STEP = 6;
  private static final int LAST_DOWN = 7;
  private static final int LAST_ACROSS = 8;
  private static final int NUMBERS = 9;

  // The first of the tile registers for the sums, for b and for a.
  private static final int SUMS = 0;
  private static final int RIGHT = 4;
  private static final int LEFT = 6;

  /** Linux lets a process use tiles only once it has asked, and then enlarges its signal frames. */
  private static final class Permitted {
    private static final long ARCH_PRCTL = 158;
    private static final long REQUEST_PERMISSION = 0x1023;
    private static final long TILE_DATA = 18;

    static final boolean GRANTED =
        MachineKernel.system("syscall", ARCH_PRCTL, REQUEST_PERMISSION, TILE_DATA) == 0;
    static final Kernel SETTING = new MachineKernel(write(false).finish(), NUMBERS);
    static final Kernel ADDING = new MachineKernel(write(true).finish(), NUMBERS);
  }

  private AmxProduct() {}

  public static boolean runsOn(Target target) {
    return target == X86Target.AMX && Permitted.GRANTED;
  }

  /**
   * A column-major matrix of words. For a, the stride is that from one strip of rows to the next.
   */
  public record Words(MemorySegment data, long start, long stride) {}

  /** Sets or adds to so many squares of sums, each of at least one step. */
  public static void run(
      Words a, Words b, Words c, long down, long across, long steps, boolean adds) {
    long[] numbers = {
      a.start,
      b.start,
      c.start,
      a.stride * Float.BYTES,
      b.stride * Float.BYTES,
      c.stride * Float.BYTES,
      steps - 1,
      down - 1,
      across - 1
    };
    (adds ? Permitted.ADDING : Permitted.SETTING).run(a.data, b.data, c.data, numbers);
  }

  static Assembler write(boolean adds) {
    int[] operands = {RDI, RSI, RDX};
    int[] saved = {RBX, 12, 13, 14, 15};
    int strip = saved[1];
    int square = saved[2];
    Place down = register(saved[3]);
    Place step = register(saved[4]);
    Assembler out = new Assembler(false, 3);
    for (int register : saved) {
      out.push(register);
    }
    for (int index = 0; index < operands.length; index++) {
      out.integer(MOV, RAX, Frame.number(index));
      out.integer(LEA, operands[index], new Place(true, operands[index], RAX, 2, 0));
    }
    out.vex(Opcode.LDTILECFG, 0, 0, 0, out.constant(configuration()));
    out.integer(MOV, R10, Frame.number(B_COLUMN_BYTES));
    out.integer(MOV, R11, Frame.number(C_COLUMN_BYTES));
    out.set(register(RBX), STRIP_COLUMN_BYTES);

    out.label(0);
    out.integer(MOV, strip, register(RDI));
    out.integer(MOV, square, register(RDX));
    out.integer(MOV, down.base(), Frame.number(LAST_DOWN));

    out.label(1);
    moveSums(out, adds ? Opcode.TILELOADD : Opcode.TILEZERO, square);
    out.integer(MOV, RAX, register(strip));
    out.integer(MOV, RCX, register(RSI));
    out.multiply(R8, register(R10), HALF);
    out.integer(ADD, R8, register(RSI));
    out.integer(MOV, step.base(), Frame.number(LAST_STEP));
    out.label(2);
    writeStep(out);
    countDown(out, step, 2);
    moveSums(out, Opcode.TILESTORED, square);
    out.integer(ADD, strip, Frame.number(STRIP_BYTES));
    out.add(register(square), STRIP_COLUMN_BYTES);
    countDown(out, down, 1);

    out.multiply(RAX, register(R10), SIDE);
    out.integer(ADD, RSI, register(RAX));
    out.multiply(RAX, register(R11), SIDE);
    out.integer(ADD, RDX, register(RAX));
    countDown(out, Frame.number(LAST_ACROSS), 0);
    // With a register in place of memory, this opcode releases the tiles.
    out.vex(Opcode.LDTILECFG, 0, 0, 0, register(0));
    for (int index = saved.length - 1; index >= 0; index--) {
      out.pop(saved[index]);
    }
    out.leave();
    return out;
  }

  /** RAX walks a strip of a, and RCX and R8 the two halves of the columns of b. */
  private static void writeStep(Assembler out) {
    for (int tile = 0; tile < 4; tile++) {
      int column = tile / 2;
      int row = tile % 2;
      if (row == 0) {
        out.vex(
            Opcode.TILELOADD,
            0,
            RIGHT + column,
            0,
            new Place(true, column == 0 ? RCX : R8, R10, 0, 0));
      }
      if (column == 0) {
        // The strips pass by once, and must not push b out of the nearest cache.
        out.vex(
            Opcode.TILELOADDT1,
            0,
            LEFT + row,
            0,
            new Place(true, RAX, RBX, 0, row * TILE_ROW_BYTES));
      }
      out.vex(Opcode.TDPBF16PS, 0, SUMS + tile, LEFT + row, register(RIGHT + column));
    }
    out.add(register(RAX), HALF * STRIP_COLUMN_BYTES);
    out.add(register(RCX), TILE_ROW_BYTES);
    out.add(register(R8), TILE_ROW_BYTES);
  }

  /** A row of a tile is part of a column of c. */
  private static void moveSums(Assembler out, Opcode opcode, int square) {
    out.multiply(RAX, register(R11), HALF);
    out.integer(ADD, RAX, register(square));
    for (int tile = 0; tile < 4; tile++) {
      Place place = new Place(true, tile < 2 ? square : RAX, R11, 0, tile % 2 * TILE_ROW_BYTES);
      out.vex(opcode, 0, SUMS + tile, 0, opcode == Opcode.TILEZERO ? register(0) : place);
    }
  }

  private static void countDown(Assembler out, Place counter, int label) {
    out.add(counter, -1);
    out.jump(JGE, label);
  }

  /** Palette 1, with eight tiles of the largest size. */
  private static byte[] configuration() {
    byte[] bytes = new byte[64];
    bytes[0] = 1;
    for (int tile = 0; tile < 8; tile++) {
      bytes[16 + 2 * tile] = TILE_ROW_BYTES;
      bytes[48 + tile] = HALF;
    }
    return bytes;
  }
}
