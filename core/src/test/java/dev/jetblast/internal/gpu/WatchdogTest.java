package dev.jetblast.internal.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.RecordingDriver.Launch;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Trial;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Launches on an integrated GPU of 24 compute units. */
class WatchdogTest {
  private static List<Launch> launches(String call, boolean watchdog) {
    RecordingDriver driver =
        new RecordingDriver(
            new DeviceTraits(
                DeviceTraits.Language.OPENCL,
                "laptop",
                "",
                "",
                true,
                1L << 36,
                24,
                0,
                256,
                64 << 10,
                1L << 31,
                true,
                1L << 36,
                watchdog));
    try (Trial trial = Trial.of(driver.open(), Call.parse(call))) {
      driver.launches.clear();
      driver.flushes = 0;
      trial.repeat(1);
    }
    assertThat(driver.flushes)
        .isEqualTo(watchdog && driver.launches.size() > 1 ? driver.launches.size() : 0);
    return driver.launches;
  }

  @ParameterizedTest
  @CsvSource({
    "gemm F32 1024x1024x1024, 1, 1",
    "gemm F32 8192x8192x8192, 10, 12",
    "gemm C64 4096x4096x4096, 20, 24",
    "gemm F32 32x32x32x1000000, 2, 8",
    "getrf F64 32x2000000, 25, 80",
    "axpy F32 2000000000, 4, 6",
  })
  void longWorkIsCutAndEveryGroupStillRuns(String call, int least, int most) {
    List<Launch> whole = launches(call, false);
    List<Launch> cut = launches(call, true);
    assertThat(whole).hasSize(1);
    assertThat(cut).hasSizeBetween(least, most);
    assertThat(cut.stream().mapToLong(Launch::groups).sum()).isEqualTo(whole.getFirst().groups());
    assertThat(cut.subList(0, cut.size() - 1)).allMatch(launch -> launch.groups() % 24 == 0);
  }
}
