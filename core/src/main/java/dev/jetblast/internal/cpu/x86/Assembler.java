package dev.jetblast.internal.cpu.x86;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Encodes x86-64 instructions. Operands come in Intel's order, the target first. */
final class Assembler {
  static final int RAX = 0;
  static final int RCX = 1;
  static final int RDX = 2;
  static final int RBX = 3;
  static final int RSP = 4;
  static final int RBP = 5;
  static final int RSI = 6;
  static final int RDI = 7;
  static final int R8 = 8;
  static final int R9 = 9;
  static final int R11 = 11;

  // Instructions on a 64-bit register and a place.
  static final int ADD = 0x03;
  static final int SUB = 0x2B;
  static final int CMP = 0x3B;
  static final int MOV = 0x8B;
  static final int MOV_STORE = 0x89;
  static final int LEA = 0x8D;
  static final int IMUL = 0x0FAF;
  static final int CMOVL = 0x0F4C;
  static final int CMOVG = 0x0F4F;

  static final int JNZ = 0x85;
  static final int JL = 0x8C;
  static final int JGE = 0x8D;

  /** Joined to the number of a mask register, it clears the lanes that the mask leaves out. */
  static final int ZEROING = 0x80;

  private static final int CACHE_LINE = 64;

  /** Four bytes that will hold the distance from their end to a label, or to a pool's offset. */
  private record Reference(int at, int target) {}

  private final boolean evex;
  private int[] labels;
  private final List<Reference> jumps = new ArrayList<>();
  private final List<Reference> poolReferences = new ArrayList<>();
  private final Map<ByteBuffer, Integer> pool = new HashMap<>();
  private byte[] bytes = new byte[1024];
  private int size;
  private int poolSize;

  /** With {@code evex}, vector instructions take their AVX-512 form. */
  Assembler(boolean evex, int labels) {
    this.evex = evex;
    this.labels = new int[labels];
  }

  /** The bytes of code so far. */
  int size() {
    return size;
  }

  void put(int value) {
    if (size == bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * size);
    }
    bytes[size++] = (byte) value;
  }

  void put(int... values) {
    for (int value : values) {
      put(value);
    }
  }

  private void putInt(int value) {
    put(value, value >> 8, value >> 16, value >> 24);
  }

  void integer(int opcode, int register, Place place) {
    put(0x48 | (register & 8) >> 1 | extensions(place));
    if (opcode > 0xFF) {
      put(opcode >> 8);
    }
    put(opcode);
    operands(register, place, 1);
  }

  void set(Place place, int value) {
    integer(0xC7, 0, place);
    putInt(value);
  }

  void add(Place place, int value) {
    boolean isShort = value == (byte) value;
    integer(isShort ? 0x83 : 0x81, 0, place);
    if (isShort) {
      put(value);
    } else {
      putInt(value);
    }
  }

  void and(Place place, int value) {
    integer(0x81, 4, place);
    putInt(value);
  }

  void shiftRight(Place place, int bits) {
    integer(0xC1, 5, place);
    put(bits);
  }

  void multiply(int register, Place place, int value) {
    integer(0x69, register, place);
    putInt(value);
  }

  void push(int register) {
    put(0x40 | register >> 3, 0x50 | (register & 7));
  }

  void pop(int register) {
    put(0x40 | register >> 3, 0x58 | (register & 7));
  }

  /** Prefetches into the caches from the given level on. */
  void prefetch(int level, Place place) {
    put(0x40 | extensions(place), 0x0F, 0x18);
    operands(level, place, 1);
  }

  /** One more label than the code has asked for. */
  int newLabel() {
    labels = Arrays.copyOf(labels, labels.length + 1);
    return labels.length - 1;
  }

  void label(int label) {
    labels[label] = size;
  }

  /** Pads with long no-operations, so that a loop starts where the decoder's window does. */
  void align() {
    for (int gap = -size & 15; gap > 0; gap -= 4) {
      for (int prefix = 1; prefix < Math.min(gap, 4); prefix++) {
        put(0x66);
      }
      put(0x90);
    }
  }

  void jump(int condition, int label) {
    put(0x0F, condition);
    jumps.add(new Reference(size, label));
    putInt(0);
  }

  void jump(int label) {
    put(0xE9);
    jumps.add(new Reference(size, label));
    putInt(0);
  }

  /** Clears the upper halves of the vectors, which would slow other code down, and returns. */
  void leave() {
    put(0xC5, 0xF8, 0x77, 0xC3);
  }

  /** An instruction on whole vectors. One without a second register takes 0 for it. */
  void vector(Opcode opcode, int width, int register, int second, Place place) {
    vector(opcode, width, register, second, place, width, 0);
  }

  /**
   * Any vector instruction.
   *
   * @param accessBytes the size of a place in memory, in units of which AVX-512 counts short
   *     offsets
   * @param mask the number of a mask register, or 0 for none
   */
  void vector(
      Opcode opcode, int width, int register, int second, Place place, int accessBytes, int mask) {
    if (!evex) {
      vex(opcode, width, register, second, place);
      return;
    }
    int extensions = place.isMemory() ? extensions(place) : place.base() >> 3;
    int wide = opcode.wide == Opcode.Wide.NEVER ? 0 : 0x80;
    put(
        0x62,
        (~register & 8) << 4 | (~extensions & 3) << 5 | (~register & 16) | opcode.map,
        wide | (~second & 15) << 3 | 4 | opcode.prefix,
        (width / 32) << 5 | (~second & 16) >> 1 | mask,
        opcode.value);
    operands(register, place, accessBytes);
  }

  void vex(Opcode opcode, int width, int register, int second, Place place) {
    int wide = opcode.wide == Opcode.Wide.ALWAYS ? 0x80 : 0;
    int last = (~second & 15) << 3 | (width / 32) << 2 | opcode.prefix;
    if (wide == 0 && opcode.map == 1 && extensions(place) == 0) {
      put(0xC5, (~register & 8) << 4 | last);
    } else {
      put(0xC4, (~register & 8) << 4 | (~extensions(place) & 3) << 5 | opcode.map, wide | last);
    }
    put(opcode.value);
    operands(register, place, 1);
  }

  /** The fourth bits of the index and the base, which go into a prefix. */
  private static int extensions(Place place) {
    return place.base() == Place.POOL ? 0 : (place.index() & 8) >> 2 | (place.base() & 8) >> 3;
  }

  private void operands(int register, Place place, int unit) {
    int field = (register & 7) << 3;
    int base = place.base() & 7;
    int offset = place.offset();
    if (!place.isMemory()) {
      put(0xC0 | field | base);
      return;
    }
    if (place.base() == Place.POOL) {
      put(field | RBP);
      poolReferences.add(new Reference(size, offset));
      putInt(0);
      return;
    }
    // Without an offset, the number of RBP would mean an address relative to the instruction.
    boolean none = offset == 0 && base != RBP;
    boolean isShort = offset % unit == 0 && offset / unit == (byte) (offset / unit);
    int mode = none ? 0 : isShort ? 0x40 : 0x80;
    if (place.index() != Place.NO_INDEX || base == RSP) {
      put(mode | field | RSP, place.shift() << 6 | (place.index() & 7) << 3 | base);
    } else {
      put(mode | field | base);
    }
    if (mode == 0x40) {
      put(offset / unit);
    } else if (mode == 0x80) {
      putInt(offset);
    }
  }

  /** Constant bytes. The instruction that names them must have no immediate. */
  Place constant(byte[] value) {
    Integer known = pool.putIfAbsent(ByteBuffer.wrap(value), poolSize);
    Place place = Place.memory(Place.POOL, known == null ? poolSize : known);
    poolSize += known == null ? (value.length + CACHE_LINE - 1) & -CACHE_LINE : 0;
    return place;
  }

  /** The code, followed by its constants. */
  byte[] finish() {
    int poolStart = (size + CACHE_LINE - 1) & -CACHE_LINE;
    byte[] all = Arrays.copyOf(bytes, poolStart + poolSize);
    ByteBuffer image = ByteBuffer.wrap(all).order(ByteOrder.LITTLE_ENDIAN);
    for (Map.Entry<ByteBuffer, Integer> entry : pool.entrySet()) {
      image.put(
          poolStart + entry.getValue(), entry.getKey().duplicate(), 0, entry.getKey().limit());
    }
    for (Reference jump : jumps) {
      image.putInt(jump.at, labels[jump.target] - jump.at - Integer.BYTES);
    }
    for (Reference reference : poolReferences) {
      image.putInt(reference.at, poolStart + reference.target - reference.at - Integer.BYTES);
    }
    return all;
  }
}
