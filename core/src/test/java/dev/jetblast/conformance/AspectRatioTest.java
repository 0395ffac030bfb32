package dev.jetblast.conformance;

import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.ElementType;
import dev.jetblast.conformance.Targets.Target;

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
