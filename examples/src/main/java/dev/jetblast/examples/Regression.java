package dev.jetblast.examples;

import static dev.jetblast.ElementType.F64;
import static dev.jetblast.Triangle.LOWER;

import dev.jetblast.Device;
import dev.jetblast.Formula;
import java.util.Random;

/** Least squares and principal components on plain arrays. Arguments: samples and features. */
public final class Regression {
  private Regression() {}

  public static void main(String[] arguments) {
    int n = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 20_000;
    int m = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 50;
    // The back end prepares itself on other threads while the data are made.
    var blas = Device.of("cpu").open();
    Random random = new Random(1);
    double[][] samples = new double[n][];
    double[] targets = new double[n];
    for (int i = 0; i < n; i++) {
      samples[i] = random.doubles(m, -1, 1).toArray();
      samples[i][1] += samples[i][0];
      targets[i] = 2 * samples[i][0] - 3 * samples[i][1] + random.nextGaussian(0, 0.01);
    }

    var x = blas.upload(samples);
    blas.requireSuccess(status -> blas.gels(x, blas.wrap(targets).asVector(), status));
    System.out.printf("The first weights are %.2f and %.2f%n", targets[0], targets[1]);

    var sums = blas.allocateVector(F64, m);
    blas.sum(x.eachColumn(), sums);
    blas.map(Formula.of((value, sum) -> value.minus(sum.div(n))).on(x, sums.inEveryRow()), x);
    var axes = blas.allocateMatrix(F64, m, m);
    var variances = blas.allocateVector(F64, m);
    blas.syrk(1.0 / (n - 1), x.transposed(), 0, axes.symmetric(LOWER));
    blas.requireSuccess(status -> blas.syev(axes.symmetric(LOWER), variances, axes, status));
    System.out.printf("The largest variance is %.2f, along%n", variances.toDoubleArray()[m - 1]);
    System.out.println(axes.column(m - 1).slice(0, 2));
  }
}
