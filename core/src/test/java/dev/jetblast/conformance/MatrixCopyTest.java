package dev.jetblast.conformance;

import static dev.jetblast.conformance.Arrangement.inputBatch;
import static dev.jetblast.conformance.Arrangement.outputBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Complex;
import dev.jetblast.Layout;
import dev.jetblast.conformance.Targets.Target;
import java.util.function.IntFunction;

class MatrixCopyTest {
  private static final int[] SIDES = {0, 1, 2, 3, 4, 5, 16, 31, 32, 33, 65};

  private static void expectCopy(IntFunction<Exact> alpha, Sample a, Sample b) {
    b.forEach(
        (item, row, column) -> {
          boolean inside = row < a.rows && column < a.columns;
          b.expect(
              item,
              row,
              column,
              inside ? alpha.apply(item).scaling(a.get(item, row, column)) : Exact.ZERO,
              1);
        });
  }

  @OnEveryTarget
  void omatcopy(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          48,
          index -> {
            int rows = index % 12 == 0 ? 4100 : rig.oneOf(SIDES);
            int columns = index % 12 == 0 ? 2 : index % 12 == 1 ? 1030 : rig.oneOf(SIDES);
            int count = rig.oneOf(1, 2, rows * columns < 100 ? 700 : 3);
            Complex alpha = rig.scalar();
            var a =
                rig.matrices(
                    count,
                    rows,
                    columns,
                    inputBatch(rig.random),
                    index % 4 == 3 ? rig.values() : rig.scaledBy(alpha));
            var b = rig.matrices(count, rows, columns, outputBatch(rig.random), Rig.UNREAD);
            if (index % 4 == 3) {
              var alphas = rig.vector(count, rig.increment(), false, rig.values());
              rig.blas.omatcopy(alphas.view(), a.view(), b.view());
              expectCopy(alphas.sample()::get, a.sample(), b.sample());
            } else {
              rig.blas.omatcopy(alpha, a.view(), b.view());
              expectCopy(item -> Exact.of(alpha), a.sample(), b.sample());
            }
          });
    }
  }

  @OnEveryTarget
  void pad(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          24,
          _ -> {
            int rows = rig.oneOf(SIDES);
            int columns = rig.oneOf(SIDES);
            Complex alpha = rig.scalar();
            var a = rig.matrices(3, rows, columns, inputBatch(rig.random), rig.scaledBy(alpha));
            var b =
                rig.matrices(
                    3,
                    rows + rig.oneOf(SIDES),
                    columns + rig.oneOf(SIDES),
                    outputBatch(rig.random),
                    Rig.UNREAD);
            rig.blas.pad(alpha, a.view(), b.view());
            expectCopy(item -> Exact.of(alpha), a.sample(), b.sample());
          });
    }
  }

  @OnEveryTarget
  void scalesInPlace(Target target) {
    try (Rig rig = new Rig(target)) {
      var a = rig.matrices(2, 37, 41, outputBatch(rig.random), rig.values());
      rig.blas.omatcopy(-2, a.view(), a.view());
      expectCopy(item -> Exact.of(-2, 0), a.sample(), a.sample());
      rig.verify();
    }
  }

  @OnEveryTarget
  void viewsDownloadInTheirLayoutWithoutGaps(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          12,
          _ -> {
            var a =
                rig.matrices(
                    3,
                    5,
                    7,
                    outputBatch(rig.random).conjugate(rig.random.nextBoolean()),
                    rig.values());
            double[] values = a.view().toDoubleArray();
            int components = target.type().isComplex() ? 2 : 1;
            assertThat(values).hasSize(3 * 35 * components);
            a.sample()
                .forEach(
                    (item, row, column) -> {
                      int at =
                          components
                              * (35 * item
                                  + (a.view().layout() == Layout.ROW_MAJOR
                                      ? 7 * row + column
                                      : row + 5 * column));
                      Complex wanted = a.sample().get(item, row, column).toComplex();
                      assertThat(values[at]).isEqualTo(wanted.real());
                      assertThat(components == 2 ? values[at + 1] : 0)
                          .isEqualTo(wanted.imaginary());
                    });
          });
    }
  }
}
