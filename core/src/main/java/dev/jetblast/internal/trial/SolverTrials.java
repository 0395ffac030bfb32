package dev.jetblast.internal.trial;

import dev.jetblast.Complex;
import dev.jetblast.ElementType;
import dev.jetblast.IndexBuffer;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/**
 * Factorizations of side m, and solutions for n columns. A matrix is made from factors with powers
 * of two on their diagonals, so that finding them again rounds nothing.
 */
final class SolverTrials {
  private SolverTrials() {}

  static List<Routine> routines() {
    Predicate<ElementType> wide = type -> type.bytes() > 2;
    return List.of(
        new Routine("getrf", "mb", wide, trial -> lowerUpper(trial, false)),
        new Routine("getrs", "mnb", wide, trial -> lowerUpper(trial, true)),
        new Routine("potrf", "mb", wide, SolverTrials::potrf),
        new Routine("potrs", "mnb", wide, SolverTrials::potrs));
  }

  /** A lower triangle whose diagonal alternates between two numbers. */
  private static Values lower(Values others, double even, double odd) {
    return new Values(
        (item, row, column) ->
            row > column
                ? others.at(item, row, column)
                : new Complex(row < column ? 0 : row % 2 == 0 ? even : odd, 0));
  }

  private static Values lowerTimesUpper(Values lower, Values upper) {
    return new Values(
        (item, row, column) -> lower.times(upper, Math.min(row, column) + 1).at(item, row, column));
  }

  /** Only getrf can make pivots, so the trial of getrs runs both. */
  private static <T extends ElementType> void lowerUpper(Trial<T> trial, boolean solve) {
    Call call = trial.call;
    long size = call.m();
    // Below the diagonal all is small, so that the pivot is never in doubt.
    Values lower = lower(trial.random().scaled(0.125), 1, 1);
    Values upper = lower(trial.random(), 4, -2).transposed();
    Values product = lowerTimesUpper(lower, upper);
    Values rotated =
        new Values((item, row, column) -> product.at(item, (row + shift(item)) % size, column));
    var a = trial.matrix(size, size, rotated);
    var as = trial.matrices(a);
    IndexBuffer pivots = trial.blas.allocateIndices(size * call.batch());
    IndexBuffer status = trial.blas.allocateIndices(call.batch());
    a.becomes(lower.within((row, column) -> row > column).plus(upper));
    trial.expects(status, _ -> LongStream.of(0));
    trial.expects(pivots, item -> swapsThatUndo(size, shift(item)));
    Runnable factor = () -> trial.blas.getrf(as, pivots, status);
    if (!solve) {
      trial.runsInPlace(factor);
      return;
    }
    Values solution = trial.random();
    Values inOrder = lower.times(upper.times(solution, size), size);
    var b =
        trial.matrix(
            size,
            call.n(),
            new Values(
                (item, row, column) -> inOrder.at(item, (row + shift(item)) % size, column)));
    var bs = trial.matrices(b);
    b.becomes(solution);
    trial.runsInPlace(
        () -> {
          factor.run();
          trial.blas.getrs(as, pivots, bs);
        });
  }

  private static long shift(long item) {
    return 1 + item % Values.ITEM_PERIOD;
  }

  private static LongStream swapsThatUndo(long size, long shift) {
    long[] rows = LongStream.range(0, size).map(row -> (row + shift) % size).toArray();
    LongStream.Builder swaps = LongStream.builder();
    for (int step = 0; step < size; step++) {
      int found = step;
      while (rows[found] != step) {
        found++;
      }
      rows[found] = rows[step];
      swaps.add(found);
    }
    return swaps.build();
  }

  private static <T extends ElementType> void potrf(Trial<T> trial) {
    long size = trial.call.m();
    Values factor = lower(trial.random(), 2, 1);
    var a =
        trial.matrix(size, size, false, Trial.LOWER, lowerTimesUpper(factor, factor.turned(true)));
    var as = trial.triangles(a);
    IndexBuffer status = trial.blas.allocateIndices(trial.call.batch());
    trial.runsInPlace(() -> trial.blas.potrf(as, status));
    a.becomes(factor);
    trial.expects(status, _ -> LongStream.of(0));
  }

  private static <T extends ElementType> void potrs(Trial<T> trial) {
    long size = trial.call.m();
    Values factor = lower(trial.random(), 2, 1);
    Values solution = trial.random();
    var as = trial.triangles(trial.matrix(size, size, false, Trial.LOWER, factor));
    var b =
        trial.matrix(
            size, trial.call.n(), factor.times(factor.turned(true).times(solution, size), size));
    var bs = trial.matrices(b);
    trial.runsInPlace(() -> trial.blas.potrs(as, bs));
    b.becomes(solution);
  }
}
