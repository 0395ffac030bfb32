package dev.jetblast.internal.operation;

/**
 * {@code target = alpha source}, padded with zeros where the target is larger. A source of the
 * target's type may have any structure, which is written out in full.
 *
 * <p>A source of another type is dense, and is complex only if the target is. It is converted to
 * the target's arithmetic type before it is scaled. With alpha = 1 the result is rounded only once.
 */
public record Copy(Scalar alpha, View source, View target) implements Operation {}
