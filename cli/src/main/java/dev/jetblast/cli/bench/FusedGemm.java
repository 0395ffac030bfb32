package dev.jetblast.cli.bench;

import static dev.jetblast.ElementType.F16;

import dev.jetblast.Activation;
import dev.jetblast.Complex;
import dev.jetblast.Epilogue;
import dev.jetblast.cli.bench.Case.Unit;
import dev.jetblast.cli.bench.Probes.Sum;
import java.util.List;
import java.util.stream.Stream;

/** A square F16 product with a bias and GELU, beside the plain one. */
record FusedGemm(long n, boolean byRow) {
  private static final int INTERVALS = 2000;

  static List<Case> cases(long n) {
    StridedGemm plain = new StridedGemm(F16, 1, n, n, n, "NN", 0);
    return Stream.of(true, false)
        .map(
            byRow ->
                new Case(
                        "gemm F16 with GELU n=" + n,
                        byRow ? "bias by row" : "bias by column",
                        F16,
                        Unit.OPERATIONS,
                        plain.operations(),
                        new FusedGemm(n, byRow)::at)
                    .beside("plain", plain::at))
        .toList();
  }

  private Trial at(Site site) {
    var a = site.random(F16, n * n).asColumnMajor(n, n);
    var b = site.random(F16, n * n).asColumnMajor(n, n);
    var c = site.random(F16, n * n).asColumnMajor(n, n);
    var bias = site.random(F16, n).asVector(0, n, 1);
    Probes probes = new Probes(F16);
    for (long row : probes.indices(n)) {
      long column = probes.index(n);
      Sum sum = Sum.of(a.row(row).toDoubleArray(), b.column(column).toDoubleArray(), false);
      Complex offset = Probes.valueOf(bias.slice(byRow ? row : column, 1));
      Sum wanted = new Sum(gelu(sum.real() + offset.real()), 0, 0);
      probes.add(
          () ->
              probes.agrees(
                  Probes.valueOf(c.row(row).slice(column, 1)), wanted, sum.magnitude(), n));
    }
    var epilogue =
        (byRow ? Epilogue.biasByRow(bias) : Epilogue.biasByColumn(bias)).then(Activation.GELU);
    return new Trial(probes, () -> site.blas.gemm(1, a, b, 0, c, epilogue));
  }

  /** Integrates the normal density from 0 by the midpoint rule. */
  private static double gelu(double x) {
    double step = Math.clamp(x, -10, 10) / INTERVALS;
    double area = 0;
    for (int interval = 0; interval < INTERVALS; interval++) {
      area += step * Math.exp(-Math.pow((interval + 0.5) * step, 2) / 2);
    }
    return x * (0.5 + area / Math.sqrt(2 * Math.PI));
  }
}
