package dev.jetblast.cli.bench;

import static dev.jetblast.ElementType.BF16;
import static dev.jetblast.ElementType.C32;
import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static dev.jetblast.Layout.COLUMN_MAJOR;

import dev.jetblast.ElementType;
import dev.jetblast.cli.bench.Case.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** The suites {@code quick} and {@code batched}. */
record BatchedCases(long operandBytes) {
  private static final List<Integer> SIDES = List.of(2, 3, 4, 8, 12, 16, 24, 32, 48, 64);

  List<Case> quick() {
    return LongStream.of(4, 8, 16).mapToObj(n -> square(F32, n)).toList();
  }

  List<Case> all() {
    List<Case> cases = new ArrayList<>();
    for (ElementType type : List.of(F32, F64, F16, BF16, C32)) {
      int largest = type.bytes() == 2 ? 16 : type.isComplex() ? 24 : 64;
      SIDES.stream().filter(n -> n <= largest).forEach(n -> cases.add(square(type, n)));
    }
    String irregular = "irregular gemm F32";
    LongStream.of(5, 7, 17, 31)
        .forEach(n -> cases.add(strided(irregular, "n=" + n, F32, n, n, n, "NN", 0)));
    cases.add(strided(irregular, "8x24x5", F32, 8, 24, 5, "NN", 0));
    for (long n : new long[] {7, 16, 31}) {
      List.of("NT", "TN", "TT")
          .forEach(
              pair -> cases.add(strided(irregular, "n=" + n + " " + pair, F32, n, n, n, pair, 0)));
      cases.add(strided(irregular, "n=" + n + " beta=1", F32, n, n, n, "NN", 1));
    }
    LongStream.of(16, 32).forEach(n -> cases.add(ListedCases.reusedGemm(n)));
    LongStream.of(4, 8, 16, 32).forEach(n -> cases.add(ListedCases.rebuiltGemm(n)));
    cases.add(ListedCases.reusedAxpy(256));
    cases.add(transposingCopy(32));
    return cases;
  }

  private Case square(ElementType type, long n) {
    return strided("strided gemm " + type, "n=" + n, type, n, n, n, "NN", 0);
  }

  Case strided(
      String group,
      String label,
      ElementType type,
      long m,
      long n,
      long k,
      String transposes,
      double beta) {
    long count = operandBytes / type.bytes() / Math.max(m * n, Math.max(m, n) * k);
    StridedGemm gemm = new StridedGemm(type, count, m, n, k, transposes, beta);
    return new Case(group, label, type, Unit.BYTES, gemm.bytes(), gemm::at);
  }

  private Case transposingCopy(long n) {
    long count = operandBytes / Float.BYTES / (n * n);
    return new Case(
        "transposing copy F32",
        "n=" + n,
        F32,
        Unit.BYTES,
        2.0 * count * n * n * Float.BYTES,
        site -> {
          var as = site.random(F32, count * n * n).asBatch(COLUMN_MAJOR, count, n, n).transposed();
          var bs = site.zeros(F32, count * n * n).asBatch(COLUMN_MAJOR, count, n, n);
          Probes probes = new Probes(F32);
          for (long item : probes.indices(count)) {
            long row = probes.index(n);
            long column = probes.index(n);
            probes.sum(
                Probes.ONE,
                as.item(item).row(row).slice(column, 1),
                Probes.ZERO,
                bs.item(item).row(row).slice(column, 1));
          }
          return new Trial(probes, () -> site.blas.omatcopy(1, as, bs));
        });
  }
}
