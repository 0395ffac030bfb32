package dev.jetblast.internal.operation;

/**
 * {@code target = alpha source}, with zeros where the target is the larger. The source may have any
 * structure, which is written out in full. One side may be F32 where the other is a 16-bit type.
 */
public record Copy(Scalar alpha, View source, View target) implements Operation {}
