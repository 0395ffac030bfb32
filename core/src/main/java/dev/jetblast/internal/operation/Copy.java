package dev.jetblast.internal.operation;

/**
 * {@code target = alpha source}, with zeros where the target is the larger. A source of the
 * target's type may have any structure, which is written out in full. One of another type is dense,
 * and is complex only if the target is; it is rounded to the target's arithmetic before it is
 * scaled, in such a way that a plain copy rounds once.
 */
public record Copy(Scalar alpha, View source, View target) implements Operation {}
