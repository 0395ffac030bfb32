package dev.jetblast.cli.bench;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static dev.jetblast.Layout.COLUMN_MAJOR;
import static dev.jetblast.cli.bench.Peer.Flag.NO_TRANSPOSE;
import static dev.jetblast.cli.bench.Peer.Flag.TRANSPOSE;

import dev.jetblast.ElementType;
import dev.jetblast.cli.bench.Case.Unit;
import dev.jetblast.cli.bench.Peer.Kind;
import dev.jetblast.cli.bench.Peer.Wide;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** The suite {@code extras}. */
record ExtraCases(long operandBytes) {
  List<Case> all() {
    List<Case> cases = new ArrayList<>();
    cases.add(new GroupedCase(20_000, 2, 64).asCase());
    for (ElementType type : List.of(F32, F64)) {
      for (boolean transposed : List.of(false, true)) {
        LongStream.of(8, 32, 128).forEach(n -> cases.add(gemv(type, n, transposed)));
      }
    }
    for (ElementType type : List.of(F32, F64)) {
      for (int n = 4; n <= 32; n *= 2) {
        cases.addAll(new SolverCases(type, n, operandBytes / type.bytes() / n / n).all());
      }
    }
    return cases;
  }

  Case gemv(ElementType type, long n, boolean transposed) {
    long count = operandBytes / type.bytes() / (n * n);
    return new Case(
        "batched gemv",
        type + " n=" + n + (transposed ? " T" : " N"),
        type,
        Unit.BYTES,
        (double) count * n * (n + 2) * type.bytes(),
        site -> {
          var stored = site.random(type, count * n * n).asBatch(COLUMN_MAJOR, count, n, n);
          var a = transposed ? stored.transposed() : stored;
          var x = site.random(type, count * n).asBatch(COLUMN_MAJOR, count, n, 1);
          var y = site.random(type, count * n).asBatch(COLUMN_MAJOR, count, n, 1);
          Probes probes = new Probes(type);
          for (long item : probes.indices(count)) {
            probes.product(Probes.ONE, a.item(item), x.item(item), Probes.ZERO, y.item(item));
          }
          return new Trial(probes, () -> site.blas.gemv(1, a, x.column(0), 0, y.column(0)))
              .with(
                  Kind.CUBLAS,
                  peer ->
                      peer.routine(
                          type,
                          "gemvStridedBatched",
                          transposed ? TRANSPOSE : NO_TRANSPOSE,
                          n,
                          n,
                          1.0,
                          a.buffer(),
                          n,
                          new Wide(n * n),
                          x.buffer(),
                          1L,
                          new Wide(n),
                          0.0,
                          y.buffer(),
                          1L,
                          new Wide(n),
                          count));
        });
  }
}
