package dev.jetblast.internal.operation;

/**
 * Replaces {@code b} by {@code alpha a b} or {@code alpha inverse(a) b}, for small triangles in
 * dense storage. The type is not a 16-bit one, and alpha is not zero.
 */
public record TriangleBlock(boolean solve, Scalar alpha, View a, View b) implements Operation {
  /** Unless {@link Executor#largestTriangle} says otherwise. */
  public static final int LARGEST_SIDE = 64;
}
