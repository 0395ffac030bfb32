package dev.jetblast;

import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Fusion;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.routine.MirroredProducts;
import dev.jetblast.internal.routine.Products;
import dev.jetblast.internal.routine.Triangles;

/** The routines of {@link Blas} that multiply matrices. */
abstract class BlasLevel3 extends BlasLevel2 {
  BlasLevel3(Device device, Executor executor, Runnable afterClose) {
    super(device, executor, afterClose);
  }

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
  public <T extends ElementType> void gemm(
      double alpha, MatrixOperand<T> a, MatrixOperand<T> b, double beta, MatrixOperand<T> c) {
    Products.gemm(executor, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a b + beta c} with complex factors. Here a is m by k, b is k by n,
   * and c is m by n.
   */
  public <T extends ElementType> void gemm(
      Complex alpha, MatrixOperand<T> a, MatrixOperand<T> b, Complex beta, MatrixOperand<T> c) {
    Products.gemm(executor, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a b + beta c} with factors for each item, taken from the device. Here
   * a is m by k, b is k by n, and c is m by n.
   */
  public <T extends ElementType> void gemm(
      DeviceVector<T> alphas,
      MatrixOperand<T> a,
      MatrixOperand<T> b,
      DeviceVector<T> betas,
      MatrixOperand<T> c) {
    Products.gemm(executor, scalar(alphas), a.view, b.view, scalar(betas), c.view);
  }

  /**
   * Computes {@code alpha a b + beta c}, applies an epilogue, and stores that in c, rounding once.
   * Here a is m by k, b is k by n, and c is m by n.
   *
   * @throws IllegalArgumentException for complex types, or a bias of the wrong length
   */
  public <T extends ElementType> void gemm(
      double alpha,
      MatrixOperand<T> a,
      MatrixOperand<T> b,
      double beta,
      MatrixOperand<T> c,
      Epilogue<T> epilogue) {
    Products.gemm(executor, product(alpha, a, b, beta, c, epilogue.fusion, F32Mode.STANDARD));
  }

  /**
   * Computes {@code c = alpha a b + beta c} on tensor cores, as far as the mode allows. Here a is m
   * by k, b is k by n, and c is m by n.
   */
  public void gemm(
      double alpha,
      MatrixOperand<F32> a,
      MatrixOperand<F32> b,
      double beta,
      MatrixOperand<F32> c,
      F32Mode mode) {
    Products.gemm(executor, product(alpha, a, b, beta, c, Fusion.NONE, mode));
  }

  /**
   * Computes {@code alpha a b + beta c} in a mode, applies an epilogue, and stores that in c. Here
   * a is m by k, b is k by n, and c is m by n.
   */
  public void gemm(
      double alpha,
      MatrixOperand<F32> a,
      MatrixOperand<F32> b,
      double beta,
      MatrixOperand<F32> c,
      Epilogue<F32> epilogue,
      F32Mode mode) {
    Products.gemm(executor, product(alpha, a, b, beta, c, epilogue.fusion, mode));
  }

  /**
   * Computes {@code c = alpha a b + beta c} from 16-bit inputs, keeping the sums in F32. Here a is
   * m by k, b is k by n, and c is m by n.
   *
   * @throws IllegalArgumentException unless a and b are F16 or BF16
   */
  public <T extends ElementType> void gemmMixed(
      double alpha, MatrixOperand<T> a, MatrixOperand<T> b, double beta, MatrixOperand<F32> c) {
    Products.gemmMixed(executor, product(alpha, a, b, beta, c, Fusion.NONE, F32Mode.STANDARD));
  }

  /**
   * Computes {@code alpha a b + beta c} from 16-bit inputs, applies an epilogue, and stores that in
   * c. Here a is m by k, b is k by n, and c is m by n.
   */
  public <T extends ElementType> void gemmMixed(
      double alpha,
      MatrixOperand<T> a,
      MatrixOperand<T> b,
      double beta,
      MatrixOperand<F32> c,
      Epilogue<F32> epilogue) {
    Products.gemmMixed(executor, product(alpha, a, b, beta, c, epilogue.fusion, F32Mode.STANDARD));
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

  /** Computes one triangle of {@code c = alpha a b + beta c}, where a is n by k and b is k by n. */
  public <T extends ElementType> void gemmt(
      double alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, double beta, TriangularMatrix<T> c) {
    Products.gemmt(executor, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes one triangle of {@code c = alpha a b + beta c}, with complex factors. Here a is n by
   * k, b is k by n, and c is n by n.
   */
  public <T extends ElementType> void gemmt(
      Complex alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, Complex beta, TriangularMatrix<T> c) {
    Products.gemmt(executor, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a b + beta c}, where a is symmetric and in full storage. Here b and c
   * are m by n, and a is m by m.
   */
  public <T extends ElementType> void symm(
      double alpha, SymmetricMatrix<T> a, DeviceMatrix<T> b, double beta, DeviceMatrix<T> c) {
    MirroredProducts.multiply(executor, true, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a b + beta c}, with complex factors. Here b and c are m by n, and a
   * is m by m.
   */
  public <T extends ElementType> void symm(
      Complex alpha, SymmetricMatrix<T> a, DeviceMatrix<T> b, Complex beta, DeviceMatrix<T> c) {
    MirroredProducts.multiply(executor, true, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha b a + beta c}, where a is symmetric and in full storage. Here b and c
   * are m by n, and a is n by n.
   */
  public <T extends ElementType> void symm(
      double alpha, DeviceMatrix<T> b, SymmetricMatrix<T> a, double beta, DeviceMatrix<T> c) {
    MirroredProducts.multiply(executor, false, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha b a + beta c}, with complex factors. Here b and c are m by n, and a
   * is n by n.
   */
  public <T extends ElementType> void symm(
      Complex alpha, DeviceMatrix<T> b, SymmetricMatrix<T> a, Complex beta, DeviceMatrix<T> c) {
    MirroredProducts.multiply(executor, false, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a b + beta c}, where a is Hermitian and in full storage. Here b and c
   * are m by n, and a is m by m.
   */
  public <T extends ElementType> void hemm(
      double alpha, HermitianMatrix<T> a, DeviceMatrix<T> b, double beta, DeviceMatrix<T> c) {
    MirroredProducts.multiply(executor, true, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a b + beta c}, with complex factors. Here b and c are m by n, and a
   * is m by m.
   */
  public <T extends ElementType> void hemm(
      Complex alpha, HermitianMatrix<T> a, DeviceMatrix<T> b, Complex beta, DeviceMatrix<T> c) {
    MirroredProducts.multiply(executor, true, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha b a + beta c}, where a is Hermitian and in full storage. Here b and c
   * are m by n, and a is n by n.
   */
  public <T extends ElementType> void hemm(
      double alpha, DeviceMatrix<T> b, HermitianMatrix<T> a, double beta, DeviceMatrix<T> c) {
    MirroredProducts.multiply(executor, false, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha b a + beta c}, with complex factors. Here b and c are m by n, and a
   * is n by n.
   */
  public <T extends ElementType> void hemm(
      Complex alpha, DeviceMatrix<T> b, HermitianMatrix<T> a, Complex beta, DeviceMatrix<T> c) {
    MirroredProducts.multiply(executor, false, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /** Computes {@code c = alpha a transpose(a) + beta c}, where a is n by k. */
  public <T extends ElementType> void syrk(
      double alpha, DeviceMatrix<T> a, double beta, SymmetricMatrix<T> c) {
    MirroredProducts.rankK(executor, scalar(alpha), a.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a transpose(a) + beta c}, with complex factors. Here a is n by k, and
   * c is n by n.
   */
  public <T extends ElementType> void syrk(
      Complex alpha, DeviceMatrix<T> a, Complex beta, SymmetricMatrix<T> c) {
    MirroredProducts.rankK(executor, scalar(alpha), a.view, scalar(beta), c.view);
  }

  /** Computes {@code c = alpha a adjoint(a) + beta c}, where a is n by k. */
  public <T extends ElementType> void herk(
      double alpha, DeviceMatrix<T> a, double beta, HermitianMatrix<T> c) {
    MirroredProducts.rankK(executor, scalar(alpha), a.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a transpose(b) + alpha b transpose(a) + beta c}, where a and b are n
   * by k.
   */
  public <T extends ElementType> void syr2k(
      double alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, double beta, SymmetricMatrix<T> c) {
    MirroredProducts.rankTwoK(executor, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a transpose(b) + alpha b transpose(a) + beta c}, with complex
   * factors. Here a and b are n by k, and c is n by n.
   */
  public <T extends ElementType> void syr2k(
      Complex alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, Complex beta, SymmetricMatrix<T> c) {
    MirroredProducts.rankTwoK(executor, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a adjoint(b) + conj(alpha) b adjoint(a) + beta c}, where a and b are
   * n by k.
   */
  public <T extends ElementType> void her2k(
      double alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, double beta, HermitianMatrix<T> c) {
    MirroredProducts.rankTwoK(executor, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code c = alpha a adjoint(b) + conj(alpha) b adjoint(a) + beta c}, with a complex
   * factor. Here a and b are n by k, and c is n by n.
   */
  public <T extends ElementType> void her2k(
      Complex alpha, DeviceMatrix<T> a, DeviceMatrix<T> b, double beta, HermitianMatrix<T> c) {
    MirroredProducts.rankTwoK(executor, scalar(alpha), a.view, b.view, scalar(beta), c.view);
  }

  /**
   * Computes {@code b = alpha a b}, for a triangle in full storage. Here b is m by n, and a is m by
   * m.
   */
  public <T extends ElementType> void trmm(double alpha, TriangularMatrix<T> a, DeviceMatrix<T> b) {
    Triangles.apply(executor, false, true, scalar(alpha), a.view, b.view);
  }

  /** Computes {@code b = alpha a b}, with a complex factor. Here b is m by n, and a is m by m. */
  public <T extends ElementType> void trmm(
      Complex alpha, TriangularMatrix<T> a, DeviceMatrix<T> b) {
    Triangles.apply(executor, false, true, scalar(alpha), a.view, b.view);
  }

  /**
   * Computes {@code b = alpha b a}, for a triangle in full storage. Here b is m by n, and a is n by
   * n.
   */
  public <T extends ElementType> void trmm(double alpha, DeviceMatrix<T> b, TriangularMatrix<T> a) {
    Triangles.apply(executor, false, false, scalar(alpha), a.view, b.view);
  }

  /** Computes {@code b = alpha b a}, with a complex factor. Here b is m by n, and a is n by n. */
  public <T extends ElementType> void trmm(
      Complex alpha, DeviceMatrix<T> b, TriangularMatrix<T> a) {
    Triangles.apply(executor, false, false, scalar(alpha), a.view, b.view);
  }
}
