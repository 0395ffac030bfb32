package dev.jetblast.netlib.internal;

import static dev.jetblast.netlib.internal.Arguments.is;
import static dev.jetblast.netlib.internal.Operand.band;
import static dev.jetblast.netlib.internal.Operand.bandTriangle;
import static dev.jetblast.netlib.internal.Operand.matrix;
import static dev.jetblast.netlib.internal.Operand.packed;
import static dev.jetblast.netlib.internal.Operand.triangle;
import static dev.jetblast.netlib.internal.Operand.vector;

import dev.jetblast.ElementType;
import dev.jetblast.TriangularMatrix;

/** The routines on a matrix and vectors, in the form that {@link Adapter} calls. */
final class Level2 {
  private final ArrayCalls calls;
  private final SmallCalls small;

  Level2(ArrayCalls calls, SmallCalls small) {
    this.calls = calls;
    this.small = small;
  }

  public void gemv(
      String trans,
      int m,
      int n,
      double alpha,
      Object a,
      int oa,
      int lda,
      Object x,
      int ox,
      int incx,
      double beta,
      Object y,
      int oy,
      int incy) {
    Arguments check = calls.check("GEMV").transposition(1, trans).size(2, m).size(3, n);
    check.leadingDimension(6, lda, m).increment(8, incx).increment(11, incy);
    if (m == 0 || n == 0) {
      return;
    }
    boolean transposed = !is(trans, 'N');
    int outputs = transposed ? n : m;
    int terms = transposed ? m : n;
    if (!small.gemv(
        transposed, outputs, terms, alpha, a, oa, lda, x, ox, incx, beta, y, oy, incy)) {
      calls.run(
          matrix(a, oa, lda, m, n),
          vector(x, ox, incx, terms),
          vector(y, oy, incy, outputs),
          (blas, matrix, in, out) ->
              blas.gemv(
                  alpha,
                  matrix.asMatrix(blas, transposed),
                  in.asVector(blas),
                  beta,
                  out.asVector(blas)));
    }
  }

  public void gbmv(
      String trans,
      int m,
      int n,
      int kl,
      int ku,
      double alpha,
      Object a,
      int oa,
      int lda,
      Object x,
      int ox,
      int incx,
      double beta,
      Object y,
      int oy,
      int incy) {
    Arguments check = calls.check("GBMV").transposition(1, trans).size(2, m).size(3, n).size(4, kl);
    check
        .size(5, ku)
        .leadingDimension(8, lda, 1L + kl + ku)
        .increment(10, incx)
        .increment(13, incy);
    if (m == 0 || n == 0) {
      return;
    }
    boolean transposed = !is(trans, 'N');
    calls.run(
        band(a, oa, lda, m, n, kl, ku),
        vector(x, ox, incx, transposed ? m : n),
        vector(y, oy, incy, transposed ? n : m),
        (blas, matrix, in, out) ->
            blas.gbmv(
                alpha,
                matrix.asBand(blas, transposed),
                in.asVector(blas),
                beta,
                out.asVector(blas)));
  }

  public void symv(
      String uplo,
      int n,
      double alpha,
      Object a,
      int oa,
      int lda,
      Object x,
      int ox,
      int incx,
      double beta,
      Object y,
      int oy,
      int incy) {
    symmetric("SYMV", uplo, n).leadingDimension(5, lda, n).increment(7, incx).increment(10, incy);
    if (n > 0) {
      multiply(
          uplo,
          alpha,
          triangle(a, oa, lda, n, uplo),
          vector(x, ox, incx, n),
          beta,
          vector(y, oy, incy, n));
    }
  }

  public void sbmv(
      String uplo,
      int n,
      int k,
      double alpha,
      Object a,
      int oa,
      int lda,
      Object x,
      int ox,
      int incx,
      double beta,
      Object y,
      int oy,
      int incy) {
    Arguments check = symmetric("SBMV", uplo, n).size(3, k).leadingDimension(6, lda, k + 1L);
    check.increment(8, incx).increment(11, incy);
    if (n > 0) {
      multiply(
          uplo,
          alpha,
          bandTriangle(a, oa, lda, n, k, uplo),
          vector(x, ox, incx, n),
          beta,
          vector(y, oy, incy, n));
    }
  }

  public void spmv(
      String uplo,
      int n,
      double alpha,
      Object a,
      int oa,
      Object x,
      int ox,
      int incx,
      double beta,
      Object y,
      int oy,
      int incy) {
    symmetric("SPMV", uplo, n).increment(6, incx).increment(9, incy);
    if (n > 0) {
      multiply(uplo, alpha, packed(a, oa, n), vector(x, ox, incx, n), beta, vector(y, oy, incy, n));
    }
  }

  private Arguments symmetric(String routine, String uplo, int n) {
    return calls.check(routine).triangle(1, uplo).size(2, n);
  }

  private void multiply(String uplo, double alpha, Operand a, Operand x, double beta, Operand y) {
    calls.run(
        a,
        x,
        y,
        (blas, matrix, in, out) ->
            blas.symv(
                alpha,
                matrix.asTriangle(blas, uplo, in.lines()).symmetric(),
                in.asVector(blas),
                beta,
                out.asVector(blas)));
  }

  public void ger(
      int m,
      int n,
      double alpha,
      Object x,
      int ox,
      int incx,
      Object y,
      int oy,
      int incy,
      Object a,
      int oa,
      int lda) {
    Arguments check = calls.check("GER").size(1, m).size(2, n).increment(5, incx);
    check.increment(7, incy).leadingDimension(9, lda, m);
    if (m > 0 && n > 0) {
      calls.run(
          vector(x, ox, incx, m),
          vector(y, oy, incy, n),
          matrix(a, oa, lda, m, n),
          (blas, left, right, matrix) ->
              blas.ger(alpha, left.asVector(blas), right.asVector(blas), matrix.asMatrix(blas)));
    }
  }

  public void syr(
      String uplo, int n, double alpha, Object x, int ox, int incx, Object a, int oa, int lda) {
    symmetric("SYR", uplo, n).increment(5, incx).leadingDimension(7, lda, n);
    if (n > 0) {
      update(uplo, alpha, vector(x, ox, incx, n), triangle(a, oa, lda, n, uplo));
    }
  }

  public void spr(String uplo, int n, double alpha, Object x, int ox, int incx, Object a, int oa) {
    symmetric("SPR", uplo, n).increment(5, incx);
    if (n > 0 && !small.spr(is(uplo, 'L'), n, alpha, x, ox, incx, a, oa)) {
      update(uplo, alpha, vector(x, ox, incx, n), packed(a, oa, n));
    }
  }

  private void update(String uplo, double alpha, Operand x, Operand a) {
    calls.run(
        x,
        a,
        (blas, in, matrix) ->
            blas.syr(
                alpha, in.asVector(blas), matrix.asTriangle(blas, uplo, in.lines()).symmetric()));
  }

  public void syr2(
      String uplo,
      int n,
      double alpha,
      Object x,
      int ox,
      int incx,
      Object y,
      int oy,
      int incy,
      Object a,
      int oa,
      int lda) {
    symmetric("SYR2", uplo, n).increment(5, incx).increment(7, incy).leadingDimension(9, lda, n);
    if (n > 0) {
      update(
          uplo,
          alpha,
          vector(x, ox, incx, n),
          vector(y, oy, incy, n),
          triangle(a, oa, lda, n, uplo));
    }
  }

  public void spr2(
      String uplo,
      int n,
      double alpha,
      Object x,
      int ox,
      int incx,
      Object y,
      int oy,
      int incy,
      Object a,
      int oa) {
    symmetric("SPR2", uplo, n).increment(5, incx).increment(7, incy);
    if (n > 0) {
      update(uplo, alpha, vector(x, ox, incx, n), vector(y, oy, incy, n), packed(a, oa, n));
    }
  }

  private void update(String uplo, double alpha, Operand x, Operand y, Operand a) {
    calls.run(
        x,
        y,
        a,
        (blas, left, right, matrix) ->
            blas.syr2(
                alpha,
                left.asVector(blas),
                right.asVector(blas),
                matrix.asTriangle(blas, uplo, left.lines()).symmetric()));
  }

  public void trmv(
      String uplo,
      String trans,
      String diag,
      int n,
      Object a,
      int oa,
      int lda,
      Object x,
      int ox,
      int incx) {
    triangular("TRMV", uplo, trans, diag, n).leadingDimension(6, lda, n).increment(8, incx);
    if (n > 0) {
      apply(false, uplo, trans, diag, triangle(a, oa, lda, n, uplo), vector(x, ox, incx, n));
    }
  }

  public void trsv(
      String uplo,
      String trans,
      String diag,
      int n,
      Object a,
      int oa,
      int lda,
      Object x,
      int ox,
      int incx) {
    triangular("TRSV", uplo, trans, diag, n).leadingDimension(6, lda, n).increment(8, incx);
    if (n > 0) {
      apply(true, uplo, trans, diag, triangle(a, oa, lda, n, uplo), vector(x, ox, incx, n));
    }
  }

  public void tbmv(
      String uplo,
      String trans,
      String diag,
      int n,
      int k,
      Object a,
      int oa,
      int lda,
      Object x,
      int ox,
      int incx) {
    triangular("TBMV", uplo, trans, diag, n)
        .size(5, k)
        .leadingDimension(7, lda, k + 1L)
        .increment(9, incx);
    if (n > 0) {
      apply(false, uplo, trans, diag, bandTriangle(a, oa, lda, n, k, uplo), vector(x, ox, incx, n));
    }
  }

  public void tbsv(
      String uplo,
      String trans,
      String diag,
      int n,
      int k,
      Object a,
      int oa,
      int lda,
      Object x,
      int ox,
      int incx) {
    triangular("TBSV", uplo, trans, diag, n)
        .size(5, k)
        .leadingDimension(7, lda, k + 1L)
        .increment(9, incx);
    if (n > 0) {
      apply(true, uplo, trans, diag, bandTriangle(a, oa, lda, n, k, uplo), vector(x, ox, incx, n));
    }
  }

  public void tpmv(
      String uplo, String trans, String diag, int n, Object a, int oa, Object x, int ox, int incx) {
    triangular("TPMV", uplo, trans, diag, n).increment(7, incx);
    if (n > 0) {
      apply(false, uplo, trans, diag, packed(a, oa, n), vector(x, ox, incx, n));
    }
  }

  public void tpsv(
      String uplo, String trans, String diag, int n, Object a, int oa, Object x, int ox, int incx) {
    triangular("TPSV", uplo, trans, diag, n).increment(7, incx);
    if (n > 0) {
      apply(true, uplo, trans, diag, packed(a, oa, n), vector(x, ox, incx, n));
    }
  }

  private Arguments triangular(String routine, String uplo, String trans, String diag, int n) {
    return calls
        .check(routine)
        .triangle(1, uplo)
        .transposition(2, trans)
        .diagonal(3, diag)
        .size(4, n);
  }

  private void apply(boolean solve, String uplo, String trans, String diag, Operand a, Operand x) {
    calls.run(
        a,
        x,
        (blas, matrix, out) -> {
          TriangularMatrix<ElementType> triangle =
              matrix.asTriangular(blas, uplo, trans, diag, out.lines());
          if (solve) {
            blas.trsv(triangle, out.asVector(blas));
          } else {
            blas.trmv(triangle, out.asVector(blas));
          }
        });
  }
}
