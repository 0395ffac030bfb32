package dev.jetblast.conformance;

import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.ElementType;
import dev.jetblast.Internals;
import dev.jetblast.Layout;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.gpu.Selection;
import dev.jetblast.internal.trial.Arrangement;
import dev.jetblast.internal.trial.Arrangement.Spacing;
import dev.jetblast.internal.trial.Exact;

/** Tall and wide matrices, whose sums are split and whose threads lie in other grids. */
class AspectRatioTest {
  private static void inBothOrientations(Target target, Rig rig, String routine, int cases) {
    // The grid of threads is the same in every type.
    assumeTrue(!target.compilesSlowly() || target.type() == ElementType.F32);
    rig.repeat(
        cases,
        index -> {
          int shorter = rig.oneOf(1, 3, 8, 31, 65, 260);
          int longer = 200_000 / (shorter + 3) + rig.random.nextInt(8);
          rig.check(
              routine, index % 2 == 0 ? shorter : longer, index % 2 == 0 ? longer : shorter, 1, 1);
        });
  }

  @OnEveryTarget
  void gemv(Target target) {
    try (Rig rig = new Rig(target)) {
      inBothOrientations(target, rig, "gemv", target.cases(16));
    }
  }

  /** Gaps between the columns hold NaN, which the kernel copies along and must not use. */
  @OnEveryTarget
  void gemvOfShortColumns(Target target) {
    assumeTrue(!target.compilesSlowly() || target.type() == ElementType.F32);
    try (Rig rig = new Rig(target)) {
      Internals.select(
          rig.blas,
          new Selection() {
            @Override
            public boolean insistsOn(String family) {
              return family.equals("matvec-short");
            }
          });
      rig.repeat(
          24,
          index -> {
            int rows = rig.oneOf(1, 2, 3, 7, 18, 57, 125);
            int columns = index < 3 ? 1 + index : 20_000 / rows + rig.random.nextInt(8);
            int gap = rig.type.bytes() < 16 ? index % 2 : 0;
            Arrangement close =
                new Arrangement(
                    Layout.COLUMN_MAJOR,
                    false,
                    index % 4 == 0,
                    rig.random.nextInt(8),
                    gap,
                    Spacing.SINGLE,
                    0);
            var a = rig.matrix(rows, columns, close, rig.values());
            var x = rig.vector(rows, rig.increment(), rig.random.nextBoolean(), rig.values());
            var y = rig.vector(columns, rig.increment(), false, rig.values());
            rig.blas.gemv(2, a.view().transposed(), x.view(), 1, y.view());
            y.sample()
                .forEach(
                    (item, column, _) -> {
                      Exact sum = y.sample().get(column);
                      for (int row = 0; row < rows; row++) {
                        Exact term = a.sample().get(0, row, column).times(x.sample().get(row));
                        sum = sum.plus(Exact.of(2, 0).times(term));
                      }
                      y.sample().expect(item, column, 0, sum, rows);
                    });
          });
    }
  }

  @OnEveryTarget
  void ger(Target target) {
    try (Rig rig = new Rig(target)) {
      inBothOrientations(target, rig, target.type().isComplex() ? "gerc" : "ger", target.cases(8));
    }
  }

  /** The Gram matrix of a table is split along the table's rows. */
  @OnEveryTarget
  void syrk(Target target) {
    assumeFalse(target.compilesSlowly());
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          6,
          index -> {
            int side = rig.oneOf(3, 8, 21, 37, 70);
            String routine = target.type().isComplex() && index % 2 == 0 ? "herk" : "syrk";
            rig.check(routine, side, 1, 1000 + 300_000 / (side * side), 1);
          });
    }
  }
}
