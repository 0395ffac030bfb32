package dev.jetblast.internal.cpu.code;

/** How the components of an operand lie in memory. Arithmetic is in F32 or F64. */
public enum Storage {
  F16(2),
  BF16(2),
  F32(4),
  F64(8),
  INT64(8);

  private final int bytes;

  Storage(int bytes) {
    this.bytes = bytes;
  }

  public int bytes() {
    return bytes;
  }
}
