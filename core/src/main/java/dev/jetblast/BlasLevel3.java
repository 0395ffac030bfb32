package dev.jetblast;

import static dev.jetblast.Blas.queue;
import static dev.jetblast.Blas.scalar;
import static dev.jetblast.internal.routine.MirroredProducts.multiply;

import dev.jetblast.internal.routine.Products;
import dev.jetblast.internal.routine.Triangles;

/**
 * The products of BLAS level 3 in which a matrix is symmetric, Hermitian or triangular. The order
 * of the operands gives the side. All keep the contract of {@link Blas}.
 *
 * {@snippet :
 * DeviceMatrix<F32> a = blas.upload(new float[] {1, 0, 2, 3}).asRowMajor(2, 2);
 * DeviceMatrix<F32> b = blas.upload(new float[] {1, 1}).asRowMajor(2, 1);
 * blas.trmm(1, a.triangular(LOWER), b);
 * assert Arrays.equals(b.toFloatArray(), new float[] {1, 5});
 * }
 */
public sealed interface BlasLevel3 permits Blas {
  /**
   * Computes one triangle of {@code c = alpha a b + beta c}.
   *
   * @param <T> the element type
   * @param alpha the factor of the product
   * @param a n by k
   * @param b k by n
   * @param beta the factor of the old c
   * @param c n by n; the other triangle is left alone
   * @throws IllegalArgumentException if the shapes do not match, or c has a unit diagonal, is not
   *     in full storage or overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gemmt(
      double alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, double beta, TriangularMatrix<T> c) {
    Products.gemmt(queue(this), scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes one triangle of {@code c = alpha a b + beta c}, with complex factors.
   *
   * @param <T> the element type
   * @param alpha the factor of the product, which must be real for a real type
   * @param a n by k
   * @param b k by n
   * @param beta the factor of the old c, which must be real for a real type
   * @param c n by n; the other triangle is left alone
   * @throws IllegalArgumentException if the shapes do not match, or c has a unit diagonal, is not
   *     in full storage or overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gemmt(
      Complex alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, Complex beta, TriangularMatrix<T> c) {
    Products.gemmt(queue(this), scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a b + beta c} for a symmetric matrix on the left.
   *
   * @param <T> the element type
   * @param alpha the factor of the product
   * @param a m by m
   * @param b m by n
   * @param beta the factor of the old c
   * @param c m by n
   * @throws IllegalArgumentException if the shapes do not match, a is not in full storage, or the
   *     output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void symm(
      double alpha, SymmetricMatrix<T> a, DeviceMatrix<T> b, double beta, DeviceMatrix<T> c) {
    multiply(queue(this), true, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a b + beta c} for a symmetric matrix on the left, with complex
   * factors.
   *
   * @param <T> the element type
   * @param alpha the factor of the product, which must be real for a real type
   * @param a m by m
   * @param b m by n
   * @param beta the factor of the old c, which must be real for a real type
   * @param c m by n
   * @throws IllegalArgumentException if the shapes do not match, a is not in full storage, or the
   *     output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void symm(
      Complex alpha, SymmetricMatrix<T> a, DeviceMatrix<T> b, Complex beta, DeviceMatrix<T> c) {
    multiply(queue(this), true, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha b a + beta c} for a symmetric matrix on the right.
   *
   * @param <T> the element type
   * @param alpha the factor of the product
   * @param b m by n
   * @param a n by n
   * @param beta the factor of the old c
   * @param c m by n
   * @throws IllegalArgumentException if the shapes do not match, a is not in full storage, or the
   *     output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void symm(
      double alpha, DeviceMatrix<T> b, SymmetricMatrix<T> a, double beta, DeviceMatrix<T> c) {
    multiply(queue(this), false, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha b a + beta c} for a symmetric matrix on the right, with complex
   * factors.
   *
   * @param <T> the element type
   * @param alpha the factor of the product, which must be real for a real type
   * @param b m by n
   * @param a n by n
   * @param beta the factor of the old c, which must be real for a real type
   * @param c m by n
   * @throws IllegalArgumentException if the shapes do not match, a is not in full storage, or the
   *     output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void symm(
      Complex alpha, DeviceMatrix<T> b, SymmetricMatrix<T> a, Complex beta, DeviceMatrix<T> c) {
    multiply(queue(this), false, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a b + beta c} for a Hermitian matrix on the left.
   *
   * @param <T> the element type
   * @param alpha the factor of the product
   * @param a m by m
   * @param b m by n
   * @param beta the factor of the old c
   * @param c m by n
   * @throws IllegalArgumentException if the shapes do not match, a is not in full storage, or the
   *     output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void hemm(
      double alpha, HermitianMatrix<T> a, DeviceMatrix<T> b, double beta, DeviceMatrix<T> c) {
    multiply(queue(this), true, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a b + beta c} for a Hermitian matrix on the left, with complex
   * factors.
   *
   * @param <T> the element type
   * @param alpha the factor of the product, which must be real for a real type
   * @param a m by m
   * @param b m by n
   * @param beta the factor of the old c, which must be real for a real type
   * @param c m by n
   * @throws IllegalArgumentException if the shapes do not match, a is not in full storage, or the
   *     output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void hemm(
      Complex alpha, HermitianMatrix<T> a, DeviceMatrix<T> b, Complex beta, DeviceMatrix<T> c) {
    multiply(queue(this), true, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha b a + beta c} for a Hermitian matrix on the right.
   *
   * @param <T> the element type
   * @param alpha the factor of the product
   * @param b m by n
   * @param a n by n
   * @param beta the factor of the old c
   * @param c m by n
   * @throws IllegalArgumentException if the shapes do not match, a is not in full storage, or the
   *     output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void hemm(
      double alpha, DeviceMatrix<T> b, HermitianMatrix<T> a, double beta, DeviceMatrix<T> c) {
    multiply(queue(this), false, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha b a + beta c} for a Hermitian matrix on the right, with complex
   * factors.
   *
   * @param <T> the element type
   * @param alpha the factor of the product, which must be real for a real type
   * @param b m by n
   * @param a n by n
   * @param beta the factor of the old c, which must be real for a real type
   * @param c m by n
   * @throws IllegalArgumentException if the shapes do not match, a is not in full storage, or the
   *     output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void hemm(
      Complex alpha, DeviceMatrix<T> b, HermitianMatrix<T> a, Complex beta, DeviceMatrix<T> c) {
    multiply(queue(this), false, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code b = alpha a b} for a triangular matrix on the left.
   *
   * @param <T> the element type
   * @param alpha the factor of the product
   * @param a m by m
   * @param b m by n
   * @throws IllegalArgumentException if the shapes do not match, a is not in full storage, or b
   *     overlaps a
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void trmm(
      double alpha, TriangularMatrix<T> a, DeviceMatrix<T> b) {
    Triangles.apply(queue(this), false, true, scalar(alpha), a.view, b.view);
  }

  /**
   * Computes {@code b = alpha a b} for a triangular matrix on the left, with a complex factor.
   *
   * @param <T> the element type
   * @param alpha the factor of the product, which must be real for a real type
   * @param a m by m
   * @param b m by n
   * @throws IllegalArgumentException if the shapes do not match, a is not in full storage, or b
   *     overlaps a
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void trmm(
      Complex alpha, TriangularMatrix<T> a, DeviceMatrix<T> b) {
    Triangles.apply(queue(this), false, true, scalar(alpha), a.view, b.view);
  }

  /**
   * Computes {@code b = alpha b a} for a triangular matrix on the right.
   *
   * @param <T> the element type
   * @param alpha the factor of the product
   * @param b m by n
   * @param a n by n
   * @throws IllegalArgumentException if the shapes do not match, a is not in full storage, or b
   *     overlaps a
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void trmm(
      double alpha, DeviceMatrix<T> b, TriangularMatrix<T> a) {
    Triangles.apply(queue(this), false, false, scalar(alpha), a.view, b.view);
  }

  /**
   * Computes {@code b = alpha b a} for a triangular matrix on the right, with a complex factor.
   *
   * @param <T> the element type
   * @param alpha the factor of the product, which must be real for a real type
   * @param b m by n
   * @param a n by n
   * @throws IllegalArgumentException if the shapes do not match, a is not in full storage, or b
   *     overlaps a
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void trmm(
      Complex alpha, DeviceMatrix<T> b, TriangularMatrix<T> a) {
    Triangles.apply(queue(this), false, false, scalar(alpha), a.view, b.view);
  }
}
