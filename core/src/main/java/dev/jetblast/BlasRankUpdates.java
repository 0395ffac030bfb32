package dev.jetblast;

import static dev.jetblast.Blas.queue;
import static dev.jetblast.Blas.scalar;

import dev.jetblast.internal.routine.MatrixVectorRoutines;
import dev.jetblast.internal.routine.MirroredProducts;

/** The rank updates of {@link Blas}. */
public sealed interface BlasRankUpdates permits Blas {
  /**
   * Computes {@code a = alpha x transpose(y) + a}. Here a is m by n, x has m elements and y has n.
   */
  default <T extends ElementType> void ger(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    MatrixVectorRoutines.update(queue(this), "ger", scalar(alpha), x.view, y.view, false, a.view);
  }

  /**
   * Computes {@code a = alpha x transpose(y) + a}, with a complex factor. Here a is m by n, x has m
   * elements and y has n.
   */
  default <T extends ElementType> void geru(
      Complex alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    MatrixVectorRoutines.update(queue(this), "geru", scalar(alpha), x.view, y.view, false, a.view);
  }

  /**
   * Computes {@code a = alpha x adjoint(y) + a}. Here a is m by n, x has m elements and y has n.
   */
  default <T extends ElementType> void gerc(
      Complex alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    MatrixVectorRoutines.update(
        queue(this), "gerc", scalar(alpha), x.view, y.view.conjugated(), false, a.view);
  }

  /**
   * Computes {@code a = alpha x transpose(x) + a}. In packed storage this is {@code spr}. Here a is
   * n by n, and x has n elements.
   */
  default <T extends ElementType> void syr(double alpha, DeviceVector<T> x, SymmetricMatrix<T> a) {
    MatrixVectorRoutines.update(queue(this), "syr", scalar(alpha), x.view, x.view, false, a.view);
  }

  /**
   * Computes {@code a = alpha x transpose(x) + a}, with a complex factor. Here a is n by n, and x
   * has n elements.
   */
  default <T extends ElementType> void syr(Complex alpha, DeviceVector<T> x, SymmetricMatrix<T> a) {
    MatrixVectorRoutines.update(queue(this), "syr", scalar(alpha), x.view, x.view, false, a.view);
  }

  /**
   * Computes {@code a = alpha x adjoint(x) + a}. In packed storage this is {@code hpr}. Here a is n
   * by n, and x has n elements.
   */
  default <T extends ElementType> void her(double alpha, DeviceVector<T> x, HermitianMatrix<T> a) {
    MatrixVectorRoutines.update(
        queue(this), "her", scalar(alpha), x.view, x.view.conjugated(), false, a.view);
  }

  /**
   * Computes {@code a = alpha x transpose(y) + alpha y transpose(x) + a}. In packed storage this is
   * {@code spr2}. Here a is n by n, and x and y have n elements.
   */
  default <T extends ElementType> void syr2(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, SymmetricMatrix<T> a) {
    MatrixVectorRoutines.update(queue(this), "syr2", scalar(alpha), x.view, y.view, true, a.view);
  }

  /**
   * Computes {@code a = alpha x transpose(y) + alpha y transpose(x) + a}, with a complex factor.
   * Here a is n by n, and x and y have n elements.
   */
  default <T extends ElementType> void syr2(
      Complex alpha, DeviceVector<T> x, DeviceVector<T> y, SymmetricMatrix<T> a) {
    MatrixVectorRoutines.update(queue(this), "syr2", scalar(alpha), x.view, y.view, true, a.view);
  }

  /**
   * Computes {@code a = alpha x adjoint(y) + conj(alpha) y adjoint(x) + a}. In packed storage this
   * is {@code hpr2}. Here a is n by n, and x and y have n elements.
   */
  default <T extends ElementType> void her2(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, HermitianMatrix<T> a) {
    MatrixVectorRoutines.update(
        queue(this), "her2", scalar(alpha), x.view, y.view.conjugated(), true, a.view);
  }

  /**
   * Computes {@code a = alpha x adjoint(y) + conj(alpha) y adjoint(x) + a}, with a complex factor.
   * Here a is n by n, and x and y have n elements.
   */
  default <T extends ElementType> void her2(
      Complex alpha, DeviceVector<T> x, DeviceVector<T> y, HermitianMatrix<T> a) {
    MatrixVectorRoutines.update(
        queue(this), "her2", scalar(alpha), x.view, y.view.conjugated(), true, a.view);
  }

  /** Computes {@code c = alpha a transpose(a) + beta c}, where a is n by k. */
  default <T extends ElementType> void syrk(
      double alpha, DeviceMatrix<T> a, double beta, SymmetricMatrix<T> c) {
    MirroredProducts.rankK(queue(this), scalar(alpha), a.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a transpose(a) + beta c}, with complex factors. Here a is n by k, and
   * c is n by n.
   */
  default <T extends ElementType> void syrk(
      Complex alpha, DeviceMatrix<T> a, Complex beta, SymmetricMatrix<T> c) {
    MirroredProducts.rankK(queue(this), scalar(alpha), a.view, scalar(beta), c.view);
  }

  /** Computes {@code c = alpha a adjoint(a) + beta c}, where a is n by k. */
  default <T extends ElementType> void herk(
      double alpha, DeviceMatrix<T> a, double beta, HermitianMatrix<T> c) {
    MirroredProducts.rankK(queue(this), scalar(alpha), a.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a transpose(b) + alpha b transpose(a) + beta c}, where a and b are n
   * by k.
   */
  default <T extends ElementType> void syr2k(
      double alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, double beta, SymmetricMatrix<T> c) {
    MirroredProducts.rankTwoK(queue(this), scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a transpose(b) + alpha b transpose(a) + beta c}, with complex
   * factors. Here a and b are n by k, and c is n by n.
   */
  default <T extends ElementType> void syr2k(
      Complex alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, Complex beta, SymmetricMatrix<T> c) {
    MirroredProducts.rankTwoK(queue(this), scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a adjoint(b) + conj(alpha) b adjoint(a) + beta c}, where a and b are
   * n by k.
   */
  default <T extends ElementType> void her2k(
      double alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, double beta, HermitianMatrix<T> c) {
    MirroredProducts.rankTwoK(queue(this), scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a adjoint(b) + conj(alpha) b adjoint(a) + beta c}, with a complex
   * factor. Here a and b are n by k, and c is n by n.
   */
  default <T extends ElementType> void her2k(
      Complex alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, double beta, HermitianMatrix<T> c) {
    MirroredProducts.rankTwoK(queue(this), scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }
}
