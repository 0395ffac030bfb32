package dev.jetblast.internal.gpu;

import static dev.jetblast.ElementType.F32;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.trial.Trial;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the blocked methods ask of a GPU, counted on a driver that runs nothing. */
class BlockedCostTest {
  private record Cost(int waits, int launches, long bytes) {}

  private static Cost costOf(String routine, long side) {
    RecordingDriver driver = new RecordingDriver(RecordingDriver.HOPPER);
    Call call = new Call(Routine.named(routine), F32, side, side, 1, 1);
    try (Trial trial = Trial.of(driver.open(), call)) {
      int before = driver.waits;
      trial.action().run();
      return new Cost(driver.waits - before, driver.launches.size(), driver.peakBytes);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "gesv, false",
    "posv, false",
    "orgqr, false",
    "ormqr, false",
    "gels, false",
    "inverse, false",
    "slogdet, false",
    "syev, true",
    "gesvd, true",
    "gelss, true"
  })
  void onlySpectraWaitAndCostsGrowWithTheMatrix(String routine, boolean waits) {
    Cost small = costOf(routine, 1000);
    Cost large = costOf(routine, 2000);
    assertThat(large.waits > 0).isEqualTo(waits);
    assertThat(large.launches).isLessThan(3 * small.launches);
    // Small blocks of workspace are rounded up to powers of two.
    assertThat(large.bytes).isLessThan(2 * 4 * small.bytes);
  }
}
