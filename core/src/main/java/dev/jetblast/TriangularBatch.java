package dev.jetblast;

import dev.jetblast.internal.operation.Structure.Kind;
import dev.jetblast.internal.operation.View;

/**
 * The same triangle of each matrix of a batch, from {@link MatrixBatch#triangular}.
 *
 * @param <T> the element type
 */
public final class TriangularBatch<T extends ElementType> extends TriangularOperand<T> {
  TriangularBatch(View view) {
    super(view);
  }

  @Override
  public TriangularBatch<T> unitDiagonal() {
    return new TriangularBatch<>(as(Kind.UNIT_DIAGONAL));
  }

  @Override
  public TriangularBatch<T> transposed() {
    return new TriangularBatch<>(view.transposed());
  }

  @Override
  public TriangularBatch<T> adjoint() {
    return new TriangularBatch<>(view.adjoint());
  }
}
