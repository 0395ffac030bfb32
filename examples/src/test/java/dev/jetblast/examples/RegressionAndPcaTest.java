package dev.jetblast.examples;

import static dev.jetblast.examples.RegressionAndPca.COLUMNS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.Device;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RegressionAndPcaTest {
  /** OpenCL on a CPU would take a minute to compile the kernels. */
  static Stream<Device> devices() {
    return Device.all().stream()
        .filter(device -> device.isGpu() || device.backend() == Backend.CPU);
  }

  /** The margins are about five standard errors of the sample. */
  @ParameterizedTest
  @MethodSource("devices")
  void theFitFindsWhatTheSampleWasMadeFrom(Device device) {
    try (Blas blas = device.open()) {
      RegressionAndPca.Fit fit = RegressionAndPca.ofSample(blas);
      assertThat(fit.noise()).isCloseTo(0.5, within(0.006));
      for (int column = 0; column < COLUMNS; column++) {
        double spread = column == 0 ? Math.sqrt(COLUMNS + 1) : 1;
        assertThat((double) fit.slopes()[column]).isCloseTo(column / 10.0, within(0.008));
        assertThat(fit.spreads()[column] / spread).isCloseTo(1, within(0.03));
        assertThat(fit.firstComponent()[column] * Math.signum((double) fit.firstComponent()[0]))
            .isCloseTo(1 / Math.sqrt(COLUMNS), within(0.003));
      }
    }
  }
}
