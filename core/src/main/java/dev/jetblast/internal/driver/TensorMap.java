package dev.jetblast.internal.driver;

/**
 * Describes a batch of matrices to Hopper's tensor memory accelerator, which copies boxes of it to
 * and from shared memory in the 128-byte swizzle and reads zeros outside it. The address and both
 * steps are multiples of 16 bytes.
 */
public record TensorMap(
    long address,
    Element element,
    long lineLength,
    long lines,
    long items,
    long lineStepBytes,
    long itemStepBytes,
    int boxLength,
    int boxLines) {
  /** What TMA takes an element for. */
  public enum Element {
    /** Any 16-bit type, which is copied as it is. */
    BITS16,
    /** A float, which is rounded to TF32 on its way. */
    TF32
  }
}
