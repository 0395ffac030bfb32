package dev.jetblast.internal.operation;

/**
 * Reduces a vector, which may be empty, to one value in device memory.
 *
 * @param y the second factor of a dot product; otherwise {@code x} again
 * @param doubleSums whether F32 inputs are multiplied and summed in double
 * @param start added to a sum
 * @param result one element, which is of {@link Precision#INDEX} if the kind finds an index
 */
public record Reduce(Kind kind, View x, View y, boolean doubleSums, double start, View result)
    implements Operation {
  /**
   * The absolute value of a complex number is the sum of those of its parts. The last four find the
   * first index of an extreme, or -1.
   */
  public enum Kind {
    DOT,
    NORM,
    ABSOLUTE_SUM,
    /** The sum of all components, real and imaginary. */
    SUM,
    LARGEST_ABSOLUTE,
    SMALLEST_ABSOLUTE,
    /** By the real part. */
    LARGEST,
    /** By the real part. */
    SMALLEST;

    public boolean findsIndex() {
      return this == LARGEST_ABSOLUTE
          || this == SMALLEST_ABSOLUTE
          || this == LARGEST
          || this == SMALLEST;
    }
  }
}
