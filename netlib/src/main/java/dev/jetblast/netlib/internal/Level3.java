package dev.jetblast.netlib.internal;

import dev.jetblast.internal.standin.Cost;
import dev.jetblast.netlib.internal.ArrayCalls.OnThree;
import dev.jetblast.netlib.internal.ArrayCalls.OnTwo;
import org.jspecify.annotations.Nullable;

/** The routines on matrices. */
final class Level3 {
  private Level3() {}

  static void gemm(Arguments call) {
    boolean aTransposed = call.isTransposed();
    boolean bTransposed = call.isTransposed();
    int m = call.size();
    int n = call.size();
    int k = call.size();
    double alpha = call.factor();
    Operand a = call.matrix(m, k, aTransposed);
    Operand b = call.matrix(k, n, bTransposed);
    double beta = call.factor();
    Operand c = call.matrix(m, n);
    OnThree product =
        (blas, left, right, out) -> {
          var first = left.asMatrix(blas, aTransposed);
          blas.gemm(alpha, first, right.asMatrix(blas, bTransposed), beta, out.asMatrix(blas));
        };
    if (changes(c, alpha, k, beta)) {
      ArrayCalls.run(cost(call, alpha, 2.0 * m * n * k), beta != 0, a, b, c, product);
    }
  }

  static void symm(Arguments call) {
    boolean onLeft = call.isOnLeft();
    boolean lower = call.isLower();
    int m = call.size();
    int n = call.size();
    int size = onLeft ? m : n;
    double alpha = call.factor();
    Operand a = call.triangle(size, 0, lower);
    Operand b = call.matrix(m, n);
    double beta = call.factor();
    Operand c = call.matrix(m, n);
    OnThree product =
        (blas, square, in, out) -> {
          var symmetric = square.asSymmetric(blas, lower, size);
          if (onLeft) {
            blas.symm(alpha, symmetric, in.asMatrix(blas), beta, out.asMatrix(blas));
          } else {
            blas.symm(alpha, in.asMatrix(blas), symmetric, beta, out.asMatrix(blas));
          }
        };
    if (changes(c, alpha, size, beta)) {
      ArrayCalls.run(cost(call, alpha, 2.0 * m * n * size), beta != 0, a, b, c, product);
    }
  }

  /** {@code syrk}, or with a second matrix {@code syr2k}. */
  static void rankK(Arguments call, boolean second) {
    boolean lower = call.isLower();
    boolean transposed = call.isTransposed();
    int n = call.size();
    int k = call.size();
    double alpha = call.factor();
    Operand a = call.matrix(n, k, transposed);
    Operand b = second ? call.matrix(n, k, transposed) : a;
    double beta = call.factor();
    Operand c = call.triangle(n, 0, lower);
    if (!changes(c, alpha, k, beta)) {
      return;
    }
    if (second) {
      OnThree update =
          (blas, left, right, out) -> {
            var sum = out.asSymmetric(blas, lower, n);
            blas.syr2k(
                alpha,
                left.asMatrix(blas, transposed),
                right.asMatrix(blas, transposed),
                beta,
                sum);
          };
      ArrayCalls.run(cost(call, alpha, 2.0 * n * n * k), beta != 0, a, b, c, update);
    } else {
      OnTwo update =
          (blas, in, out) ->
              blas.syrk(
                  alpha, in.asMatrix(blas, transposed), beta, out.asSymmetric(blas, lower, n));
      ArrayCalls.run(cost(call, alpha, (double) n * n * k), beta != 0, a, c, update);
    }
  }

  static void triangular(Arguments call, boolean solve) {
    boolean onLeft = call.isOnLeft();
    boolean lower = call.isLower();
    boolean transposed = call.isTransposed();
    boolean unit = call.isUnit();
    int m = call.size();
    int n = call.size();
    int size = onLeft ? m : n;
    double alpha = call.factor();
    Operand a = call.triangle(size, 0, lower);
    Operand b = call.matrix(m, n);
    if (m == 0 || n == 0) {
      return;
    }
    ArrayCalls.run(
        cost(call, alpha, (double) m * n * size),
        true,
        a,
        b,
        (blas, square, out) -> {
          var triangle = square.asTriangular(blas, lower, transposed, unit, size);
          var result = out.asMatrix(blas);
          if (solve && onLeft) {
            blas.trsm(alpha, triangle, result);
          } else if (solve) {
            blas.trsm(alpha, result, triangle);
          } else if (onLeft) {
            blas.trmm(alpha, triangle, result);
          } else {
            blas.trmm(alpha, result, triangle);
          }
        });
  }

  /** Otherwise BLAS returns at once, and looks at no array. */
  private static boolean changes(Operand c, double alpha, int depth, double beta) {
    return c.span() > 0 && ((alpha != 0 && depth > 0) || beta != 1);
  }

  private static @Nullable Cost cost(Arguments call, double alpha, double operations) {
    return Cost.of(call.routine.name(), alpha == 0 ? 0 : operations);
  }
}
