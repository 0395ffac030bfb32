package dev.jetblast.internal.cpu.x86;

import static dev.jetblast.internal.cpu.x86.Place.register;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * Rounds F32 to BF16 with the instruction of AVX-512 BF16. That takes subnormal numbers for zero,
 * so a vector that has any makes a detour, which rounds those lanes as integers.
 */
final class BfloatRounding {
  private static final int SUBNORMAL = 0x20;
  private static final int SHIFT_RIGHT = 2;
  private static final int NARROWEST = 16;

  private record Detour(int start, int back, int value, int width) {}

  private final Assembler out;
  private final int spare;
  private final int spareMask;
  private final List<Detour> detours = new ArrayList<>();

  BfloatRounding(Assembler out, int spare, int spareMask) {
    this.out = out;
    this.spare = spare;
    this.spareMask = spareMask;
  }

  /** Returns the register that has the packed results. */
  int round(int value, int width) {
    Detour detour = new Detour(out.newLabel(), out.newLabel(), value, width);
    detours.add(detour);
    out.vector(Opcode.VFPCLASSPS, width, spareMask, 0, register(value));
    out.put(SUBNORMAL);
    out.vector(Opcode.VCVTNEPS2BF16, width, spare, 0, register(value));
    out.vex(Opcode.KORTESTW, NARROWEST, spareMask, 0, register(spareMask));
    out.jump(Assembler.JNZ, detour.start);
    out.label(detour.back);
    return spare;
  }

  void writeDetours() {
    for (Detour detour : detours) {
      int width = detour.width;
      int half = Math.max(NARROWEST, width / 2);
      out.label(detour.start);
      out.vector(Opcode.VMOVUPS_STORE, half, spare, 0, Frame.MASK);
      takeUpperHalves(detour.value, width);
      out.vector(Opcode.VANDPS, width, spare, spare, repeated(1, width));
      out.vector(Opcode.VPADDD, width, spare, spare, repeated(0x7fff, width));
      out.vector(Opcode.VPADDD, width, spare, spare, register(detour.value));
      takeUpperHalves(spare, width);
      out.vector(Opcode.VPMOVDW, width, spare, 0, Frame.MASK, width / 2, spareMask);
      out.vector(Opcode.VMOVUPS, half, spare, 0, Frame.MASK);
      out.jump(detour.back);
    }
  }

  private void takeUpperHalves(int from, int width) {
    out.vector(Opcode.VPSHIFTD, width, SHIFT_RIGHT, spare, register(from));
    out.put(Short.SIZE);
  }

  private Place repeated(int word, int width) {
    ByteBuffer bytes = ByteBuffer.allocate(width).order(ByteOrder.LITTLE_ENDIAN);
    while (bytes.hasRemaining()) {
      bytes.putInt(word);
    }
    return out.constant(bytes.array());
  }
}
