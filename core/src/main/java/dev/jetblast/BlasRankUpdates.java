package dev.jetblast;

import static dev.jetblast.Blas.queue;
import static dev.jetblast.Blas.scalar;
import static dev.jetblast.internal.routine.MatrixVectorRoutines.update;

import dev.jetblast.internal.routine.MirroredProducts;

/**
 * The updates of rank 1 and 2 of BLAS level 2, and those of rank k and 2k of level 3. For a real
 * type, a Hermitian routine is the symmetric one. All keep the contract of {@link Blas}.
 *
 * {@snippet :
 * DeviceMatrix<F32> a = blas.upload(new float[] {1, 2}).asRowMajor(2, 1);
 * DeviceMatrix<F32> gram = blas.allocate(F32, 4).asRowMajor(2, 2);
 * blas.syrk(1, a, 0, gram.symmetric(LOWER));
 * assert Arrays.equals(gram.toFloatArray(), new float[] {1, 0, 2, 4});
 * }
 */
public sealed interface BlasRankUpdates permits Blas {
  /**
   * Computes {@code a = alpha x transpose(y) + a}.
   *
   * @param <T> the element type
   * @param alpha the factor of the outer product
   * @param x m elements
   * @param y n elements
   * @param a m by n
   * @throws IllegalArgumentException if the shapes do not match, an increment is 0, or the output
   *     overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void ger(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    update(queue(this), "ger", scalar(alpha), x.view, y.view, false, a.view);
  }

  /**
   * Computes {@code a = alpha x transpose(y) + a}.
   *
   * @param <T> the element type
   * @param alpha the factor of the outer product, which must be real for a real type
   * @param x m elements
   * @param y n elements
   * @param a m by n
   * @throws IllegalArgumentException if the shapes do not match, an increment is 0, or the output
   *     overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void geru(
      Complex alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    update(queue(this), "geru", scalar(alpha), x.view, y.view, false, a.view);
  }

  /**
   * Computes {@code a = alpha x adjoint(y) + a}.
   *
   * @param <T> the element type
   * @param alpha the factor of the outer product, which must be real for a real type
   * @param x m elements
   * @param y n elements
   * @param a m by n
   * @throws IllegalArgumentException if the shapes do not match, an increment is 0, or the output
   *     overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gerc(
      Complex alpha, DeviceVector<T> x, DeviceVector<T> y, DeviceMatrix<T> a) {
    update(queue(this), "gerc", scalar(alpha), x.view, y.view.conjugated(), false, a.view);
  }

  /**
   * Computes {@code a = alpha x transpose(x) + a}. In packed storage this is {@code spr}.
   *
   * @param <T> the element type
   * @param alpha the factor of the outer product
   * @param x n elements
   * @param a n by n, in full or packed storage
   * @throws IllegalArgumentException if the shapes do not match, an increment is 0, or a is a band
   *     or overlaps a vector
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void syr(double alpha, DeviceVector<T> x, SymmetricMatrix<T> a) {
    update(queue(this), "syr", scalar(alpha), x.view, x.view, false, a.view);
  }

  /**
   * Computes {@code a = alpha x transpose(x) + a}, with a complex factor. In packed storage this is
   * {@code spr}.
   *
   * @param <T> the element type
   * @param alpha the factor of the outer product, which must be real for a real type
   * @param x n elements
   * @param a n by n, in full or packed storage
   * @throws IllegalArgumentException if the shapes do not match, an increment is 0, or a is a band
   *     or overlaps a vector
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void syr(Complex alpha, DeviceVector<T> x, SymmetricMatrix<T> a) {
    update(queue(this), "syr", scalar(alpha), x.view, x.view, false, a.view);
  }

  /**
   * Computes {@code a = alpha x adjoint(x) + a}. In packed storage this is {@code hpr}.
   *
   * @param <T> the element type
   * @param alpha the factor of the outer product
   * @param x n elements
   * @param a n by n, in full or packed storage
   * @throws IllegalArgumentException if the shapes do not match, an increment is 0, or a is a band
   *     or overlaps a vector
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void her(double alpha, DeviceVector<T> x, HermitianMatrix<T> a) {
    update(queue(this), "her", scalar(alpha), x.view, x.view.conjugated(), false, a.view);
  }

  /**
   * Computes {@code a = alpha x transpose(y) + alpha y transpose(x) + a}. In packed storage this is
   * {@code spr2}.
   *
   * @param <T> the element type
   * @param alpha the factor of the outer products
   * @param x n elements
   * @param y n elements
   * @param a n by n, in full or packed storage
   * @throws IllegalArgumentException if the shapes do not match, an increment is 0, or a is a band
   *     or overlaps a vector
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void syr2(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, SymmetricMatrix<T> a) {
    update(queue(this), "syr2", scalar(alpha), x.view, y.view, true, a.view);
  }

  /**
   * Computes {@code a = alpha x transpose(y) + alpha y transpose(x) + a}, with a complex factor. In
   * packed storage this is {@code spr2}.
   *
   * @param <T> the element type
   * @param alpha the factor of the outer products, which must be real for a real type
   * @param x n elements
   * @param y n elements
   * @param a n by n, in full or packed storage
   * @throws IllegalArgumentException if the shapes do not match, an increment is 0, or a is a band
   *     or overlaps a vector
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void syr2(
      Complex alpha, DeviceVector<T> x, DeviceVector<T> y, SymmetricMatrix<T> a) {
    update(queue(this), "syr2", scalar(alpha), x.view, y.view, true, a.view);
  }

  /**
   * Computes {@code a = alpha x adjoint(y) + conj(alpha) y adjoint(x) + a}. In packed storage this
   * is {@code hpr2}.
   *
   * @param <T> the element type
   * @param alpha the factor of the outer products
   * @param x n elements
   * @param y n elements
   * @param a n by n, in full or packed storage
   * @throws IllegalArgumentException if the shapes do not match, an increment is 0, or a is a band
   *     or overlaps a vector
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void her2(
      double alpha, DeviceVector<T> x, DeviceVector<T> y, HermitianMatrix<T> a) {
    update(queue(this), "her2", scalar(alpha), x.view, y.view.conjugated(), true, a.view);
  }

  /**
   * Computes {@code a = alpha x adjoint(y) + conj(alpha) y adjoint(x) + a}, with a complex factor.
   * In packed storage this is {@code hpr2}.
   *
   * @param <T> the element type
   * @param alpha the factor of the outer products, which must be real for a real type
   * @param x n elements
   * @param y n elements
   * @param a n by n, in full or packed storage
   * @throws IllegalArgumentException if the shapes do not match, an increment is 0, or a is a band
   *     or overlaps a vector
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void her2(
      Complex alpha, DeviceVector<T> x, DeviceVector<T> y, HermitianMatrix<T> a) {
    update(queue(this), "her2", scalar(alpha), x.view, y.view.conjugated(), true, a.view);
  }

  /**
   * Computes {@code c = alpha a transpose(a) + beta c}.
   *
   * @param <T> the element type
   * @param alpha the factor of the product
   * @param a n by k
   * @param beta the factor of the old c
   * @param c n by n; only its stored triangle is read and written
   * @throws IllegalArgumentException if the shapes do not match, c is not in full storage, or the
   *     output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void syrk(
      double alpha, DeviceMatrix<T> a, double beta, SymmetricMatrix<T> c) {
    MirroredProducts.rankK(queue(this), scalar(alpha), a.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a transpose(a) + beta c}, with complex factors.
   *
   * @param <T> the element type
   * @param alpha the factor of the product, which must be real for a real type
   * @param a n by k
   * @param beta the factor of the old c, which must be real for a real type
   * @param c n by n; only its stored triangle is read and written
   * @throws IllegalArgumentException if the shapes do not match, c is not in full storage, or the
   *     output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void syrk(
      Complex alpha, DeviceMatrix<T> a, Complex beta, SymmetricMatrix<T> c) {
    MirroredProducts.rankK(queue(this), scalar(alpha), a.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a adjoint(a) + beta c}.
   *
   * @param <T> the element type
   * @param alpha the factor of the product
   * @param a n by k
   * @param beta the factor of the old c
   * @param c n by n; only its stored triangle is read and written
   * @throws IllegalArgumentException if the shapes do not match, c is not in full storage, or the
   *     output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void herk(
      double alpha, DeviceMatrix<T> a, double beta, HermitianMatrix<T> c) {
    MirroredProducts.rankK(queue(this), scalar(alpha), a.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a transpose(b) + alpha b transpose(a) + beta c}.
   *
   * @param <T> the element type
   * @param alpha the factor of the products
   * @param a n by k
   * @param b n by k
   * @param beta the factor of the old c
   * @param c n by n; only its stored triangle is read and written
   * @throws IllegalArgumentException if the shapes do not match, c is not in full storage, or the
   *     output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void syr2k(
      double alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, double beta, SymmetricMatrix<T> c) {
    MirroredProducts.rankTwoK(queue(this), scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a transpose(b) + alpha b transpose(a) + beta c}, with complex
   * factors.
   *
   * @param <T> the element type
   * @param alpha the factor of the products, which must be real for a real type
   * @param a n by k
   * @param b n by k
   * @param beta the factor of the old c, which must be real for a real type
   * @param c n by n; only its stored triangle is read and written
   * @throws IllegalArgumentException if the shapes do not match, c is not in full storage, or the
   *     output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void syr2k(
      Complex alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, Complex beta, SymmetricMatrix<T> c) {
    MirroredProducts.rankTwoK(queue(this), scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a adjoint(b) + conj(alpha) b adjoint(a) + beta c}.
   *
   * @param <T> the element type
   * @param alpha the factor of the products
   * @param a n by k
   * @param b n by k
   * @param beta the factor of the old c
   * @param c n by n; only its stored triangle is read and written
   * @throws IllegalArgumentException if the shapes do not match, c is not in full storage, or the
   *     output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void her2k(
      double alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, double beta, HermitianMatrix<T> c) {
    MirroredProducts.rankTwoK(queue(this), scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a adjoint(b) + conj(alpha) b adjoint(a) + beta c}, with a complex
   * factor.
   *
   * @param <T> the element type
   * @param alpha the factor of the products, which must be real for a real type
   * @param a n by k
   * @param b n by k
   * @param beta the factor of the old c
   * @param c n by n; only its stored triangle is read and written
   * @throws IllegalArgumentException if the shapes do not match, c is not in full storage, or the
   *     output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void her2k(
      Complex alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, double beta, HermitianMatrix<T> c) {
    MirroredProducts.rankTwoK(queue(this), scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }
}
