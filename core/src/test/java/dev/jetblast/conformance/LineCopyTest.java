package dev.jetblast.conformance;

import static dev.jetblast.conformance.Arrangements.COMPACT;
import static dev.jetblast.conformance.Arrangements.alignedFor;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.Layout;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.trial.Arrangement;
import dev.jetblast.internal.trial.Arrangement.Spacing;

/** Plain 16-bit copies into aligned columns, which a GPU makes by shifting wide loads. */
class LineCopyTest {
  @OnEveryTarget
  void columnsOfEveryAlignmentAndLength(Target target) {
    assumeTrue(target.type().bytes() == 2 && target.device().backend() != Backend.CPU);
    try (Blas real = target.device().open();
        Rig rig = new Rig(target, SmallDeviceTest.diminished(real))) {
      rig.repeat(
          16,
          index -> {
            int rows = 128 + index;
            int columns = rig.oneOf(1, 9, 17);
            Spacing spacing = Arrangements.inputBatch(rig.random).spacing();
            var a =
                rig.matrices(
                    3,
                    rows,
                    columns,
                    new Arrangement(
                        Layout.COLUMN_MAJOR, false, false, index / 2, index % 3, spacing, 1),
                    rig.values());
            var b = rig.matrices(3, rows, columns, alignedFor(COMPACT, rows, columns), Rig.UNREAD);
            rig.blas.omatcopy(1, a.view(), b.view());
            b.sample()
                .forEach(
                    (item, row, column) ->
                        b.sample().expect(item, row, column, a.sample().get(item, row, column), 1));
          });
    }
  }
}
