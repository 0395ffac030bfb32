package dev.jetblast.examples;

import static dev.jetblast.ElementType.F32;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.Epilogue;
import dev.jetblast.F32;
import dev.jetblast.Formula;
import dev.jetblast.IndexBuffer;
import dev.jetblast.Term;
import java.util.Random;

/** Lloyd's algorithm. Its steps are queued one after another, and none waits for the device. */
public final class KMeans {
  private static final Formula IS_MEMBER = Formula.of(label -> label.equalTo(Term.column()));

  /** A centre that has no points stays where it is. */
  private static final Formula MEAN =
      Formula.of((sum, count, old) -> count.greaterThan(0).select(sum.div(count), old));

  private KMeans() {}

  /**
   * Moves the centres. Points and centres are rows.
   *
   * @return for each point, the centre that was nearest in the last step
   */
  static long[] cluster(Blas blas, DeviceMatrix<F32> points, DeviceMatrix<F32> centres, int steps) {
    long n = points.rows();
    long k = centres.rows();
    try (var forTable = blas.allocate(F32, n * k);
        var forSums = blas.allocate(F32, k * centres.columns());
        var forCentres = blas.allocate(F32, k);
        IndexBuffer labels = blas.allocateIndices(n)) {
      var table = forTable.asRowMajor(n, k);
      var sums = forSums.asRowMajor(k, centres.columns());
      var perCentre = forCentres.asVector();
      for (int step = 0; step < steps; step++) {
        // The squared distance is |x|^2 - 2 x.c + |c|^2, whose first term is the same for all c.
        blas.dot(centres.eachRow(), centres.eachRow(), perCentre);
        blas.gemm(-2, points, centres.transposed(), 0, table, Epilogue.biasByColumn(perCentre));
        blas.imin(table.eachRow(), labels);

        blas.map(IS_MEMBER.on(labels.inEveryColumn()), table);
        blas.gemm(1, table.transposed(), points, 0, sums);
        blas.sum(table.eachColumn(), perCentre);
        blas.map(MEAN.on(sums, perCentre.inEveryColumn(), centres), centres);
      }
      return labels.toArray();
    }
  }

  /** Finds three clouds of points in the plane, around (10, 0), (20, 0) and (30, 0). */
  public static void main(String[] arguments) {
    int count = 30_000;
    Random random = new Random(1);
    float[] points = new float[2 * count];
    for (int point = 0; point < count; point++) {
      points[2 * point] = (float) random.nextGaussian(10 + point % 3 * 10, 1);
      points[2 * point + 1] = (float) random.nextGaussian();
    }
    try (Blas blas = Device.best().open()) {
      var centres = blas.upload(new float[][] {{0, 0}, {14, 0}, {19, 0}});
      cluster(blas, blas.upload(points).asRowMajor(count, 2), centres, 20);
      float[] x = centres.column(0).toFloatArray();
      System.out.printf("The centres lie at x = %.1f, %.1f and %.1f%n", x[0], x[1], x[2]);
    }
  }
}
