package dev.jetblast.examples;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.Layout.ROW_MAJOR;
import static dev.jetblast.Triangle.LOWER;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.F32;
import dev.jetblast.IndexBuffer;
import dev.jetblast.MatrixBatch;
import java.util.Arrays;
import java.util.Random;

/**
 * Many Kalman filters of one model, stepped together. A step queues the same few calls, whatever
 * the number of filters, and waits for none.
 */
public final class KalmanFilters {
  /** The matrices F, Q, H and R of the usual notation. */
  record Model(
      DeviceMatrix<F32> transition,
      DeviceMatrix<F32> processNoise,
      DeviceMatrix<F32> observation,
      DeviceMatrix<F32> measurementNoise) {}

  private final Blas blas;
  private final Model model;
  private final MatrixBatch<F32> states;
  private final MatrixBatch<F32> covariances;
  private final MatrixBatch<F32> predictedStates;
  private final MatrixBatch<F32> predictedCovariances;
  private final MatrixBatch<F32> observedCovariances;
  private final MatrixBatch<F32> innovationCovariances;
  private final MatrixBatch<F32> gains;
  private final IndexBuffer status;

  /** All filters start from the state 0, with the given covariance. */
  KalmanFilters(Blas blas, Model model, int count, DeviceMatrix<F32> covariance) {
    this.blas = blas;
    this.model = model;
    long n = model.observation.columns();
    long m = model.observation.rows();
    states = blas.allocateBatch(F32, ROW_MAJOR, count, n, 1);
    covariances = blas.allocateBatch(F32, ROW_MAJOR, count, n, n);
    predictedStates = blas.allocateBatch(F32, ROW_MAJOR, count, n, 1);
    predictedCovariances = blas.allocateBatch(F32, ROW_MAJOR, count, n, n);
    observedCovariances = blas.allocateBatch(F32, ROW_MAJOR, count, m, n);
    innovationCovariances = blas.allocateBatch(F32, ROW_MAJOR, count, m, m);
    gains = blas.allocateBatch(F32, ROW_MAJOR, count, n, m);
    status = blas.allocateIndices(count);
    blas.omatcopy(1, covariance, covariances);
  }

  /** Takes a column of measurements for each filter, and leaves the innovation in its place. */
  void step(MatrixBatch<F32> measurements) {
    // x = F x, and P = F P F' + Q.
    blas.gemm(1, model.transition, states, 0, predictedStates);
    blas.omatcopy(1, predictedStates, states);
    blas.gemm(1, model.transition, covariances, 0, predictedCovariances);
    blas.omatcopy(1, model.processNoise, covariances);
    blas.gemm(1, predictedCovariances, model.transition.transposed(), 1, covariances);

    // S = H P H' + R, and the gain K solves K S = P H'.
    blas.gemm(1, model.observation, covariances, 0, observedCovariances);
    blas.omatcopy(1, model.measurementNoise, innovationCovariances);
    blas.gemm(1, observedCovariances, model.observation.transposed(), 1, innovationCovariances);
    var factors = innovationCovariances.triangular(LOWER);
    blas.potrf(factors, status);
    blas.omatcopy(1, observedCovariances.transposed(), gains);
    blas.potrs(gains, factors);

    // x = x + K (z - H x), and P = P - K H P.
    blas.gemm(-1, model.observation, states, 1, measurements);
    blas.gemm(1, gains, measurements, 1, states);
    blas.gemm(-1, gains, observedCovariances, 1, covariances);
  }

  /** Waits, and returns the states one after the other. */
  float[] states() {
    return states.toFloatArray();
  }

  /** Waits, and counts the filters whose last S was not positive definite. */
  long failures() {
    return Arrays.stream(status.toArray()).filter(code -> code != 0).count();
  }

  /** Tracks points that move steadily in a plane, from noisy positions alone. */
  public static void main(String[] arguments) {
    int count = 10_000;
    Random random = new Random(1);
    double[] velocities = random.doubles(2L * count, -1, 1).toArray();
    try (Blas blas = Device.best().open()) {
      // A state is a position, then a velocity.
      float[][] transition = {{1, 0, 1, 0}, {0, 1, 0, 1}, {0, 0, 1, 0}, {0, 0, 0, 1}};
      float[][] observation = {{1, 0, 0, 0}, {0, 1, 0, 0}};
      Model model =
          new Model(
              blas.upload(transition),
              diagonal(blas, 4, 1e-6),
              blas.upload(observation),
              blas.identity(F32, 2));
      KalmanFilters filters = new KalmanFilters(blas, model, count, diagonal(blas, 4, 10));
      var measurements = blas.allocateBatch(F32, ROW_MAJOR, count, 2, 1);
      for (int time = 1; time <= 30; time++) {
        double elapsed = time;
        measurements
            .buffer()
            .write(
                0,
                Arrays.stream(velocities)
                    .map(speed -> speed * elapsed + random.nextGaussian())
                    .toArray());
        filters.step(measurements);
      }
      float[] states = filters.states();
      double squares = 0;
      for (int point = 0; point < count; point++) {
        squares += Math.pow(states[4 * point + 2] - velocities[2 * point], 2);
      }
      System.out.printf(
          "%d filters, %d failed; the velocities are off by %.3f%n",
          count, filters.failures(), Math.sqrt(squares / count));
    }
  }

  private static DeviceMatrix<F32> diagonal(Blas blas, int size, double value) {
    DeviceMatrix<F32> matrix = blas.allocateMatrix(F32, size, size);
    matrix.diagonal().fill(value);
    return matrix;
  }
}
