package dev.jetblast.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Trial;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SweepTest {
  private static final Device CPU = Device.of("cpu");

  private static Case row(String call) {
    return Case.of("group", call, Case.Unit.BYTES, Call.parse(call));
  }

  @Test
  void theSeedDecidesTheShapes() {
    List<Case> first = Suite.SWEEP.cases(CPU, 5);
    assertThat(Suite.SWEEP.cases(CPU, 5)).isEqualTo(first);
    assertThat(Suite.SWEEP.cases(CPU, 6)).isNotEqualTo(first);
  }

  @Test
  void sizesAreLogUniformAndReachBothEnds() {
    Draw draw = new Draw(1, "group");
    long[] sizes = LongStream.generate(() -> draw.size(2, 160)).limit(9999).sorted().toArray();
    assertThat(sizes).startsWith(2).endsWith(160);
    assertThat(sizes[sizes.length / 2]).isBetween(14L, 18L);
  }

  @Test
  void theLimitIsTheLongerTime() {
    Limits limits = new Limits(() -> 1e9, _ -> 4e9);
    assertThat(limits.seconds(ElementType.F32, limits.copySeconds(2e9), 4e9)).isEqualTo(2);
    assertThat(limits.seconds(ElementType.F32, limits.copySeconds(2e9), 12e9)).isEqualTo(3);
  }

  @Test
  void casesThatShareMemoryPassOnlyOnceTheyAreCalled() {
    List<Case> rows =
        List.of(
            row("gemm F32 9x7x5x30"),
            row("gemm F32 9x7x5x30"),
            row("gemm F32 9x17x5x30 a-transposed").with(Case.PADDED_COLUMNS),
            row("gemm F16 9x7x5x30 listed").with(Case.SHUFFLED),
            row("trsm F32 9x7x3"),
            row("gemm F32 9x9x11 a-transposed").with(Case.SAME_INPUTS),
            row("ger F32 9x7"),
            row("gemv F32 3x20000"));
    try (Noise noise = new Noise(CPU.open(), true)) {
      for (Case row : rows) {
        try (Trial trial = Trial.on(noise.blas, row.call(), new CaseInputs(row, noise))) {
          assertThat(SampledCheck.passes(trial)).as(row.label()).isFalse();
        }
        try (Contenders contenders = new Contenders()) {
          contenders.enterJetblast("first", row, noise);
          contenders.enterJetblast("second", row, noise);
          assertThat(contenders.problems).as(row.label()).isEmpty();
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"trmm F64 9x7", "trsm F64 9x7", "trsv F64 9", "potrf F64 9x3"})
  void aSolvableTriangleIsFilledWhateverTheCaseBeforeLeft(String call) {
    try (Noise noise = new Noise(CPU.open(), true)) {
      for (Case row : List.of(row("gemm F64 30x30x30"), row(call).with("solvable"))) {
        try (Contenders contenders = new Contenders()) {
          contenders.enterJetblast(row.label(), row, noise);
          assertThat(contenders.problems).isEmpty();
        }
      }
    }
  }

  @Test
  void theReportGivesTheMeanTheWorstAndTheSlowest() {
    var ours = Map.of(Result.JETBLAST, new Result.Timing(1, 100, 0, 1));
    List<Result> results =
        IntStream.rangeClosed(-3, 5)
            .mapToObj(
                power ->
                    new Result("group", "shape " + power, "GB/s", ours, Map.of(), Map.of())
                        .beside(Case.LIMIT, Math.scalb(1.0, power), Case.Unit.BYTES))
            .toList();
    StringWriter text = new StringWriter();
    try (Bench bench = new Bench(CPU, Suite.SWEEP)) {
      new Report(Suite.SWEEP, 7, CPU, bench, results.reversed()).print(new PrintWriter(text));
    }
    assertThat(text.toString())
        .containsSubsequence("Seed 7", "shape -3", "shape -2", "shape -1", "shape 0")
        .doesNotContain("shape 1")
        .containsPattern("geometric mean of 9 +\\(2.00\\)")
        .containsPattern("worst +\\(0.13\\)");
  }
}
