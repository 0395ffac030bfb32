package dev.jetblast.internal.trial;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/** The elements of a batch of matrices, computed on demand by the textbook's formulas. */
public interface Values {
  /** The period of the rows and columns of values that repeat. No tile size shares this prime. */
  int PERIOD = 61;

  Exact at(long item, long row, long column);

  /** Whether rows and columns repeat, so that even a large product has few different sums. */
  default boolean repeats() {
    return false;
  }

  /** A part of a matrix. */
  interface Part {
    boolean holds(long row, long column);
  }

  /** A formula for the elements, with whether it has the period {@link #PERIOD}. */
  static Values of(boolean repeats, Values formula) {
    record Repeating(Values formula) implements Values {
      @Override
      public Exact at(long item, long row, long column) {
        return formula.at(item, row, column);
      }

      @Override
      public boolean repeats() {
        return true;
      }
    }
    return repeats ? new Repeating(formula) : formula;
  }

  static Values constant(Exact value) {
    return of(true, (_, _, _) -> value);
  }

  default Values map(UnaryOperator<Exact> change) {
    return of(repeats(), (item, row, column) -> change.apply(at(item, row, column)));
  }

  default Values combined(Values other, BinaryOperator<Exact> operation) {
    return of(
        repeats() && other.repeats(),
        (item, row, column) -> operation.apply(at(item, row, column), other.at(item, row, column)));
  }

  default Values plus(Values other) {
    return combined(other, Exact::plus);
  }

  /** As in BLAS, a factor of zero gives zero even where these are NaN. */
  default Values scaled(Values factor) {
    return factor.combined(this, Exact::scaling);
  }

  default Values transposed() {
    return of(repeats(), (item, row, column) -> at(item, /* row= */ column, /* column= */ row));
  }

  /** The transpose, conjugated if asked. */
  default Values transposed(boolean conjugate) {
    return conjugate ? transposed().map(Exact::conjugated) : transposed();
  }

  default Values plusTranspose(boolean conjugate) {
    return plus(transposed(conjugate));
  }

  /** Zeros outside a part. */
  default Values within(Part part) {
    return (item, row, column) -> part.holds(row, column) ? at(item, row, column) : Exact.ZERO;
  }

  /** The matrix product, with the given inner dimension. */
  default Values times(Values other, long depth) {
    Values product = new ProductValues(this, other, depth);
    boolean repeats = repeats() && other.repeats();
    return of(repeats, depth < 4 ? product : product.cached(repeats, other.repeats()));
  }

  /** Computes each element once, or each in one period of the rows or columns. */
  default Values cached(boolean rowsRepeat, boolean columnsRepeat) {
    Values tiles = new CachedValues(this);
    return (item, row, column) ->
        tiles.at(item, rowsRepeat ? row % PERIOD : row, columnsRepeat ? column % PERIOD : column);
  }

  /** The x for which this triangle times x is the right side, by substitution. */
  default Values solved(Values right, long size, boolean lower) {
    Map<List<Long>, Exact[]> columns = new HashMap<>();
    return (item, row, column) ->
        columns
            .computeIfAbsent(
                List.of(item, column),
                _ -> {
                  Exact[] x = new Exact[(int) size];
                  for (int done = 0; done < size; done++) {
                    int next = lower ? done : x.length - 1 - done;
                    Exact.Sum known = new Exact.Sum();
                    for (int step = 0; step < done; step++) {
                      int other = lower ? step : x.length - 1 - step;
                      known.add(at(item, next, other), x[other]);
                    }
                    Exact rest = right.at(item, next, column).plus(known.value().negated());
                    x[next] = rest.over(at(item, next, next));
                  }
                  return x;
                })[(int) row];
  }
}
