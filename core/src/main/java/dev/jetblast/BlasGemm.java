package dev.jetblast;

import static dev.jetblast.Blas.queue;
import static dev.jetblast.Blas.scalar;

import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.GemmEpilogue;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.GroupedProducts;
import dev.jetblast.internal.routine.Products;
import java.util.List;

/**
 * General matrix products: single, batched, grouped, and with an {@link Epilogue}. To transpose an
 * operand, pass its {@link MatrixOperand#transposed} view. All keep the contract of {@link Blas}.
 *
 * {@snippet :
 * DeviceMatrix<F32> a = blas.upload(new float[] {1, 2, 3, 4, 5, 6}).asRowMajor(2, 3);
 * DeviceMatrix<F32> c = blas.allocate(F32, 4).asRowMajor(2, 2);
 * blas.gemm(1, a, a.transposed(), 0, c);
 * assert Arrays.equals(c.toFloatArray(), new float[] {14, 32, 32, 77});
 * }
 */
public sealed interface BlasGemm permits Blas {
  /**
   * Computes {@code c = alpha a b + beta c}, for one product or a batch.
   *
   * @param <T> the element type
   * @param alpha the factor of the product
   * @param a m by k
   * @param b k by n
   * @param beta the factor of the old c
   * @param c m by n
   * @throws IllegalArgumentException if the shapes do not match, or the output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gemm(
      double alpha, MatrixOperand<T> a, MatrixOperand<T> b, double beta, MatrixOperand<T> c) {
    Products.gemm(queue(this), scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a b + beta c}, with complex factors.
   *
   * @param <T> the element type
   * @param alpha the factor of the product, which must be real for a real type
   * @param a m by k
   * @param b k by n
   * @param beta the factor of the old c, which must be real for a real type
   * @param c m by n
   * @throws IllegalArgumentException if the shapes do not match, or the output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gemm(
      Complex alpha, MatrixOperand<T> a, MatrixOperand<T> b, Complex beta, MatrixOperand<T> c) {
    Products.gemm(queue(this), scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a b + beta c}, with factors for each item.
   *
   * @param <T> the element type
   * @param alphas for each item, the factor of the product
   * @param a m by k
   * @param b k by n
   * @param betas for each item, the factor of the old c
   * @param c m by n
   * @throws IllegalArgumentException if the shapes do not match, or the output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gemm(
      DeviceVector<T> alphas,
      MatrixOperand<T> a,
      MatrixOperand<T> b,
      DeviceVector<T> betas,
      MatrixOperand<T> c) {
    Products.gemm(queue(this), scalar(alphas), a.view, b.view, scalar(betas), c.view);
  }

  /**
   * Computes {@code c = epilogue(alpha a b + beta c)}, for one product or a batch.
   *
   * @param <T> a real element type
   * @param alpha the factor of the product
   * @param a m by k
   * @param b k by n
   * @param beta the factor of the old c
   * @param c m by n
   * @param epilogue what is applied to each element before the result is rounded
   * @throws IllegalArgumentException if the matrices and the epilogue's operands do not fit
   *     together, the type is complex, or the output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gemm(
      double alpha,
      MatrixOperand<T> a,
      MatrixOperand<T> b,
      double beta,
      MatrixOperand<T> c,
      Epilogue<T> epilogue) {
    Products.gemm(queue(this), product(alpha, a, b, beta, c, F32Mode.STANDARD), epilogue.given);
  }

  /**
   * Computes {@code c = alpha a b + beta c} in F32, on tensor cores if the mode allows.
   *
   * @param alpha the factor of the product
   * @param a m by k
   * @param b k by n
   * @param beta the factor of the old c
   * @param c m by n
   * @param mode how precisely the inputs are multiplied
   * @throws IllegalArgumentException if the shapes do not match, or the output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void gemm(
      double alpha,
      MatrixOperand<F32> a,
      MatrixOperand<F32> b,
      double beta,
      MatrixOperand<F32> c,
      F32Mode mode) {
    Products.gemm(queue(this), product(alpha, a, b, beta, c, mode), null);
  }

  /**
   * Computes {@code c = epilogue(alpha a b + beta c)} in F32, on tensor cores if the mode allows.
   *
   * @param alpha the factor of the product
   * @param a m by k
   * @param b k by n
   * @param beta the factor of the old c
   * @param c m by n
   * @param epilogue what is applied to each element before the result is rounded
   * @param mode how precisely the inputs are multiplied
   * @throws IllegalArgumentException if the matrices and the epilogue's operands do not fit
   *     together, or the output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default void gemm(
      double alpha,
      MatrixOperand<F32> a,
      MatrixOperand<F32> b,
      double beta,
      MatrixOperand<F32> c,
      Epilogue<F32> epilogue,
      F32Mode mode) {
    Products.gemm(queue(this), product(alpha, a, b, beta, c, mode), epilogue.given);
  }

  /**
   * Computes {@code c = alpha a b + beta c} from 16-bit inputs into F32, for one product or a
   * batch.
   *
   * @param <T> F16 or BF16
   * @param alpha the factor of the product
   * @param a m by k
   * @param b k by n
   * @param beta the factor of the old c
   * @param c m by n
   * @throws IllegalArgumentException if the inputs are not F16 or BF16, the shapes do not match, or
   *     the output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gemmMixed(
      double alpha, MatrixOperand<T> a, MatrixOperand<T> b, double beta, MatrixOperand<F32> c) {
    Products.gemmMixed(queue(this), product(alpha, a, b, beta, c, F32Mode.STANDARD), null);
  }

  /**
   * Computes {@code c = epilogue(alpha a b + beta c)} from 16-bit inputs into F32, for one product
   * or a batch.
   *
   * @param <T> F16 or BF16
   * @param alpha the factor of the product
   * @param a m by k
   * @param b k by n
   * @param beta the factor of the old c
   * @param c m by n
   * @param epilogue what is applied to each element before the result is rounded
   * @throws IllegalArgumentException if the matrices and the epilogue's operands do not fit
   *     together, the inputs are not F16 or BF16, or the output overlaps an input
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gemmMixed(
      double alpha,
      MatrixOperand<T> a,
      MatrixOperand<T> b,
      double beta,
      MatrixOperand<F32> c,
      Epilogue<F32> epilogue) {
    Products.gemmMixed(
        queue(this), product(alpha, a, b, beta, c, F32Mode.STANDARD), epilogue.given);
  }

  private Gemm product(
      double alpha,
      MatrixOperand<?> a,
      MatrixOperand<?> b,
      double beta,
      MatrixOperand<?> c,
      F32Mode mode) {
    return new Gemm(
        scalar(alpha),
        a.view,
        b.view,
        scalar(beta),
        c.view,
        GemmEpilogue.NONE,
        mode.multiplication);
  }

  /**
   * Checks and plans products of differing shapes, for {@link #gemm(double, GemmGroup, double)} to
   * compute any number of times. Each matrix has its own sizes, offset, layout and leading
   * dimension, and any size may be zero. The matrices of one list lie in one buffer; the lists may
   * share it.
   *
   * @param <T> the element type
   * @param a for each product, m by k
   * @param b for each product, k by n
   * @param c for each product, m by n; it shares no element with any other matrix of the group
   * @return the group
   * @throws IllegalArgumentException if one of these rules is broken; the message names the product
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> GemmGroup<T> group(
      List<DeviceMatrix<T>> a, List<DeviceMatrix<T>> b, List<DeviceMatrix<T>> c) {
    return new GemmGroup<>(GroupedProducts.plan(queue(this), views(a), views(b), views(c)));
  }

  private static <T extends ElementType> List<View> views(List<DeviceMatrix<T>> matrices) {
    return matrices.stream().map(matrix -> matrix.view).toList();
  }

  /**
   * Computes {@code c = alpha a b + beta c} for each product of a group.
   *
   * @param <T> the element type
   * @param alpha the factor of the product
   * @param products the matrices, from {@link #group}
   * @param beta the factor of the old c
   * @throws IllegalArgumentException if the group is of another device, or the factors do not suit
   *     its type and count
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gemm(double alpha, GemmGroup<T> products, double beta) {
    GroupedProducts.multiply(queue(this), scalar(alpha), products.table, scalar(beta));
  }

  /**
   * Computes {@code c = alpha a b + beta c} for each product of a group, with complex factors.
   *
   * @param <T> the element type
   * @param alpha the factor of the product, which must be real for a real type
   * @param products the matrices, from {@link #group}
   * @param beta the factor of the old c, which must be real for a real type
   * @throws IllegalArgumentException if the group is of another device, or the factors do not suit
   *     its type and count
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gemm(Complex alpha, GemmGroup<T> products, Complex beta) {
    GroupedProducts.multiply(queue(this), scalar(alpha), products.table, scalar(beta));
  }

  /**
   * Computes {@code c = alpha a b + beta c} for each product of a group, with factors for each
   * item.
   *
   * @param <T> the element type
   * @param alphas for each item, the factor of the product
   * @param products the matrices, from {@link #group}
   * @param betas for each item, the factor of the old c
   * @throws IllegalArgumentException if the group is of another device, or the factors do not suit
   *     its type and count
   * @throws IllegalStateException if this queue or an operand is closed
   * @throws DriverException if the device fails or runs out of memory
   */
  default <T extends ElementType> void gemm(
      DeviceVector<T> alphas, GemmGroup<T> products, DeviceVector<T> betas) {
    GroupedProducts.multiply(queue(this), scalar(alphas), products.table, scalar(betas));
  }
}
