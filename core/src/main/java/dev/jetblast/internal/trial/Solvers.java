package dev.jetblast.internal.trial;

import static dev.jetblast.internal.trial.Operand.Role.IN;
import static dev.jetblast.internal.trial.Operand.Role.INOUT;

import dev.jetblast.internal.trial.MatrixShape.Kind;
import dev.jetblast.internal.trial.MatrixShape.Storage;
import dev.jetblast.internal.trial.Routine.Level;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongBinaryOperator;
import java.util.stream.LongStream;

/**
 * Factorizations of side m, and solutions for n columns. For exact inputs a matrix is made from
 * factors with powers of two on their diagonals, so that finding them again rounds nothing. On
 * other inputs the results are judged by their residuals.
 */
final class Solvers {
  private Solvers() {}

  static List<Routine> routines() {
    Consumer<Shapes> solutions = all -> all.add(2, 16, 1, 1, all.elements / 1024);
    return List.of(
        routine("getrf", "mb", Solvers::getrf).timedOn(Solvers::batches),
        routine("getrs", "mnb", t -> solveByLu(t, false)).timedOn(solutions),
        routine("gesv", "mnb", t -> solveByLu(t, true)).timedOn(solutions),
        routine("potrf", "mb", Solvers::potrf).timedOn(Solvers::batches),
        routine("potrs", "mnb", Solvers::potrs).timedOn(solutions),
        routine("posv", "mnb", Solvers::posv).timedOn(solutions));
  }

  private static Routine routine(String name, String sizes, Consumer<Trial> description) {
    return new Routine(name, Level.PRODUCTS, sizes, description)
        .blockedBeyond(name.startsWith("po") ? 64 : 32)
        .only(type -> !Format.isNarrow(type));
  }

  private static void batches(Shapes all) {
    for (long size : new long[] {8, 16, 32, 61}) {
      all.add(1, size, 1, 1, all.elements / 4 / (size * size));
    }
  }

  /** A lower triangle whose diagonal alternates between two numbers. */
  private static Values lower(Values others, double even, double odd) {
    Values below = others.within((row, column) -> row > column);
    return (item, row, column) ->
        row == column ? Exact.of(row % 2 == 0 ? even : odd, 0) : below.at(item, row, column);
  }

  static Indices status(Trial t) {
    Indices status = t.indices("status", t.call.batch());
    status.become(() -> LongStream.range(0, t.call.batch()).map(_ -> 0));
    return status;
  }

  /** The factors of P A = L U, and the row of A that is each row of P A. */
  private record Lu(
      Operand a,
      Indices pivots,
      Indices status,
      Values lower,
      Values upper,
      LongBinaryOperator rows) {
    Values permuted(Values values) {
      return (item, row, column) -> values.at(item, rows.applyAsLong(item, row), column);
    }
  }

  private static Lu getrf(Trial t) {
    Operand a = t.matrix("a", t.m, t.m, INOUT);
    Indices pivots = t.indices("pivots", t.m * t.call.batch());
    Indices status = status(t);
    t.runsInPlace(() -> t.blas.getrf(a.matrices(), pivots.buffer, status.buffer));
    t.multiplyAdds(Math.pow((double) t.m, 3) / 3);
    if (!t.exact()) {
      Values found = a.result();
      Values upper = found.within((row, column) -> row <= column);
      Lu lu =
          new Lu(
              a,
              pivots,
              status,
              lower(found, 1, 1),
              upper,
              (item, row) -> origin(t, pivots, item, row));
      a.satisfies(lu.lower.times(upper, t.m), lu.permuted(a), Bound.sum(t.m));
      return lu;
    }
    // Below the diagonal all is small, so that the pivot is never in doubt.
    Values lower = lower(t.random().scaled(Values.constant(Exact.of(0.125, 0))), 1, 1);
    Values upper = lower(t.random(), 4, -2).transposed();
    a.holds(rotated(t, lower.times(upper, t.m)));
    a.becomes(lower.within((row, column) -> row > column).plus(upper), Bound.EXACT);
    pivots.become(() -> LongStream.range(0, t.call.batch()).flatMap(item -> swaps(t.m, item)));
    return new Lu(
        a, pivots, status, lower, upper, (item, row) -> Math.floorMod(row - shift(item), t.m));
  }

  /** Undoes the row swaps, the last first. */
  private static long origin(Trial t, Indices pivots, long item, long row) {
    long place = row;
    for (long step = t.m - 1; step >= 0; step--) {
      long other = pivots.result()[(int) (item * t.m + step)];
      place = place == step ? other : place == other ? step : place;
    }
    return place;
  }

  private static long shift(long item) {
    return 1 + item % PeriodicIntegers.ITEM_PERIOD;
  }

  private static Values rotated(Trial t, Values values) {
    return (item, row, column) -> values.at(item, (row + shift(item)) % t.m, column);
  }

  /** The swaps that put the rotated rows of an item back in order. */
  private static LongStream swaps(long size, long item) {
    long[] rows = LongStream.range(0, size).map(row -> (row + shift(item)) % size).toArray();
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

  /** Only getrf can make pivots, so getrs runs after it, as it does within gesv. */
  private static void solveByLu(Trial t, boolean inOneCall) {
    Lu lu = getrf(t);
    Runnable factor = t.action();
    Operand b = t.matrix("b", t.m, t.n, INOUT);
    t.runsInPlace(
        () -> {
          if (inOneCall) {
            t.blas.gesv(lu.a.matrices(), lu.pivots.buffer, b.matrices(), lu.status.buffer);
          } else {
            factor.run();
            t.blas.getrs(lu.a.matrices(), lu.pivots.buffer, b.matrices());
          }
        });
    t.multiplyAdds((double) t.m * t.m * (t.m / 3.0 + t.n));
    Values x = t.exact() ? t.random() : b.result();
    Values product = lu.lower.times(lu.upper.times(x, t.m), t.m);
    if (t.exact()) {
      b.holds(rotated(t, product)).becomes(x, Bound.EXACT);
    } else {
      b.satisfies(product, lu.permuted(b), Bound.sum(2 * t.m));
    }
  }

  /** Changes between L and the stored triangle, which is L or its adjoint. */
  private static Values asLower(Operand a, Values triangle) {
    return a.isLower() ? triangle : triangle.transposed(true);
  }

  /** A matrix, and its factor L. */
  private record Cholesky(Operand a, Indices status, Values lower) {}

  private static Cholesky potrf(Trial t) {
    Operand a = t.triangle("a", Storage.FULL, Kind.HERMITIAN, INOUT);
    Indices status = status(t);
    t.runsInPlace(() -> t.blas.potrf(a.triangles(), status.buffer));
    t.multiplyAdds(Math.pow((double) t.m, 3) / 6);
    Values lower = t.exact() ? lower(t.random(), 2, 1) : asLower(a, a.result());
    Values product = lower.times(lower.transposed(true), t.m);
    if (t.exact()) {
      a.holds(product).becomes(asLower(a, lower), Bound.EXACT);
    } else {
      t.makeSolvable(a);
      a.satisfies(product, a, Bound.sum(t.m));
    }
    return new Cholesky(a, status, lower);
  }

  private static void posv(Trial t) {
    Cholesky factored = potrf(t);
    Operand b = t.matrix("b", t.m, t.n, INOUT);
    t.runsInPlace(() -> t.blas.posv(factored.a.hermitians(), b.matrices(), factored.status.buffer));
    t.multiplyAdds((double) t.m * t.m * (t.m / 6.0 + t.n));
    isSolved(t, factored.lower, b);
  }

  private static void potrs(Trial t) {
    Operand a = t.triangle("a", Storage.FULL, Kind.TRIANGULAR, IN);
    Operand b = t.matrix("b", t.m, t.n, INOUT);
    t.runsInPlace(() -> t.blas.potrs(a.triangles(), b.matrices()));
    t.multiplyAdds((double) t.m * t.m * t.n);
    if (t.exact()) {
      a.holds(asLower(a, lower(t.random(), 2, 1)));
    } else {
      t.makeSolvable(a);
    }
    isSolved(t, asLower(a, a), b);
  }

  private static void isSolved(Trial t, Values lower, Operand b) {
    Values x = t.exact() ? t.random() : b.result();
    Values product = lower.times(lower.transposed(true).times(x, t.m), t.m);
    if (t.exact()) {
      b.holds(product).becomes(x, Bound.EXACT);
    } else {
      b.satisfies(product, b, Bound.sum(2 * t.m));
    }
  }
}
