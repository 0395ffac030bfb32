package dev.jetblast.netlib.internal;

/** The routines on a matrix and vectors. One method serves full, band and packed storage. */
final class Level2 {
  private Level2() {}

  static void general(Arguments call) {
    boolean transposed = call.isTransposed();
    int m = call.size();
    int n = call.size();
    int below = call.bandwidth();
    int above = call.bandwidth();
    double alpha = call.factor();
    boolean band = call.routine.isBand();
    Operand a = band ? call.band(m, n, below, above) : call.matrix(m, n);
    Operand x = call.vector(transposed ? m : n);
    double beta = call.factor();
    Operand y = call.vector(transposed ? n : m);
    if (m == 0 || n == 0) {
      return;
    }
    ArrayCalls.run(
        a,
        x,
        y,
        (blas, matrix, in, out) -> {
          var terms = in.asVector(blas);
          if (band) {
            blas.gbmv(alpha, matrix.asBand(blas, transposed), terms, beta, out.asVector(blas));
          } else {
            blas.gemv(alpha, matrix.asMatrix(blas, transposed), terms, beta, out.asVector(blas));
          }
        });
  }

  static void symmetric(Arguments call) {
    boolean lower = call.isLower();
    int n = call.size();
    int bandwidth = call.bandwidth();
    double alpha = call.factor();
    Operand a = call.triangle(n, bandwidth, lower);
    Operand x = call.vector(n);
    double beta = call.factor();
    Operand y = call.vector(n);
    if (n > 0) {
      ArrayCalls.run(
          a,
          x,
          y,
          (blas, matrix, in, out) ->
              blas.symv(
                  alpha,
                  matrix.asSymmetric(blas, lower, n),
                  in.asVector(blas),
                  beta,
                  out.asVector(blas)));
    }
  }

  static void ger(Arguments call) {
    int m = call.size();
    int n = call.size();
    double alpha = call.factor();
    Operand x = call.vector(m);
    Operand y = call.vector(n);
    Operand a = call.matrix(m, n);
    if (m > 0 && n > 0) {
      ArrayCalls.run(
          x,
          y,
          a,
          (blas, left, right, matrix) ->
              blas.ger(alpha, left.asVector(blas), right.asVector(blas), matrix.asMatrix(blas)));
    }
  }

  static void rankOne(Arguments call) {
    boolean lower = call.isLower();
    int n = call.size();
    double alpha = call.factor();
    Operand x = call.vector(n);
    Operand a = call.triangle(n, 0, lower);
    if (n > 0) {
      ArrayCalls.run(
          x,
          a,
          (blas, in, matrix) ->
              blas.syr(alpha, in.asVector(blas), matrix.asSymmetric(blas, lower, n)));
    }
  }

  static void rankTwo(Arguments call) {
    boolean lower = call.isLower();
    int n = call.size();
    double alpha = call.factor();
    Operand x = call.vector(n);
    Operand y = call.vector(n);
    Operand a = call.triangle(n, 0, lower);
    if (n > 0) {
      ArrayCalls.run(
          x,
          y,
          a,
          (blas, left, right, matrix) ->
              blas.syr2(
                  alpha,
                  left.asVector(blas),
                  right.asVector(blas),
                  matrix.asSymmetric(blas, lower, n)));
    }
  }

  static void triangular(Arguments call, boolean solve) {
    boolean lower = call.isLower();
    boolean transposed = call.isTransposed();
    boolean unit = call.isUnit();
    int n = call.size();
    Operand a = call.triangle(n, call.bandwidth(), lower);
    Operand x = call.vector(n);
    if (n == 0) {
      return;
    }
    ArrayCalls.run(
        a,
        x,
        (blas, matrix, out) -> {
          var triangle = matrix.asTriangular(blas, lower, transposed, unit, n);
          if (solve) {
            blas.trsv(triangle, out.asVector(blas));
          } else {
            blas.trmv(triangle, out.asVector(blas));
          }
        });
  }
}
