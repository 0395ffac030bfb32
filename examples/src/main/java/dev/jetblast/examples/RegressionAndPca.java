package dev.jetblast.examples;

import static dev.jetblast.ElementType.F32;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.DeviceVector;
import dev.jetblast.F32;
import dev.jetblast.Formula;
import dev.jetblast.IndexBuffer;
import java.util.Random;

/** A linear regression and the principal components of one tall table. */
public final class RegressionAndPca {
  static final int ROWS = 100_000;
  static final int COLUMNS = 50;

  private static final Formula CENTRED = Formula.of((x, sum, count) -> x.minus(sum.div(count)));

  private RegressionAndPca() {}

  /**
   * What a fit finds.
   *
   * @param slopes one for each column
   * @param noise the standard deviation of what the slopes leave unexplained
   * @param spreads the standard deviations along the principal components, the largest first
   * @param firstComponent a unit vector, with either sign
   */
  @SuppressWarnings("ArrayRecordComponent") // Fits are not compared.
  record Fit(float[] slopes, double noise, float[] spreads, float[] firstComponent) {}

  /**
   * Fits both. The table and the targets are overwritten.
   *
   * @throws ArithmeticException if a column depends on the others, or is not finite
   */
  static Fit of(Blas blas, DeviceMatrix<F32> table, DeviceMatrix<F32> targets) {
    long rows = table.rows();
    long columns = table.columns();
    centre(blas, table);
    centre(blas, targets);
    try (IndexBuffer status = blas.allocateIndices(1);
        var forValues = blas.allocate(F32, columns);
        var forComponents = blas.allocate(F32, columns * columns)) {
      // The slopes replace the first targets, and the rest then have the norm of the residual.
      DeviceVector<F32> solved = targets.column(0);
      blas.gels(table, solved, status);
      status.requireSuccess();
      double noise =
          blas.nrm2(solved.slice(columns, rows - columns)) / Math.sqrt(rows - columns - 1.0);

      // The left vectors, which are the scores of the rows, replace the table.
      DeviceMatrix<F32> components = forComponents.asColumnMajor(columns, columns);
      blas.gesvd(table, forValues.asVector(), table, components, status);
      status.requireSuccess();
      blas.scal(1 / Math.sqrt(rows - 1.0), forValues.asVector());
      return new Fit(
          solved.slice(0, columns).toFloatArray(),
          noise,
          forValues.toFloatArray(),
          components.column(0).toFloatArray());
    }
  }

  private static void centre(Blas blas, DeviceMatrix<F32> table) {
    try (var sums = blas.allocate(F32, table.columns())) {
      blas.sum(table.eachColumn(), sums.asVector());
      blas.map(CENTRED.on(table, sums.asVector().inEveryRow(), table.rows()), table);
    }
  }

  /**
   * Fits made-up data. Each column is 10, plus a factor that all share, plus noise of its own. The
   * target has the slope j / 10 in column j, and noise of 0.5.
   */
  static Fit ofSample(Blas blas) {
    Random random = new Random(1);
    float[] table = new float[ROWS * COLUMNS];
    float[] targets = new float[ROWS];
    for (int row = 0; row < ROWS; row++) {
      double shared = random.nextGaussian();
      double target = random.nextGaussian(3, 0.5);
      for (int column = 0; column < COLUMNS; column++) {
        float value = (float) random.nextGaussian(10 + shared, 1);
        table[row * COLUMNS + column] = value;
        target += column / 10.0 * value;
      }
      targets[row] = (float) target;
    }
    try (var x = blas.upload(table);
        var y = blas.upload(targets)) {
      return of(blas, x.asRowMajor(ROWS, COLUMNS), y.asColumnMajor(ROWS, 1));
    }
  }

  /** Prints some of the fit beside the truth. */
  public static void main(String[] arguments) {
    try (Blas blas = Device.best().open()) {
      Fit fit = ofSample(blas);
      System.out.printf(
          "last slope %.3f (4.9), noise %.3f (0.5)%n", fit.slopes[COLUMNS - 1], fit.noise);
      System.out.printf(
          "spreads %.2f (%.2f), %.2f (1)%n",
          fit.spreads[0], Math.sqrt(COLUMNS + 1), fit.spreads[1]);
    }
  }
}
