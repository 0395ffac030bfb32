package dev.jetblast;

import dev.jetblast.internal.operation.Structure.Kind;
import dev.jetblast.internal.operation.View;

/**
 * A triangle in full, band or packed storage, from {@link DeviceMatrix#triangular}, {@link
 * BandMatrix#triangular} or {@link DeviceBuffer#asPacked}.
 *
 * @param <T> the element type
 */
public final class TriangularMatrix<T extends ElementType> {
  final View view;

  TriangularMatrix(View view) {
    this.view = view;
  }

  /** {@return the same triangle with ones on its diagonal, whose stored values are never read} */
  public TriangularMatrix<T> unitDiagonal() {
    return new TriangularMatrix<>(as(Kind.UNIT_DIAGONAL));
  }

  /** {@return the transpose; nothing is moved} */
  public TriangularMatrix<T> transposed() {
    return new TriangularMatrix<>(view.transposed());
  }

  /** {@return the conjugate transpose} */
  public TriangularMatrix<T> adjoint() {
    return new TriangularMatrix<>(view.adjoint());
  }

  /** {@return the symmetric matrix of which this triangle, with its stored diagonal, is half} */
  public SymmetricMatrix<T> symmetric() {
    return new SymmetricMatrix<>(as(Kind.SYMMETRIC));
  }

  /** {@return the Hermitian matrix of which this triangle, with its stored diagonal, is half} */
  public HermitianMatrix<T> hermitian() {
    return new HermitianMatrix<>(as(Kind.HERMITIAN));
  }

  private View as(Kind kind) {
    return view.with(view.structure().as(kind));
  }
}
