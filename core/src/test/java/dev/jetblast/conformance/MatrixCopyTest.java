package dev.jetblast.conformance;

import static dev.jetblast.conformance.Arrangements.conjugatedIf;
import static dev.jetblast.conformance.Arrangements.outputBatch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Complex;
import dev.jetblast.Layout;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.trial.Exact;

class MatrixCopyTest {

  @OnEveryTarget
  void scalesInPlace(Target target) {
    try (Rig rig = new Rig(target)) {
      var a = rig.matrices(2, 37, 41, outputBatch(rig.random), rig.values());
      rig.blas.omatcopy(-2, a.view(), a.view());
      Sample sample = a.sample();
      sample.forEach(
          (item, row, column) ->
              sample.expect(
                  item, row, column, Exact.of(-2, 0).times(sample.get(item, row, column)), 1));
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
                    conjugatedIf(outputBatch(rig.random), rig.random.nextBoolean()),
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
