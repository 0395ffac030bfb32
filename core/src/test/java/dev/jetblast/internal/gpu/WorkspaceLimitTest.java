package dev.jetblast.internal.gpu;

import static dev.jetblast.ElementType.BF16;
import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.Layout;
import dev.jetblast.conformance.Targets;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Call.Form;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.trial.Trial;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkspaceLimitTest {
  private static final long LEAST = 1 << 16;

  private static Call call(
      String routine, ElementType type, long m, long n, long k, long batch, Form... forms) {
    return new Call(Routine.named(routine), type, m, n, k, batch, forms);
  }

  private static long workspaceOf(Call call, long limit) {
    RecordingDriver driver = new RecordingDriver(RecordingDriver.HOPPER);
    Blas blas = driver.open();
    blas.limitWorkspace(limit);
    try (Trial trial = Trial.of(blas, call)) {
      long operands = driver.peakBytes;
      trial.repeat(1);
      return driver.peakBytes - operands;
    }
  }

  @Test
  void theHungryRoutinesStayUnderTheCap() {
    long limit = 1 << 20;
    for (Call call :
        List.of(
            call("symm", F32, 2000, 100, 1, 1),
            call("syr2k", F16, 1000, 1, 500, 1),
            call("trsm", F16, 100, 50_000, 1, 1),
            call("trsm", F16, 30, 30, 1, 1000),
            call("gemm", F16, 2049, 2049, 2049, 1),
            call("gemm-split", F32, 2048, 2048, 2048, 1),
            call("gemm", F32, 200, 200, 100_000, 1),
            call("orgqr", F32, 3000, 2000, 1, 1),
            call("geqrf", F32, 200, 100, 1, 500),
            call("gels", F32, 100_000, 8, 1, 1),
            call("symv", F32, 16384, 1, 1, 1))) {
      assertThat(workspaceOf(call, Long.MAX_VALUE)).as("%s", call).isGreaterThan(limit);
      assertThat(workspaceOf(call, limit)).as("%s", call).isLessThanOrEqualTo(limit);
    }
  }

  /** The operands nearly fill the largest buffer, and a copy of them in one piece would not fit. */
  @ParameterizedTest
  @CsvSource({
    "trsm, F16, 100, 80000, 1, 1",
    "syr2k, F16, 1000, 1, 8000, 1",
    "gels, F32, 200, 100, 1, 200"
  })
  void withoutACapNoBlockExceedsTheLargestBuffer(
      String routine, String type, long m, long n, long k, long batch) {
    Call call = call(routine, type.equals("F16") ? F16 : F32, m, n, k, batch);
    RecordingDriver driver =
        new RecordingDriver(
            new DeviceTraits(
                DeviceTraits.Language.OPENCL,
                "portable",
                "",
                "",
                true,
                1L << 30,
                16,
                0,
                256,
                32 << 10,
                Integer.MAX_VALUE,
                true,
                16 << 20,
                false));
    try (Trial trial = Trial.of(driver.open(), call)) {
      driver.launches.clear();
      trial.repeat(1);
      assertThat(driver.launches).isNotEmpty();
    }
  }

  /** The manual lists these, as multiples of one item of a. */
  @ParameterizedTest
  @CsvSource({
    "getrf, 700, 700, 0",
    "potrf, 700, 700, 0",
    "geqrf, 700, 700, 0",
    "inverse, 700, 700, 1",
    "gels, 40000, 25, 0.1",
    "gels, 1200, 400, 1.33",
    "gels, 400, 1200, 1.33",
    "syev, 300, 300, 4",
    "gesvd, 3000, 300, 0.6",
    "gelss, 300, 300, 6"
  })
  void onlyAPartOfOneItemGoesPastTheCap(String routine, long m, long n, double multiple) {
    long limit = 1 << 18;
    double listed = multiple * (double) (m * n * F32.bytes());
    // Columns are padded.
    assertThat((double) workspaceOf(call(routine, F32, m, n, 1, 2), limit))
        .isLessThanOrEqualTo(limit + 1.05 * listed);
  }

  /** Freeing a block would wait for the device. */
  @Test
  void aRepeatedFactorizationFindsAllItsWorkspaceInThePool() {
    RecordingDriver driver = new RecordingDriver(RecordingDriver.HOPPER);
    try (Trial trial = Trial.of(driver.open(), call("orgqr", F32, 8192, 8192, 1, 1))) {
      trial.repeat(1);
      Set<Long> blocks = Set.copyOf(driver.live);
      trial.repeat(1);
      assertThat(driver.live).isEqualTo(blocks);
    }
  }

  @Test
  void whatIsDoneInPiecesIsRight() {
    for (Device device :
        Boolean.getBoolean("jetblast.long") ? Targets.devices() : List.of(Device.of("cpu"))) {
      for (Call call :
          List.of(
              call("symm", F32, 131, 20, 1, 1, Form.ADDING),
              call("syr2k", F16, 131, 1, 60, 1, Form.ADDING),
              call("syr2k", F16, 131, 1, 60, 1, Form.ROW_MAJOR),
              call("trmm", F16, 99, 75, 1, 1),
              call("trsm", F16, 20, 9, 1, 30),
              call("trsm", F16, 70, 75, 1, 3, Form.LISTED),
              call("gemm", F32, 100, 100, 3000, 1),
              call("symv", F32, 1100, 1, 1, 1))) {
        Blas blas = device.open();
        blas.limitWorkspace(LEAST);
        try (Trial trial = Trial.of(blas, call)) {
          assertThat(trial.check()).as("%s on %s", call, device).isEmpty();
        }
      }
    }
  }

  /** Under a cap these leave their usual kernels, or run them on pieces. */
  @Test
  @EnabledIfSystemProperty(named = "jetblast.long", matches = "true")
  void largeCallsAreRightUnderEachCap() {
    for (Device device : Targets.devices().stream().filter(Device::isGpu).toList()) {
      for (Call call :
          List.of(
              call("trsm", F16, 200, 3000, 1, 1),
              call("trsm", BF16, 130, 700, 1, 1, Form.ROW_MAJOR),
              call("trsm", F16, 16, 16, 1, 3000),
              call("trmm", F16, 200, 3000, 1, 1, Form.PADDED),
              call("syr2k", F16, 1000, 1, 200, 1, Form.ADDING),
              call("syr2k", BF16, 777, 1, 100, 1, Form.ROW_MAJOR),
              call("symm", F16, 1000, 800, 1, 1),
              call("gemm", F16, 1025, 1025, 515, 1),
              call("gemm-split", F32, 1024, 1024, 256, 1),
              call("convgemm", F32, 64, 64, 8, 1))) {
        for (long limit : new long[] {LEAST, 1 << 20, Long.MAX_VALUE}) {
          Blas blas = device.open();
          blas.limitWorkspace(limit);
          try (Trial trial = Trial.of(blas, call)) {
            assertThat(trial.check()).as("%s within %d on %s", call, limit, device).isEmpty();
          }
        }
      }
    }
  }

  @Test
  void viewsWithGapsAreDownloadedInPieces() {
    try (Blas blas = Device.of("cpu").open()) {
      var buffer = blas.upload(IntStream.range(0, 100_000).asDoubleStream().toArray());
      var matrix = buffer.asMatrix(Layout.ROW_MAJOR, 1, 71, 99, 101);
      var views =
          List.of(
              matrix,
              matrix.batch(5, 9000),
              matrix.batch(blas.offsets(70, 5, 9000)),
              buffer.asMatrix(Layout.ROW_MAJOR, 0, 9001, 1, 3));
      var whole = views.stream().map(view -> view.toDoubleArray()).toList();
      blas.limitWorkspace(LEAST);
      assertThat(views.stream().map(view -> view.toDoubleArray())).containsExactlyElementsOf(whole);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> blas.limitWorkspace(0))
          .withMessageContaining("at least 65536");
    }
  }
}
