package dev.jetblast.internal.cpu.x86;

/**
 * What the ModRM byte of an instruction names: a register, or memory at {@code base + (index <<
 * shift) + offset}.
 *
 * @param base a general register, or {@link #POOL}; or the register itself
 * @param index a general register, or {@link #NO_INDEX}
 */
record Place(boolean isMemory, int base, int index, int shift, int offset) {
  /** The constants that follow the code. */
  static final int POOL = -1;

  /** The number of the stack pointer, which as an index means none. */
  static final int NO_INDEX = 4;

  static Place register(int number) {
    return new Place(false, number, NO_INDEX, 0, 0);
  }

  static Place memory(int base, int offset) {
    return new Place(true, base, NO_INDEX, 0, offset);
  }

  boolean is(int register) {
    return !isMemory && base == register;
  }
}
