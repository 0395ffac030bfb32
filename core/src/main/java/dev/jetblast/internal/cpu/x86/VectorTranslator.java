package dev.jetblast.internal.cpu.x86;

import static dev.jetblast.internal.cpu.x86.Assembler.LEA;
import static dev.jetblast.internal.cpu.x86.Assembler.R11;
import static dev.jetblast.internal.cpu.x86.Assembler.RAX;
import static dev.jetblast.internal.cpu.x86.Assembler.ZEROING;
import static dev.jetblast.internal.cpu.x86.Place.register;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Instruction;
import dev.jetblast.internal.cpu.code.Op;
import dev.jetblast.internal.cpu.code.Register;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Storage;
import java.util.Arrays;

/**
 * Turns vector instructions into AVX2 or AVX-512. Code with few lanes uses the low ones of a
 * 128-bit register. The last vector register is a spare for steps in between.
 */
final class VectorTranslator {
  private static final int NARROWEST = 16;
  private static final int TAIL_MASK = 1;
  private static final int SPARE_MASK = 2;
  private static final int EQUAL = 0x00;
  private static final int LESS = 0x11;
  private static final int LEFT = 6;
  private static final int RIGHT = 2;

  /** How far outside a vector the ends of a mask may lie, in lanes. */
  private static final int MASK_MARGIN = 16;

  private final Code code;
  private final Assembler out;
  private final Frame frame;
  private final boolean avx512;
  private final int spare;
  private final BfloatRounding rounding;

  // Of the instruction at hand.
  private boolean isDouble;
  private int laneBytes;
  private int width;
  private int target;
  private int a;
  private int b;
  private int c;

  VectorTranslator(Code code, Assembler out, Frame frame, boolean avx512) {
    this.code = code;
    this.out = out;
    this.frame = frame;
    this.avx512 = avx512;
    spare = code.target().registers();
    rounding = new BfloatRounding(out, spare, SPARE_MASK);
  }

  /** Writes the code for rare cases, after the kernel's end. */
  void finish() {
    rounding.writeDetours();
  }

  void translate(Instruction instruction) {
    decode(instruction);
    int constant = (int) instruction.constant();
    switch (instruction.op()) {
      case MASK -> setMask(instruction.b(), instruction.a());
      case LOAD -> load(instruction);
      case STORE, STORE_ROUNDED -> store(instruction);
      case BROADCAST -> broadcast(instruction);
      case REPEAT -> repeat(frame.address(instruction), instruction.lanes() * laneBytes);
      case FACTOR -> factor(Frame.number(constant));
      case RESULT -> result(Frame.number(constant));
      case CONSTANT -> constant(code.constants().get(constant));
      case TO_INT -> {
        out.vector(typed(Opcode.VCVTTSS2SI, Opcode.VCVTTSD2SI), NARROWEST, RAX, 0, register(a));
        frame.assign(instruction.target(), RAX);
      }
      case MOVE -> move(target, a);
      case CONVERT ->
          out.vector(
              typed(Opcode.VCVTPD2PS, Opcode.VCVTPS2PD),
              widthOf(Double.BYTES),
              target,
              0,
              register(a));
      case ADD -> binary(typed(Opcode.VADDPS, Opcode.VADDPD));
      case SUBTRACT -> binary(typed(Opcode.VSUBPS, Opcode.VSUBPD));
      case MULTIPLY -> binary(typed(Opcode.VMULPS, Opcode.VMULPD));
      case DIVIDE -> binary(typed(Opcode.VDIVPS, Opcode.VDIVPD));
      case AND -> binary(Opcode.VANDPS);
      case OR -> binary(Opcode.VORPS);
      case ADD_BITS -> binary(typed(Opcode.VPADDD, Opcode.VPADDQ));
      case SQRT -> out.vector(typed(Opcode.VSQRTPS, Opcode.VSQRTPD), width, target, 0, register(a));
      case ABS ->
          out.vector(
              Opcode.VANDPS, width, target, a, pooled(isDouble ? Long.MAX_VALUE : 0x7fffffff));
      case ADD_PRODUCT ->
          fused(
              typed(Opcode.VFMADD213PS, Opcode.VFMADD213PD),
              typed(Opcode.VFMADD231PS, Opcode.VFMADD231PD));
      case SUBTRACT_PRODUCT ->
          fused(
              typed(Opcode.VFNMADD213PS, Opcode.VFNMADD213PD),
              typed(Opcode.VFNMADD231PS, Opcode.VFNMADD231PD));
      case SELECT_LESS, SELECT_EQUAL -> select(instruction.op(), frame.vector(instruction.d()));
      case EXCHANGE -> exchange(constant * laneBytes);
      case LOWER_LANES, UPPER_LANES ->
          interleave(constant * laneBytes, instruction.op() == Op.UPPER_LANES);
      case PERMUTE -> permute(instruction);
      case BLEND -> blend(constant);
      case BLEND_MASKED -> {
        fetchMask();
        blendBy(TAIL_MASK, a, b);
      }
      case SHIFT_LEFT -> shift(LEFT, target, a, constant);
      case SHIFT_RIGHT -> shift(RIGHT, target, a, constant);
      default -> throw new IllegalArgumentException(instruction.op() + " takes no vector");
    }
  }

  private void decode(Instruction instruction) {
    Register typical = instruction.target();
    if (!typical.isVector()) {
      typical = instruction.c().exists() ? instruction.c() : instruction.a();
    }
    isDouble = typical.isVector() ? typical.kind() == Register.Kind.F64 : code.isDouble();
    laneBytes = isDouble ? Double.BYTES : Float.BYTES;
    width = widthOf(laneBytes);
    target = frame.vector(instruction.target());
    a = frame.vector(instruction.a());
    b = frame.vector(instruction.b());
    c = frame.vector(instruction.c());
  }

  private int widthOf(int bytesInLane) {
    return Math.max(NARROWEST, code.lanes() * bytesInLane);
  }

  private Opcode typed(Opcode forFloats, Opcode forDoubles) {
    return isDouble ? forDoubles : forFloats;
  }

  private void binary(Opcode opcode) {
    out.vector(opcode, width, target, a, register(b));
  }

  private void move(int to, int from) {
    if (to != from) {
      out.vector(Opcode.VMOVAPS, width, to, 0, register(from));
    }
  }

  private void shift(int direction, int to, int from, int bits) {
    out.vector(typed(Opcode.VPSHIFTD, Opcode.VPSHIFTQ), width, direction, to, register(from));
    out.put(bits);
  }

  private void fused(Opcode overFactor, Opcode overTerm) {
    if (target != c && (target == a || target == b)) {
      out.vector(overFactor, width, target, target == a ? b : a, register(c));
    } else {
      move(target, c);
      binary(overTerm);
    }
  }

  private void select(Op op, int d) {
    // The processor's minimum and maximum give their second input for a NaN, as these choices do.
    if (op == Op.SELECT_LESS && c == a && d == b) {
      binary(typed(Opcode.VMINPS, Opcode.VMINPD));
    } else if (op == Op.SELECT_LESS && c == b && d == a) {
      out.vector(typed(Opcode.VMAXPS, Opcode.VMAXPD), width, target, b, register(a));
    } else {
      int outcome = avx512 ? SPARE_MASK : spare;
      out.vector(typed(Opcode.VCMPPS, Opcode.VCMPPD), width, outcome, a, register(b));
      out.put(op == Op.SELECT_LESS ? LESS : EQUAL);
      blendBy(SPARE_MASK, d, c);
    }
  }

  /** With AVX2 the mask is in the spare register. */
  private void blendBy(int mask, int clear, int set) {
    if (avx512) {
      Opcode blend = typed(Opcode.VBLENDMPS, Opcode.VBLENDMPD);
      out.vector(blend, width, target, clear, register(set), width, mask);
    } else {
      out.vector(Opcode.VBLENDVPS, width, target, clear, register(set));
      out.put(spare << 4);
    }
  }

  private void blend(int lanes) {
    if (avx512) {
      Place bits = out.constant(new byte[] {(byte) lanes, (byte) (lanes >> 8)});
      out.vex(Opcode.KMOVW, NARROWEST, SPARE_MASK, 0, bits);
      blendBy(SPARE_MASK, a, b);
      return;
    }
    int words = 0;
    for (int word = 0; word < width / Float.BYTES; word++) {
      words |= ((lanes >> (word * Float.BYTES / laneBytes)) & 1) << word;
    }
    binary(Opcode.VBLENDPS);
    out.put(words);
  }

  /** A double moves as two floats. */
  private void permute(Instruction instruction) {
    long[] indices = new long[code.lanes()];
    for (int lane = 0; lane < indices.length; lane++) {
      long source = instruction.source(lane);
      indices[lane] = isDouble ? (2 * source) | ((2 * source + 1) << Integer.SIZE) : source;
    }
    out.vector(Opcode.VMOVUPS, width, spare, 0, pooled(indices));
    out.vector(Opcode.VPERMPS, width, target, spare, register(a));
  }

  private void exchange(int distanceBytes) {
    int neighbours = 0b10_11_00_01;
    int halves = 0b01_00_11_10;
    if (distanceBytes < NARROWEST) {
      out.vector(Opcode.VPERMILPS, width, target, 0, register(a));
      out.put(distanceBytes == Float.BYTES ? neighbours : halves);
    } else {
      out.vector(avx512 ? Opcode.VSHUFF32X4 : Opcode.VPERM2F128, width, target, a, register(a));
      out.put(width == 32 ? 1 : distanceBytes == NARROWEST ? neighbours : halves);
    }
  }

  private void interleave(int distanceBytes, boolean upper) {
    if (distanceBytes == Double.BYTES) {
      binary(upper ? Opcode.VUNPCKHPD : Opcode.VUNPCKLPD);
      return;
    }
    int words = width / Float.BYTES;
    int distance = distanceBytes / Float.BYTES;
    byte[] indices = new byte[width];
    for (int word = 0; word < words; word++) {
      int source = (word & distance) == 0 ? 0 : words;
      indices[word * Float.BYTES] = (byte) (source + (upper ? word | distance : word & ~distance));
    }
    out.vector(Opcode.VMOVUPS, width, spare, 0, out.constant(indices));
    out.vector(Opcode.VPERMI2PS, width, spare, a, register(b));
    move(target, spare);
  }

  /** Looks up the lanes before each end, and keeps those that only the later end has. */
  private void setMask(Register first, Register end) {
    out.integer(LEA, RAX, out.constant(maskTable()));
    if (avx512) {
      out.vex(Opcode.KMOVW, NARROWEST, TAIL_MASK, 0, lanesBefore(end));
      if (first.exists()) {
        out.vex(Opcode.KMOVW, NARROWEST, SPARE_MASK, 0, lanesBefore(first));
        out.vex(Opcode.KANDNW, 32, TAIL_MASK, SPARE_MASK, register(TAIL_MASK));
      }
      return;
    }
    out.vector(Opcode.VMOVUPS, width, spare, 0, lanesBefore(first.exists() ? first : end));
    if (first.exists()) {
      out.vector(Opcode.VANDNPS, width, spare, spare, lanesBefore(end));
    }
    out.vector(Opcode.VMOVUPS_STORE, width, spare, 0, Frame.MASK);
  }

  /** Masks as bits for AVX-512. Otherwise a mask is a window on ones followed by zeros. */
  private byte[] maskTable() {
    if (!avx512) {
      byte[] table = new byte[2 * (width + MASK_MARGIN * laneBytes)];
      Arrays.fill(table, 0, table.length / 2, (byte) -1);
      return table;
    }
    byte[] table = new byte[Short.BYTES * (Short.SIZE + 2 * MASK_MARGIN + 1)];
    for (int index = Short.BYTES * MASK_MARGIN; index < table.length; index++) {
      table[index] = (byte) (((1L << (index / 2 - MASK_MARGIN)) - 1) >> (8 * (index % 2)));
    }
    return table;
  }

  /** An entry of the table, whose address is in RAX. */
  private Place lanesBefore(Register lane) {
    if (avx512) {
      return new Place(true, RAX, frame.fetch(lane, R11), 1, Short.BYTES * MASK_MARGIN);
    }
    out.multiply(R11, frame.integer(lane), -laneBytes);
    return new Place(true, RAX, R11, 0, width + MASK_MARGIN * laneBytes);
  }

  private void fetchMask() {
    if (!avx512) {
      out.vector(Opcode.VMOVUPS, width, spare, 0, Frame.MASK);
    }
  }

  private void load(Instruction instruction) {
    Storage storage = code.storage(instruction.a());
    Place address = frame.address(instruction);
    int bytes = instruction.lanes() * storage.bytes();
    Place source = register(target);
    if (instruction.lanes() == Span.MASKED) {
      masked(storage, false, target, address);
    } else if (storage.bytes() == Short.BYTES && bytes == width / 2) {
      source = address;
    } else if (bytes == Short.BYTES) {
      out.vector(Opcode.VXORPS, NARROWEST, target, target, register(target));
      out.vector(Opcode.VPINSRW, NARROWEST, target, target, address, bytes, 0);
      out.put(0);
    } else {
      Opcode opcode = bytes == 4 ? Opcode.VMOVSS : bytes == 8 ? Opcode.VMOVSD : Opcode.VMOVUPS;
      out.vector(opcode, Math.max(NARROWEST, bytes), target, 0, address, bytes, 0);
    }
    if (storage == Storage.F16) {
      out.vector(Opcode.VCVTPH2PS, width, target, 0, source, width / 2, 0);
    } else if (storage == Storage.BF16) {
      out.vector(Opcode.VPMOVZXWD, width, target, 0, source, width / 2, 0);
      shift(LEFT, target, target, Short.SIZE);
    }
  }

  private void store(Instruction instruction) {
    Storage storage = code.storage(instruction.a());
    int value = c;
    if (storage.bytes() == Short.BYTES) {
      value = instruction.op() == Op.STORE_ROUNDED ? rounding.round(c, width) : narrowed(storage);
    }
    Place address = frame.address(instruction);
    int bytes = instruction.lanes() * storage.bytes();
    if (instruction.lanes() == Span.MASKED) {
      masked(storage, true, value, address);
    } else if (bytes == Short.BYTES) {
      out.vector(Opcode.VPEXTRW, NARROWEST, value, 0, address, bytes, 0);
      out.put(0);
    } else {
      Opcode opcode =
          bytes == 4
              ? Opcode.VMOVSS_STORE
              : bytes == 8 ? Opcode.VMOVSD_STORE : Opcode.VMOVUPS_STORE;
      out.vector(opcode, Math.max(NARROWEST, bytes), value, 0, address, bytes, 0);
    }
  }

  /** Packs the value of a store into 16 bits a lane, and returns the register that has them. */
  private int narrowed(Storage storage) {
    if (storage == Storage.F16) {
      out.vector(Opcode.VCVTPS2PH, width, c, 0, register(spare));
      out.put(0);
      return spare;
    }
    shift(RIGHT, spare, c, Short.SIZE);
    if (avx512) {
      out.vector(Opcode.VPMOVDW, width, spare, 0, register(spare));
      return spare;
    }
    out.vector(Opcode.VPACKUSDW, width, spare, spare, register(spare));
    if (width > NARROWEST) {
      // Each half was packed by itself.
      out.vector(Opcode.VPERMQ, width, spare, 0, register(spare));
      out.put(0b10_00);
    }
    return spare;
  }

  private void masked(Storage storage, boolean stores, int value, Place address) {
    if (!avx512) {
      fetchMask();
      out.vector(
          stores ? Opcode.VMASKMOVPS_STORE : Opcode.VMASKMOVPS, width, value, spare, address);
      return;
    }
    Opcode opcode;
    if (storage.bytes() == Short.BYTES) {
      opcode = stores ? Opcode.VMOVDQU16_STORE : Opcode.VMOVDQU16;
    } else if (stores) {
      opcode = typed(Opcode.VMOVUPS_STORE, Opcode.VMOVUPD_STORE);
    } else {
      opcode = typed(Opcode.VMOVUPS, Opcode.VMOVUPD);
    }
    int bytes = widthOf(storage.bytes());
    out.vector(opcode, bytes, value, 0, address, bytes, stores ? TAIL_MASK : TAIL_MASK | ZEROING);
  }

  private void broadcast(Instruction instruction) {
    Storage storage = code.storage(instruction.a());
    Place address = frame.address(instruction);
    if (storage == Storage.F16) {
      out.vector(Opcode.VPBROADCASTW, widthOf(Short.BYTES), target, 0, address, Short.BYTES, 0);
      out.vector(Opcode.VCVTPH2PS, width, target, 0, register(target));
    } else if (storage == Storage.BF16) {
      out.vector(Opcode.VPBROADCASTW, width, target, 0, address, Short.BYTES, 0);
      shift(LEFT, target, target, Short.SIZE);
    } else {
      spread(address);
    }
  }

  private void repeat(Place source, int bytes) {
    Opcode wider = bytes == NARROWEST ? Opcode.VBROADCASTF32X4 : Opcode.VBROADCASTF32X8;
    out.vector(bytes < NARROWEST ? Opcode.VBROADCASTSD : wider, width, target, 0, source, bytes, 0);
  }

  private void spread(Place source) {
    Opcode forDoubles = width == NARROWEST ? Opcode.VMOVDDUP : Opcode.VBROADCASTSD;
    out.vector(typed(Opcode.VBROADCASTSS, forDoubles), width, target, 0, source, laneBytes, 0);
  }

  private void factor(Place number) {
    if (isDouble) {
      spread(number);
    } else {
      out.vector(Opcode.VMOVSD, NARROWEST, target, 0, number, Double.BYTES, 0);
      out.vector(Opcode.VCVTSD2SS, NARROWEST, target, target, register(target));
      spread(register(target));
    }
  }

  private void result(Place number) {
    if (!isDouble) {
      out.vector(Opcode.VCVTSS2SD, NARROWEST, spare, a, register(a));
    }
    out.vector(Opcode.VMOVSD_STORE, NARROWEST, isDouble ? a : spare, 0, number, Double.BYTES, 0);
  }

  private void constant(long[] lanes) {
    if (Arrays.equals(lanes, new long[lanes.length])) {
      out.vector(Opcode.VXORPS, NARROWEST, target, target, register(target));
    } else {
      out.vector(Opcode.VMOVUPS, width, target, 0, pooled(lanes));
    }
  }

  /** A constant vector whose lanes repeat the given bits. */
  private Place pooled(long... lanes) {
    byte[] bytes = new byte[width];
    for (int index = 0; index < width; index++) {
      bytes[index] = (byte) (lanes[index / laneBytes % lanes.length] >> (8 * (index % laneBytes)));
    }
    return out.constant(bytes);
  }
}
