package dev.jetblast.examples;

import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static dev.jetblast.Layout.ROW_MAJOR;
import static dev.jetblast.Triangle.LOWER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.F16;
import dev.jetblast.F32;
import dev.jetblast.examples.Attention.Linear;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each example against plain arithmetic in double, on every device. */
class ExamplesTest {
  private final Random random = new Random(7);

  static List<Device> devices() {
    return System.getenv("JETBLAST_DEVICE") == null ? Device.all() : List.of(Device.best());
  }

  /** The centre of a unit membrane sags by 0.07367, from the Fourier series. */
  @ParameterizedTest
  @CsvSource({
    "ConjugateGradients, the centre sags by 0.073[67]",
    "KalmanFilters, '0 failed; the velocities are off by 0.02[01]'",
    "KMeans, 'x = 10.0, 20.0 and 30.0'",
    "Regression, '(?s)weights are 2.00 and -3.00.*variance is 0.8[78].*\\[-?0.5[23]\\d*, -?0.8[45]'",
    "Training, 'to 0.000'",
    "Attention, 'begins \\[(-?0\\.[\\dE-]+,? ?){4}]'"
  })
  void theProgramsRunFromSource(String name, String expected) throws Exception {
    Process program =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Duser.language=en",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                "src/main/java/dev/jetblast/examples/" + name + ".java")
            .redirectErrorStream(true)
            .start();
    assertThat(new String(program.getInputStream().readAllBytes(), UTF_8))
        .containsPattern(expected);
  }

  private static DeviceMatrix<F32> matrix(Blas blas, int rows, float... values) {
    return blas.upload(values).asRowMajor(rows, values.length / rows);
  }

  /** The reference takes the two measurements one at a time, so it inverts no matrix. */
  @ParameterizedTest
  @MethodSource("devices")
  void kalmanFilters(Device device) {
    int count = 5;
    double[][] sensor = {{1, 0}, {1, 2}};
    double[] sensorNoise = {0.5, 2};
    double[][] states = new double[count][2];
    double[][][] covariances = new double[count][][];
    Arrays.setAll(covariances, _ -> new double[][] {{4, 1}, {1, 3}});
    try (Blas blas = device.open()) {
      var model =
          new KalmanFilters.Model(
              matrix(blas, 2, 1, 1, 0, 1),
              matrix(blas, 2, 0.25f, 0, 0, 0.125f),
              matrix(blas, 2, 1, 0, 1, 2),
              matrix(blas, 2, 0.5f, 0, 0, 2));
      KalmanFilters filters = new KalmanFilters(blas, model, count, matrix(blas, 2, 4, 1, 1, 3));
      for (int step = 0; step < 6; step++) {
        double[] measured = random.doubles(2L * count, -3, 3).toArray();
        filters.step(blas.upload(F32, measured).asBatch(ROW_MAJOR, count, 2, 1));
        for (int filter = 0; filter < count; filter++) {
          double[] x = states[filter];
          double[][] p = covariances[filter];
          x[0] += x[1];
          p[0][0] += 2 * p[0][1] + p[1][1] + 0.25;
          p[0][1] += p[1][1];
          p[1][0] = p[0][1];
          p[1][1] += 0.125;
          for (int row = 0; row < 2; row++) {
            double[] sensed = {dot(p[0], sensor[row]), dot(p[1], sensor[row])};
            double variance = dot(sensor[row], sensed) + sensorNoise[row];
            double innovation = measured[2 * filter + row] - dot(sensor[row], x);
            for (int index = 0; index < 2; index++) {
              x[index] += sensed[index] / variance * innovation;
              p[index][0] -= sensed[index] * sensed[0] / variance;
              p[index][1] -= sensed[index] * sensed[1] / variance;
            }
          }
        }
      }
      float[] actual = filters.states();
      for (int index = 0; index < 2 * count; index++) {
        assertThat((double) actual[index]).isCloseTo(states[index / 2][index % 2], within(2e-5));
      }
      assertThat(filters.failures()).isZero();
    }
  }

  private static double dot(double[] x, double[] y) {
    double sum = 0;
    for (int index = 0; index < x.length; index++) {
      sum += x[index] * y[index];
    }
    return sum;
  }

  private DeviceMatrix<F16> halves(Blas blas, int rows, int columns, double range) {
    return blas.upload(F16, random.doubles((long) rows * columns, -range, range).toArray())
        .asRowMajor(rows, columns);
  }

  private static double[] through(Linear layer, double[] token) {
    double[] result = layer.bias().toDoubleArray();
    Arrays.setAll(
        result, index -> result[index] + dot(token, layer.weights().column(index).toDoubleArray()));
    return result;
  }

  @ParameterizedTest
  @MethodSource("devices")
  void attention(Device device) {
    int tokens = 7;
    int unmasked = 5;
    int width = 12;
    int each = 4;
    try (Blas blas = device.open()) {
      Linear inputProjection =
          new Linear(halves(blas, width, 3 * width, 0.6), halves(blas, 1, 3 * width, 0.5).row(0));
      Linear outputProjection =
          new Linear(halves(blas, width, width, 0.4), halves(blas, 1, width, 0.5).row(0));
      var input = halves(blas, tokens, width, 1);
      var output = halves(blas, tokens, width, 1);
      double[] mask = new double[tokens];
      Arrays.fill(mask, unmasked, tokens, Double.NEGATIVE_INFINITY);
      new Attention(blas, tokens, width / each, inputProjection, outputProjection)
          .apply(input, blas.upload(F16, mask).asVector(), output);

      double[][] projected = new double[tokens][];
      Arrays.setAll(projected, token -> through(inputProjection, input.row(token).toDoubleArray()));
      for (int token = 0; token < tokens; token++) {
        double[] context = new double[width];
        for (int index = 0; index < width; index++) {
          int head = index / each * each;
          double[] query = Arrays.copyOfRange(projected[token], head, head + each);
          double total = 0;
          for (int other = 0; other < unmasked; other++) {
            double[] key = Arrays.copyOfRange(projected[other], width + head, width + head + each);
            double weight = Math.exp(dot(query, key) / Math.sqrt(each));
            context[index] += weight * projected[other][2 * width + index];
            total += weight;
          }
          context[index] /= total;
        }
        // Five roundings to F16, of values of about 1.
        assertThat(output.row(token).toDoubleArray())
            .containsExactly(through(outputProjection, context), within(5 * 0x1p-10));
      }
    }
  }

  /** A chain of springs under an even load hangs in a parabola. */
  @ParameterizedTest
  @MethodSource("devices")
  void conjugateGradients(Device device) {
    int n = 40;
    double[] stiffness = new double[n * n];
    Arrays.setAll(
        stiffness, index -> index / n == index % n ? 2 : index / n == index % n + 1 ? -1 : 0);
    double[] load = new double[n];
    Arrays.fill(load, 1);
    double[] parabola = new double[n];
    Arrays.setAll(parabola, index -> (index + 1) * (n - index) / 2.0);
    try (Blas blas = device.open()) {
      var x = blas.allocate(F64, n).asVector();
      var a = blas.upload(stiffness).asRowMajor(n, n).symmetric(LOWER);
      assertThat(ConjugateGradients.solve(blas, a, blas.upload(load).asVector(), x, 1e-12))
          .isLessThanOrEqualTo(n);
      assertThat(x.toDoubleArray()).containsExactly(parabola, within(1e-9));
    }
  }
}
