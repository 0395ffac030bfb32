package dev.jetblast.conformance;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.Layout.ROW_MAJOR;
import static dev.jetblast.Triangle.LOWER;
import static dev.jetblast.conformance.ArgumentsTest.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.F32;
import dev.jetblast.IndexBuffer;
import dev.jetblast.MatrixBatch;
import java.util.Arrays;
import java.util.Random;

/** The example of docs/batches.md. */
class KalmanExampleTest {
  static final class Filters {
    final Blas blas;
    final DeviceMatrix<F32> f, q, h, r; // motion and its noise, measurement and its noise
    final MatrixBatch<F32> x, p; // n x 1 and n x n for each filter
    final MatrixBatch<F32> fx, fp, hp, s, k; // workspace
    final IndexBuffer status;

    Filters(
        Blas blas,
        int count,
        DeviceMatrix<F32> f,
        DeviceMatrix<F32> q,
        DeviceMatrix<F32> h,
        DeviceMatrix<F32> r) {
      this.blas = blas;
      this.f = f;
      this.q = q;
      this.h = h;
      this.r = r;
      long n = h.columns();
      long m = h.rows();
      x = blas.allocateBatch(F32, ROW_MAJOR, count, n, 1);
      p = blas.allocateBatch(F32, ROW_MAJOR, count, n, n);
      fx = blas.allocateBatch(F32, ROW_MAJOR, count, n, 1);
      fp = blas.allocateBatch(F32, ROW_MAJOR, count, n, n);
      hp = blas.allocateBatch(F32, ROW_MAJOR, count, m, n);
      s = blas.allocateBatch(F32, ROW_MAJOR, count, m, m);
      k = blas.allocateBatch(F32, ROW_MAJOR, count, n, m);
      status = blas.allocateIndices(count);
    }

    /** Takes an m x 1 measurement for each filter, and leaves the innovation in its place. */
    void step(MatrixBatch<F32> z) {
      blas.gemm(1, f, x, 0, fx); // x = F x
      blas.omatcopy(1, fx, x);
      blas.gemm(1, f, p, 0, fp); // P = F P F' + Q
      blas.omatcopy(1, q, p);
      blas.gemm(1, fp, f.transposed(), 1, p);

      blas.gemm(1, h, p, 0, hp); // S = H P H' + R
      blas.omatcopy(1, r, s);
      blas.gemm(1, hp, h.transposed(), 1, s);
      blas.potrf(s.triangular(LOWER), status);
      blas.omatcopy(1, hp.transposed(), k); // K = P H' / S
      blas.potrs(k, s.triangular(LOWER));

      blas.gemm(-1, h, x, 1, z); // x = x + K (z - H x)
      blas.gemm(1, k, z, 1, x);
      blas.gemm(-1, k, hp, 1, p); // P = P - K H P
    }
  }

  /** One axis with a position and a velocity, of which the position is measured, written out. */
  private static final class Axis {
    double position;
    double velocity;
    double positionVariance = 10;
    double covariance;
    double velocityVariance = 10;

    void step(double measured, double noise) {
      position += velocity;
      positionVariance += 2 * covariance + velocityVariance + 0.25;
      covariance += velocityVariance;
      velocityVariance += 0.25;
      double spread = positionVariance + noise;
      double innovation = measured - position;
      position += positionVariance / spread * innovation;
      velocity += covariance / spread * innovation;
      velocityVariance -= covariance * covariance / spread;
      covariance *= noise / spread;
      positionVariance *= noise / spread;
    }
  }

  private static DeviceMatrix<F32> matrix(Blas blas, int columns, float... values) {
    return blas.upload(values).asRowMajor(values.length / columns, columns);
  }

  @OnEveryDevice
  void eachFilterFollowsItsOwnTrack(Device device) {
    try (Blas blas = device.open()) {
      int count = 100;
      var q = matrix(blas, 4, .25f, 0, 0, 0, 0, .25f, 0, 0, 0, 0, .25f, 0, 0, 0, 0, .25f);
      Filters filters =
          new Filters(
              blas,
              count,
              matrix(blas, 4, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 1),
              q,
              matrix(blas, 4, 1, 0, 0, 0, 0, 0, 1, 0),
              matrix(blas, 2, 1, 0, 0, 2));
      blas.omatcopy(40, q, filters.p);
      Axis[] axes = new Axis[2 * count];
      Arrays.setAll(axes, _ -> new Axis());
      Random random = new Random(1);
      for (int time = 1; time <= 5; time++) {
        float[] measured = new float[axes.length];
        for (int axis = 0; axis < axes.length; axis++) {
          measured[axis] = time * (axis % 7 - 3) + random.nextFloat();
          axes[axis].step(measured[axis], 1 + axis % 2);
        }
        filters.step(blas.upload(measured).asBatch(ROW_MAJOR, count, 2, 1));
      }
      assertThat(filters.status.toArray()).containsOnly(0);
      double[] states = filters.x.toDoubleArray();
      for (int axis = 0; axis < axes.length; axis++) {
        assertThat(states[2 * axis]).isCloseTo(axes[axis].position, within(1e-4));
        assertThat(states[2 * axis + 1]).isCloseTo(axes[axis].velocity, within(1e-4));
      }
    }
  }

  @OnEveryDevice
  void aBatchThatCannotExistIsRefused(Device device) {
    try (Blas blas = device.open()) {
      refused("rows is negative", () -> blas.allocateBatch(F32, ROW_MAJOR, 2, -1, -1));
      refused("2^63", () -> blas.allocateBatch(F32, ROW_MAJOR, 1L << 32, 1L << 32, 1));
    }
  }
}
