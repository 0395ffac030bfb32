package dev.jetblast.internal.operation;

/**
 * {@code y = alpha a x + beta y}, or the same with the transpose of {@code a}. {@code a} is
 * column-major, and may have any structure unless this is a batch.
 *
 * @param transposed never set for a symmetric or Hermitian matrix
 * @param inPlace whether {@code y} is {@code x}
 */
public record MatVec(
    Scalar alpha, View a, boolean transposed, View x, Scalar beta, View y, boolean inPlace)
    implements Operation {
  /** Whether there are several items, or factors on the device. */
  public boolean isBatch() {
    return !(y.batch() instanceof Batch.Single)
        || alpha.perItem() != null
        || beta.perItem() != null;
  }

  /** Whether stored elements are summed along their rows. */
  public boolean sumsRows() {
    return !transposed;
  }

  /** Whether stored elements are summed along their columns. */
  public boolean sumsColumns() {
    return transposed || a.structure().isMirrored();
  }
}
