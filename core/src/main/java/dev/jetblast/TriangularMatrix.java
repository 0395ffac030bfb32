package dev.jetblast;

import dev.jetblast.internal.operation.Structure.Kind;
import dev.jetblast.internal.operation.View;

/**
 * A triangle in full, band or packed storage, from {@link DeviceMatrix#triangular}, {@link
 * BandMatrix#triangular} or {@link DeviceBuffer#asPacked}.
 *
 * @param <T> the element type
 */
public final class TriangularMatrix<T extends ElementType> extends TriangularOperand<T> {
  TriangularMatrix(View view) {
    super(view);
  }

  @Override
  public TriangularMatrix<T> unitDiagonal() {
    return new TriangularMatrix<>(as(Kind.UNIT_DIAGONAL));
  }

  @Override
  public TriangularMatrix<T> transposed() {
    return new TriangularMatrix<>(view.transposed());
  }

  @Override
  public TriangularMatrix<T> adjoint() {
    return new TriangularMatrix<>(view.adjoint());
  }

  @Override
  public SymmetricMatrix<T> symmetric() {
    return new SymmetricMatrix<>(as(Kind.SYMMETRIC));
  }

  @Override
  public HermitianMatrix<T> hermitian() {
    return new HermitianMatrix<>(as(Kind.HERMITIAN));
  }
}
