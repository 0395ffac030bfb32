package dev.jetblast.examples;

import static dev.jetblast.Layout.ROW_MAJOR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NormalsTest {
  /** The planes are z = 500, and x + 2 y + 2 z = 6. */
  @ParameterizedTest
  @MethodSource("dev.jetblast.examples.ExamplesTest#devices")
  void planesAwayFromTheOriginGiveTheirNormals(Device device) {
    float[] points = {
      7, 1, 500, 8, 1, 500, 7, 3, 500, 9, 2, 500, 6, 0, 0, 0, 3, 0, 0, 0, 3, 2, 1, 1
    };
    double[][] wanted = {{0, 0, 1}, {1 / 3.0, 2 / 3.0, 2 / 3.0}};
    try (Blas blas = device.open()) {
      float[] normals = Normals.of(blas, blas.upload(points).asBatch(ROW_MAJOR, 2, 4, 3));
      for (int index = 0; index < normals.length; index++) {
        double sign = Math.signum(normals[index / 3 * 3 + 2]);
        assertThat(sign * normals[index]).isCloseTo(wanted[index / 3][index % 3], within(1e-5));
      }
    }
  }
}
