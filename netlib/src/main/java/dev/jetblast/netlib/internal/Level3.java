package dev.jetblast.netlib.internal;

import static dev.jetblast.netlib.internal.Arguments.is;
import static dev.jetblast.netlib.internal.Operand.matrix;
import static dev.jetblast.netlib.internal.Operand.triangle;

import dev.jetblast.DeviceMatrix;
import dev.jetblast.ElementType;
import dev.jetblast.SymmetricMatrix;
import dev.jetblast.TriangularMatrix;
import dev.jetblast.internal.standin.Cost;
import org.jspecify.annotations.Nullable;

/** The routines on matrices, in the form that {@link Adapter} calls. */
final class Level3 {
  private final ArrayCalls calls;
  private final SmallCalls small;

  Level3(ArrayCalls calls, SmallCalls small) {
    this.calls = calls;
    this.small = small;
  }

  public void gemm(
      String transa,
      String transb,
      int m,
      int n,
      int k,
      double alpha,
      Object a,
      int oa,
      int lda,
      Object b,
      int ob,
      int ldb,
      double beta,
      Object c,
      int oc,
      int ldc) {
    Arguments check = calls.check("GEMM").transposition(1, transa).transposition(2, transb);
    boolean aTransposed = !is(transa, 'N');
    boolean bTransposed = !is(transb, 'N');
    check.size(3, m).size(4, n).size(5, k).leadingDimension(8, lda, aTransposed ? k : m);
    check.leadingDimension(10, ldb, bTransposed ? n : k).leadingDimension(13, ldc, m);
    if (m == 0 || n == 0 || ((alpha == 0 || k == 0) && beta == 1)) {
      return;
    }
    if (!small.gemm(
        aTransposed, bTransposed, m, n, k, alpha, a, oa, lda, b, ob, ldb, beta, c, oc, ldc)) {
      calls.run(
          cost("gemm", alpha, 2.0 * m * n * k),
          beta != 0,
          matrix(a, oa, lda, m, k, aTransposed),
          matrix(b, ob, ldb, k, n, bTransposed),
          matrix(c, oc, ldc, m, n),
          (blas, left, right, out) ->
              blas.gemm(
                  alpha,
                  left.asMatrix(blas, aTransposed),
                  right.asMatrix(blas, bTransposed),
                  beta,
                  out.asMatrix(blas)));
    }
  }

  public void symm(
      String side,
      String uplo,
      int m,
      int n,
      double alpha,
      Object a,
      int oa,
      int lda,
      Object b,
      int ob,
      int ldb,
      double beta,
      Object c,
      int oc,
      int ldc) {
    Arguments check = calls.check("SYMM").side(1, side).triangle(2, uplo).size(3, m).size(4, n);
    int size = is(side, 'L') ? m : n;
    check.leadingDimension(7, lda, size).leadingDimension(9, ldb, m).leadingDimension(12, ldc, m);
    if (m == 0 || n == 0 || (alpha == 0 && beta == 1)) {
      return;
    }
    calls.run(
        cost("symm", alpha, 2.0 * m * n * size),
        beta != 0,
        triangle(a, oa, lda, size, uplo),
        matrix(b, ob, ldb, m, n),
        matrix(c, oc, ldc, m, n),
        (blas, square, in, out) -> {
          SymmetricMatrix<ElementType> symmetric = square.asTriangle(blas, uplo, size).symmetric();
          if (is(side, 'L')) {
            blas.symm(alpha, symmetric, in.asMatrix(blas), beta, out.asMatrix(blas));
          } else {
            blas.symm(alpha, in.asMatrix(blas), symmetric, beta, out.asMatrix(blas));
          }
        });
  }

  public void syrk(
      String uplo,
      String trans,
      int n,
      int k,
      double alpha,
      Object a,
      int oa,
      int lda,
      double beta,
      Object c,
      int oc,
      int ldc) {
    rankK("SYRK", uplo, trans, n, k, lda).leadingDimension(10, ldc, n);
    if (n == 0 || ((alpha == 0 || k == 0) && beta == 1)) {
      return;
    }
    boolean transposed = !is(trans, 'N');
    calls.run(
        cost("syrk", alpha, (double) n * n * k),
        beta != 0,
        matrix(a, oa, lda, n, k, transposed),
        triangle(c, oc, ldc, n, uplo),
        (blas, in, out) ->
            blas.syrk(
                alpha,
                in.asMatrix(blas, transposed),
                beta,
                out.asTriangle(blas, uplo, n).symmetric()));
  }

  public void syr2k(
      String uplo,
      String trans,
      int n,
      int k,
      double alpha,
      Object a,
      int oa,
      int lda,
      Object b,
      int ob,
      int ldb,
      double beta,
      Object c,
      int oc,
      int ldc) {
    Arguments check = rankK("SYR2K", uplo, trans, n, k, lda);
    boolean transposed = !is(trans, 'N');
    check.leadingDimension(9, ldb, transposed ? k : n).leadingDimension(12, ldc, n);
    if (n == 0 || ((alpha == 0 || k == 0) && beta == 1)) {
      return;
    }
    calls.run(
        cost("syr2k", alpha, 2.0 * n * n * k),
        beta != 0,
        matrix(a, oa, lda, n, k, transposed),
        matrix(b, ob, ldb, n, k, transposed),
        triangle(c, oc, ldc, n, uplo),
        (blas, left, right, out) ->
            blas.syr2k(
                alpha,
                left.asMatrix(blas, transposed),
                right.asMatrix(blas, transposed),
                beta,
                out.asTriangle(blas, uplo, n).symmetric()));
  }

  private Arguments rankK(String routine, String uplo, String trans, int n, int k, int lda) {
    Arguments check = calls.check(routine).triangle(1, uplo).transposition(2, trans).size(3, n);
    return check.size(4, k).leadingDimension(7, lda, is(trans, 'N') ? n : k);
  }

  public void trmm(
      String side,
      String uplo,
      String trans,
      String diag,
      int m,
      int n,
      double alpha,
      Object a,
      int oa,
      int lda,
      Object b,
      int ob,
      int ldb) {
    triangular("TRMM", side, uplo, trans, diag, m, n, alpha, a, oa, lda, b, ob, ldb);
  }

  public void trsm(
      String side,
      String uplo,
      String trans,
      String diag,
      int m,
      int n,
      double alpha,
      Object a,
      int oa,
      int lda,
      Object b,
      int ob,
      int ldb) {
    triangular("TRSM", side, uplo, trans, diag, m, n, alpha, a, oa, lda, b, ob, ldb);
  }

  private void triangular(
      String routine,
      String side,
      String uplo,
      String trans,
      String diag,
      int m,
      int n,
      double alpha,
      Object a,
      int oa,
      int lda,
      Object b,
      int ob,
      int ldb) {
    Arguments check = calls.check(routine).side(1, side).triangle(2, uplo).transposition(3, trans);
    boolean onLeft = is(side, 'L');
    int size = onLeft ? m : n;
    check.diagonal(4, diag).size(5, m).size(6, n);
    check.leadingDimension(9, lda, size).leadingDimension(11, ldb, m);
    if (m == 0 || n == 0) {
      return;
    }
    boolean solve = routine.equals("TRSM");
    calls.run(
        cost(routine, alpha, (double) m * n * size),
        true,
        triangle(a, oa, lda, size, uplo),
        matrix(b, ob, ldb, m, n),
        (blas, square, out) -> {
          TriangularMatrix<ElementType> triangle =
              square.asTriangular(blas, uplo, trans, diag, size);
          DeviceMatrix<ElementType> result = out.asMatrix(blas);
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

  private static @Nullable Cost cost(String routine, double alpha, double operations) {
    return Cost.of(routine, alpha == 0 ? 0 : operations);
  }
}
