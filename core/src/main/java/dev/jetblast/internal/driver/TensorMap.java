package dev.jetblast.internal.driver;

/**
 * Describes a batch of matrices to Hopper's tensor memory accelerator, which copies boxes of it to
 * and from shared memory in the 128-byte swizzle and reads zeros outside it. The address and both
 * steps are multiples of 16 bytes. Elements of four bytes are floats, which it rounds to TF32.
 */
public record TensorMap(
    long address,
    int elementBytes,
    long lineLength,
    long lines,
    long items,
    long lineStepBytes,
    long itemStepBytes,
    int boxLength,
    int boxLines) {}
