package dev.jetblast;

import static dev.jetblast.Blas.queue;
import static dev.jetblast.Blas.scalar;

import dev.jetblast.internal.routine.MirroredProducts;
import dev.jetblast.internal.routine.Products;
import dev.jetblast.internal.routine.Triangles;

/** The routines of {@link Blas} that multiply matrices. */
public sealed interface BlasLevel3 permits Blas {
  /** Computes one triangle of {@code c = alpha a b + beta c}, where a is n by k and b is k by n. */
  default <T extends ElementType> void gemmt(
      double alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, double beta, TriangularMatrix<T> c) {
    Products.gemmt(queue(this), scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes one triangle of {@code c = alpha a b + beta c}, with complex factors. Here a is n by
   * k, b is k by n, and c is n by n.
   */
  default <T extends ElementType> void gemmt(
      Complex alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, Complex beta, TriangularMatrix<T> c) {
    Products.gemmt(queue(this), scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a b + beta c}, where a is symmetric and in full storage. Here b and c
   * are m by n, and a is m by m.
   */
  default <T extends ElementType> void symm(
      double alpha, SymmetricMatrix<T> a, DeviceMatrix<T> b, double beta, DeviceMatrix<T> c) {
    MirroredProducts.multiply(
        queue(this), true, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a b + beta c}, with complex factors. Here b and c are m by n, and a
   * is m by m.
   */
  default <T extends ElementType> void symm(
      Complex alpha, SymmetricMatrix<T> a, DeviceMatrix<T> b, Complex beta, DeviceMatrix<T> c) {
    MirroredProducts.multiply(
        queue(this), true, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha b a + beta c}, where a is symmetric and in full storage. Here b and c
   * are m by n, and a is n by n.
   */
  default <T extends ElementType> void symm(
      double alpha, DeviceMatrix<T> b, SymmetricMatrix<T> a, double beta, DeviceMatrix<T> c) {
    MirroredProducts.multiply(
        queue(this), false, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha b a + beta c}, with complex factors. Here b and c are m by n, and a
   * is n by n.
   */
  default <T extends ElementType> void symm(
      Complex alpha, DeviceMatrix<T> b, SymmetricMatrix<T> a, Complex beta, DeviceMatrix<T> c) {
    MirroredProducts.multiply(
        queue(this), false, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a b + beta c}, where a is Hermitian and in full storage. Here b and c
   * are m by n, and a is m by m.
   */
  default <T extends ElementType> void hemm(
      double alpha, HermitianMatrix<T> a, DeviceMatrix<T> b, double beta, DeviceMatrix<T> c) {
    MirroredProducts.multiply(
        queue(this), true, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a b + beta c}, with complex factors. Here b and c are m by n, and a
   * is m by m.
   */
  default <T extends ElementType> void hemm(
      Complex alpha, HermitianMatrix<T> a, DeviceMatrix<T> b, Complex beta, DeviceMatrix<T> c) {
    MirroredProducts.multiply(
        queue(this), true, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha b a + beta c}, where a is Hermitian and in full storage. Here b and c
   * are m by n, and a is n by n.
   */
  default <T extends ElementType> void hemm(
      double alpha, DeviceMatrix<T> b, HermitianMatrix<T> a, double beta, DeviceMatrix<T> c) {
    MirroredProducts.multiply(
        queue(this), false, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha b a + beta c}, with complex factors. Here b and c are m by n, and a
   * is n by n.
   */
  default <T extends ElementType> void hemm(
      Complex alpha, DeviceMatrix<T> b, HermitianMatrix<T> a, Complex beta, DeviceMatrix<T> c) {
    MirroredProducts.multiply(
        queue(this), false, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code b = alpha a b}, for a triangle in full storage. Here b is m by n, and a is m by
   * m.
   */
  default <T extends ElementType> void trmm(
      double alpha, TriangularMatrix<T> a, DeviceMatrix<T> b) {
    Triangles.apply(queue(this), false, true, scalar(alpha), a.view, b.view);
  }

  /** Computes {@code b = alpha a b}, with a complex factor. Here b is m by n, and a is m by m. */
  default <T extends ElementType> void trmm(
      Complex alpha, TriangularMatrix<T> a, DeviceMatrix<T> b) {
    Triangles.apply(queue(this), false, true, scalar(alpha), a.view, b.view);
  }

  /**
   * Computes {@code b = alpha b a}, for a triangle in full storage. Here b is m by n, and a is n by
   * n.
   */
  default <T extends ElementType> void trmm(
      double alpha, DeviceMatrix<T> b, TriangularMatrix<T> a) {
    Triangles.apply(queue(this), false, false, scalar(alpha), a.view, b.view);
  }

  /** Computes {@code b = alpha b a}, with a complex factor. Here b is m by n, and a is n by n. */
  default <T extends ElementType> void trmm(
      Complex alpha, DeviceMatrix<T> b, TriangularMatrix<T> a) {
    Triangles.apply(queue(this), false, false, scalar(alpha), a.view, b.view);
  }
}
