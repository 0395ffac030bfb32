package dev.jetblast;

import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.GroupedProducts;
import java.util.List;

/** The routines of {@link Blas} for groups of products of differing shapes. */
abstract class BlasGroups extends BlasSolvers {
  BlasGroups(Device device, Executor executor, Runnable afterClose) {
    super(device, executor, afterClose);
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
  public <T extends ElementType> GemmGroup<T> group(
      List<DeviceMatrix<T>> a, List<DeviceMatrix<T>> b, List<DeviceMatrix<T>> c) {
    return new GemmGroup<>(GroupedProducts.plan(executor, views(a), views(b), views(c)));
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
  public <T extends ElementType> void gemm(double alpha, GemmGroup<T> products, double beta) {
    GroupedProducts.multiply(executor, scalar(alpha), products.table, scalar(beta));
  }

  /** Computes the products of a group with complex factors. */
  public <T extends ElementType> void gemm(Complex alpha, GemmGroup<T> products, Complex beta) {
    GroupedProducts.multiply(executor, scalar(alpha), products.table, scalar(beta));
  }

  /** Computes the products of a group with factors for each item, taken from the device. */
  public <T extends ElementType> void gemm(
      DeviceVector<T> alphas, GemmGroup<T> products, DeviceVector<T> betas) {
    GroupedProducts.multiply(executor, scalar(alphas), products.table, scalar(betas));
  }
}
