package dev.jetblast;

import static dev.jetblast.Blas.queue;
import static dev.jetblast.Blas.scalar;

import dev.jetblast.internal.operation.Fusion;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.GroupedProducts;
import dev.jetblast.internal.routine.Products;
import java.util.List;

/** The routines of {@link Blas} for groups of products of differing shapes. */
public sealed interface BlasGemm permits Blas {
  /**
   * Computes {@code c = alpha a b + beta c}, for one product or a batch.
   *
   * @param <T> the element type
   * @param alpha the factor of the product
   * @param a m by k
   * @param b k by n
   * @param beta the factor of the old {@code c}
   * @param c m by n; it shares no element with {@code a} or {@code b}
   */
  default <T extends ElementType> void gemm(
      double alpha, MatrixOperand<T> a, MatrixOperand<T> b, double beta, MatrixOperand<T> c) {
    Products.gemm(queue(this), scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a b + beta c} with complex factors. Here a is m by k, b is k by n,
   * and c is m by n.
   */
  default <T extends ElementType> void gemm(
      Complex alpha, MatrixOperand<T> a, MatrixOperand<T> b, Complex beta, MatrixOperand<T> c) {
    Products.gemm(queue(this), scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a b + beta c} with factors for each item, taken from the device. Here
   * a is m by k, b is k by n, and c is m by n.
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
   * Computes {@code alpha a b + beta c}, applies an epilogue, and stores that in c, rounding once.
   * Here a is m by k, b is k by n, and c is m by n.
   *
   * @throws IllegalArgumentException for complex types, or a bias of the wrong length
   */
  default <T extends ElementType> void gemm(
      double alpha,
      MatrixOperand<T> a,
      MatrixOperand<T> b,
      double beta,
      MatrixOperand<T> c,
      Epilogue<T> epilogue) {
    Products.gemm(queue(this), product(alpha, a, b, beta, c, epilogue.fusion, F32Mode.STANDARD));
  }

  /**
   * Computes {@code c = alpha a b + beta c} on tensor cores, as far as the mode allows. Here a is m
   * by k, b is k by n, and c is m by n.
   */
  default void gemm(
      double alpha,
      MatrixOperand<F32> a,
      MatrixOperand<F32> b,
      double beta,
      MatrixOperand<F32> c,
      F32Mode mode) {
    Products.gemm(queue(this), product(alpha, a, b, beta, c, Fusion.NONE, mode));
  }

  /**
   * Computes {@code alpha a b + beta c} in a mode, applies an epilogue, and stores that in c. Here
   * a is m by k, b is k by n, and c is m by n.
   */
  default void gemm(
      double alpha,
      MatrixOperand<F32> a,
      MatrixOperand<F32> b,
      double beta,
      MatrixOperand<F32> c,
      Epilogue<F32> epilogue,
      F32Mode mode) {
    Products.gemm(queue(this), product(alpha, a, b, beta, c, epilogue.fusion, mode));
  }

  /**
   * Computes {@code c = alpha a b + beta c} from 16-bit inputs, keeping the sums in F32. Here a is
   * m by k, b is k by n, and c is m by n.
   *
   * @throws IllegalArgumentException unless a and b are F16 or BF16
   */
  default <T extends ElementType> void gemmMixed(
      double alpha, MatrixOperand<T> a, MatrixOperand<T> b, double beta, MatrixOperand<F32> c) {
    Products.gemmMixed(queue(this), product(alpha, a, b, beta, c, Fusion.NONE, F32Mode.STANDARD));
  }

  /**
   * Computes {@code alpha a b + beta c} from 16-bit inputs, applies an epilogue, and stores that in
   * c. Here a is m by k, b is k by n, and c is m by n.
   */
  default <T extends ElementType> void gemmMixed(
      double alpha,
      MatrixOperand<T> a,
      MatrixOperand<T> b,
      double beta,
      MatrixOperand<F32> c,
      Epilogue<F32> epilogue) {
    Products.gemmMixed(
        queue(this), product(alpha, a, b, beta, c, epilogue.fusion, F32Mode.STANDARD));
  }

  private Gemm product(
      double alpha,
      MatrixOperand<?> a,
      MatrixOperand<?> b,
      double beta,
      MatrixOperand<?> c,
      Fusion fusion,
      F32Mode mode) {
    return new Gemm(
        scalar(alpha), a.view, b.view, scalar(beta), c.view, fusion, mode.multiplication);
  }

  /**
   * Checks and plans the products {@code c[i] = alpha a[i] b[i] + beta c[i]}, without computing
   * them or waiting. Each matrix has its own sizes, offset, layout and leading dimension, and any
   * size may be zero. The matrices of one list lie in one buffer; the lists may share it.
   *
   * @param <T> the element type
   * @param a for each item, m by k
   * @param b for each item, k by n
   * @param c for each item, m by n; it shares no element with any other matrix of the group
   * @return the group, for {@link #gemm(double, GemmGroup, double)}
   * @throws IllegalArgumentException if one of these rules is broken, naming the item
   */
  default <T extends ElementType> GemmGroup<T> group(
      List<DeviceMatrix<T>> a, List<DeviceMatrix<T>> b, List<DeviceMatrix<T>> c) {
    return new GemmGroup<>(GroupedProducts.plan(queue(this), views(a), views(b), views(c)));
  }

  private static <T extends ElementType> List<View> views(List<DeviceMatrix<T>> matrices) {
    return matrices.stream().map(matrix -> matrix.view).toList();
  }

  /**
   * Computes {@code c = alpha a b + beta c} for each item of a group, in one launch.
   *
   * @param <T> the element type
   * @param alpha the factor of each product
   * @param products the group
   * @param beta the factor of each old {@code c}
   */
  default <T extends ElementType> void gemm(double alpha, GemmGroup<T> products, double beta) {
    GroupedProducts.multiply(queue(this), scalar(alpha), products.table, scalar(beta));
  }

  /** Computes the products of a group with complex factors. */
  default <T extends ElementType> void gemm(Complex alpha, GemmGroup<T> products, Complex beta) {
    GroupedProducts.multiply(queue(this), scalar(alpha), products.table, scalar(beta));
  }

  /** Computes the products of a group with factors for each item, taken from the device. */
  default <T extends ElementType> void gemm(
      DeviceVector<T> alphas, GemmGroup<T> products, DeviceVector<T> betas) {
    GroupedProducts.multiply(queue(this), scalar(alphas), products.table, scalar(betas));
  }
}
