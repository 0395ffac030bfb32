package dev.jetblast;

import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.check.Extents;

/**
 * A matrix in band storage, from {@link DeviceBuffer#asBand}. Either triangle of a square one can
 * be viewed as triangular, symmetric or Hermitian.
 *
 * @param <T> the element type
 */
public final class BandMatrix<T extends ElementType> {
  final View view;

  BandMatrix(View view) {
    this.view = view;
  }

  /** {@return the transpose; nothing is moved} */
  public BandMatrix<T> transposed() {
    return new BandMatrix<>(view.transposed());
  }

  /** {@return the conjugate transpose} */
  public BandMatrix<T> adjoint() {
    return new BandMatrix<>(view.adjoint());
  }

  /**
   * Views one triangle of a square matrix; the rest counts as zeros and is never read.
   *
   * @param triangle which one
   * @return the view
   * @throws IllegalArgumentException if the matrix is not square
   */
  public TriangularMatrix<T> triangular(Triangle triangle) {
    return new TriangularMatrix<>(Extents.triangle(view, triangle.isLower()));
  }

  /**
   * Views a square matrix as symmetric.
   *
   * @param stored the triangle that is read or written
   * @return the view
   * @throws IllegalArgumentException if the matrix is not square
   */
  public SymmetricMatrix<T> symmetric(Triangle stored) {
    return triangular(stored).symmetric();
  }

  /**
   * Views a square matrix as Hermitian.
   *
   * @param stored the triangle that is read or written
   * @return the view
   * @throws IllegalArgumentException if the matrix is not square
   */
  public HermitianMatrix<T> hermitian(Triangle stored) {
    return triangular(stored).hermitian();
  }
}
