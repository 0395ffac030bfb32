package dev.jetblast.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Device;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.trial.Trial;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The check that comes before each timing, on small calls. */
class ContendersTest {
  private static Case row(Call call) {
    return new Case("", "", Case.Unit.BYTES, call, Map.of(), Map.of());
  }

  @Test
  void everyRoutineHasARowAndPassesItsCheck() {
    List<Case> rows = Suite.ROUTINES.cases(Device.of("cpu"), 1);
    assertThat(rows).extracting(row -> row.call().routine()).isEqualTo(Routine.ALL);
    try (Noise noise = new Noise(Device.of("cpu").open(), false);
        Contenders contenders = new Contenders()) {
      for (Case large : rows) {
        Call call = new Call(large.call().routine(), large.call().type(), 19, 11, 7, 3);
        contenders.enterJetblast(call.toString(), row(call), noise);
      }
      assertThat(contenders.problems).isEmpty();
      assertThat(contenders.watches).hasSameSizeAs(rows);
    }
  }

  /** Its diagonal starts just above a power of two, where each rounding costs the most. */
  @ParameterizedTest
  @CsvSource({"potrf F32 64x64, 0", "potrf F64 64x64, 0", "potrf F32 64x64, 32"})
  void aCholeskyFactorPassesOnlyWhileItsDiagonalIsRight(String text, int unitsOff) {
    Call call = Call.parse(text);
    try (Noise noise = new Noise(Device.of("cpu").open(), false);
        Trial trial = Trial.on(noise.blas, call, new CaseInputs(row(call), noise))) {
      trial.upload();
      trial.action().run();
      var factors = trial.operands().getFirst().buffer;
      noise.blas.scal(1 + unitsOff * 0x1p-24, factors.asVector(factors.length() - 1, 1, 1));
      assertThat(SampledCheck.passes(trial)).isEqualTo(unitsOff == 0);
    }
  }

  @Test
  void noRoutinePassesWithoutBeingCalled() {
    try (Noise noise = new Noise(Device.of("cpu").open(), false)) {
      for (Case large : Suite.ROUTINES.cases(Device.of("cpu"), 1)) {
        Call call = new Call(large.call().routine(), large.call().type(), 19, 11, 7, 3);
        Case row =
            call.routine().name().matches("i.?m(ax|in)") ? row(call).with(Case.PEAK) : row(call);
        try (Trial trial = Trial.on(noise.blas, call, new CaseInputs(row, noise))) {
          trial.upload();
          assertThat(SampledCheck.passes(trial)).as("%s", call).isFalse();
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "axpy F32 99",
        "copy F32 99",
        "scal F32 99",
        "dot F32 99",
        "nrm2 F32 99",
        "asum F32 99",
        "iamax F32 99",
        "gemv F64 9x7",
        "gemv F32 9x7 a-transposed",
        "ger F32 9x7",
        "symv F32 9",
        "trmv F32 9",
        "trsv F64 9",
        "gemm C32 9x7x5 b-transposed adding",
        "gemm F32 9x7x5x3",
        "symm F32 9x7",
        "syrk F64 9x7",
        "syrk F32 9x7 a-transposed",
        "trmm F32 9x7",
        "trsm F32 9x7"
      })
  void openBlasIsBoundToTheSameCall(String call) {
    Library library = Peer.Kind.OPENBLAS.load().orElseThrow();
    try (Noise noise = new Noise(Device.of("cpu").open(), false);
        Contenders contenders = new Contenders()) {
      Peer peer = Peer.open(Peer.Kind.OPENBLAS, library, noise.blas);
      contenders.enterPeer(peer, row(Call.parse(call)).with("alpha", 0.5), noise);
      assertThat(contenders.watches).containsKey("OpenBLAS");
    }
  }

  @Test
  void openBlasIsSparedABandThatItsBufferCannotHold() {
    Library library = Peer.Kind.OPENBLAS.load().orElseThrow();
    try (Noise noise = new Noise(Device.of("cpu").open(), false);
        Contenders contenders = new Contenders()) {
      Peer peer = Peer.open(Peer.Kind.OPENBLAS, library, noise.blas);
      contenders.enterPeer(peer, row(Call.parse("tbmv F64 4200000")).with("bandwidth", 0), noise);
      assertThat(contenders.watches).isEmpty();
      assertThat(contenders.problems.get("OpenBLAS")).contains("overrun");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"tbmv F64 300000", "gbmv C32 300000x300000"})
  void moreThreadsOfOpenBlasOverrunItsBufferSooner(String call) {
    assertThat(CblasBinding.overrunsOpenBlas(Call.parse(call), 2)).isFalse();
    assertThat(CblasBinding.overrunsOpenBlas(Call.parse(call), 16)).isTrue();
  }

  @Test
  void onlyKernelsBelowTheProcessorsVectorsAreAHandicap() {
    assertThat(PeerVersion.handicap("Haswell", 3)).contains("use AVX2", "has AVX-512");
    assertThat(PeerVersion.handicap("Zen", 2)).isEmpty();
    assertThat(PeerVersion.handicap("SapphireRapids", 3)).isEmpty();
    assertThat(PeerVersion.handicap("Prescott", 0)).isEmpty();
  }
}
