package dev.jetblast.examples;

import static dev.jetblast.ElementType.F64;
import static dev.jetblast.Layout.COLUMN_MAJOR;
import static dev.jetblast.Triangle.LOWER;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceVector;
import dev.jetblast.F64;
import dev.jetblast.SymmetricMatrix;
import java.util.Arrays;

/**
 * Solves a symmetric positive definite system. The matrix and all vectors stay on the device; each
 * step brings back two numbers.
 */
public final class ConjugateGradients {
  private ConjugateGradients() {}

  /**
   * Improves x until the residual is within the tolerance, relative to b.
   *
   * @param a in full, band or packed storage
   * @return the number of steps
   * @throws ArithmeticException if it does not converge
   */
  static int solve(
      Blas blas,
      SymmetricMatrix<F64> a,
      DeviceVector<F64> b,
      DeviceVector<F64> x,
      double tolerance) {
    long n = b.length();
    try (var workspace = blas.allocate(F64, 3 * n)) {
      var columns = workspace.asColumnMajor(n, 3);
      var residual = columns.column(0);
      var direction = columns.column(1);
      var product = columns.column(2);
      blas.copy(b, residual);
      blas.symv(-1, a, x, 1, residual);
      blas.copy(residual, direction);
      double goal = Math.pow(tolerance * blas.nrm2(b), 2);
      double squaredNorm = blas.dot(residual, residual);
      for (int step = 0; step <= 2 * n; step++) {
        if (squaredNorm <= goal) {
          return step;
        }
        blas.symv(1, a, direction, 0, product);
        double alpha = squaredNorm / blas.dot(direction, product);
        blas.axpy(alpha, direction, x);
        blas.axpy(-alpha, product, residual);
        double previous = squaredNorm;
        squaredNorm = blas.dot(residual, residual);
        blas.scal(squaredNorm / previous, direction);
        blas.axpy(1, residual, direction);
      }
      throw new ArithmeticException("no convergence; is the matrix positive definite?");
    }
  }

  /** Finds how far an evenly loaded square membrane sags: Poisson's equation on a grid. */
  public static void main(String[] arguments) {
    int side = 49;
    int n = side * side;
    // Each column of the band holds the diagonal, then what lies below it.
    double[] band = new double[(side + 1) * n];
    for (int point = 0; point < n; point++) {
      band[point * (side + 1)] = 4;
      band[point * (side + 1) + 1] = point % side == side - 1 ? 0 : -1;
      band[point * (side + 1) + side] = -1;
    }
    double[] load = new double[n];
    Arrays.fill(load, Math.pow(side + 1, -2));
    try (Blas blas = Device.best().open()) {
      var a = blas.upload(band).asBand(COLUMN_MAJOR, 0, n, n, side, 0, side + 1);
      var sag = blas.allocateVector(F64, n);
      int steps = solve(blas, a.symmetric(LOWER), blas.upload(load).asVector(), sag, 1e-10);
      System.out.printf(
          "After %d steps the centre sags by %.4f%n",
          steps, sag.slice(n / 2, 1).toDoubleArray()[0]);
    }
  }
}
