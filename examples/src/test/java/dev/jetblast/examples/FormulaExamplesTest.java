package dev.jetblast.examples;

import static dev.jetblast.ElementType.F32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.Device;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** K-means and training against plain arithmetic in double, on every device. */
class FormulaExamplesTest {
  /** OpenCL on a CPU takes long to compile their many kernels, so it runs them only under CI. */
  static Stream<Device> devices() {
    return ExamplesTest.devices().stream()
        .filter(
            device ->
                System.getenv("CI") != null
                    || device.isGpu()
                    || device.backend() == Backend.CPU
                    || ExamplesTest.devices().size() == 1);
  }

  @ParameterizedTest
  @MethodSource("devices")
  void kMeansMovesAPointOverAndLeavesAnUnusedCentre(Device device) {
    try (Blas blas = device.open()) {
      var points = blas.upload(new float[] {0, 0, 2, 0, 4, 3, 20, 1, 22, 3}).asRowMajor(5, 2);
      var centres = blas.upload(new float[] {0, 0, 5, 0, -90, 0}).asRowMajor(3, 2);
      assertThat(KMeans.cluster(blas, points, centres, 1)).containsExactly(0, 0, 1, 1, 1);
      assertThat(KMeans.cluster(blas, points, centres, 3)).containsExactly(0, 0, 0, 1, 1);
      assertThat(centres.toDoubleArray())
          .containsExactly(new double[] {2, 1, 21, 2, -90, 0}, within(1e-5));
    }
  }

  /** The reference takes its gradient from differences of the loss. */
  @ParameterizedTest
  @MethodSource("devices")
  void trainingFollowsAdam(Device device) {
    Random random = new Random(7);
    double[] x = random.doubles(2 * 20, -1, 1).toArray();
    double[] y = random.doubles(20, -1, 1).toArray();
    double[] weights = random.doubles(4 * 3, -1, 1).toArray();
    try (Blas blas = device.open()) {
      var trained = blas.upload(F32, weights).asRowMajor(4, 3);
      float[] losses =
          Training.train(
              blas,
              blas.upload(F32, x).asRowMajor(20, 2),
              blas.upload(F32, y).asRowMajor(20, 1),
              trained,
              10);
      double[] mean = new double[weights.length];
      double[] square = new double[weights.length];
      for (int step = 1; step <= losses.length; step++) {
        double[] before = weights.clone();
        assertThat((double) losses[step - 1]).isCloseTo(loss(x, y, before), within(1e-4));
        for (int index = 0; index < weights.length; index++) {
          double[] moved = before.clone();
          moved[index] += 1e-7;
          double gradient = (loss(x, y, moved) - loss(x, y, before)) / 1e-7;
          mean[index] = 0.9 * mean[index] + 0.1 * gradient;
          square[index] = 0.999 * square[index] + 0.001 * gradient * gradient;
          weights[index] -=
              0.02
                  * (mean[index] / (1 - Math.pow(0.9, step)))
                  / Math.sqrt(square[index] / (1 - Math.pow(0.999, step)));
        }
      }
      assertThat(trained.toDoubleArray()).containsExactly(weights, within(1e-4));
    }
  }

  private static double loss(double[] x, double[] y, double[] w) {
    double loss = 0;
    for (int row = 0; row < y.length; row++) {
      double error = -y[row];
      for (int unit = 0; unit < 3; unit++) {
        double sum = x[2 * row] * w[unit] + x[2 * row + 1] * w[3 + unit] + w[6 + unit];
        error += Math.tanh(sum) * w[9 + unit];
      }
      loss += error * error;
    }
    return loss;
  }
}
