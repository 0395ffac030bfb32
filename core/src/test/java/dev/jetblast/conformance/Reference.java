package dev.jetblast.conformance;

import dev.jetblast.internal.trial.Exact;
import java.util.function.IntFunction;

/** Plain linear algebra in {@link Exact}. */
final class Reference {
  /** A matrix by its elements. */
  interface Matrix {
    Exact get(int row, int column);

    default Matrix transposed() {
      return (row, column) -> get(/* row= */ column, /* column= */ row);
    }
  }

  private Reference() {}

  static Exact sum(int terms, IntFunction<Exact> term) {
    Exact sum = Exact.ZERO;
    for (int index = 0; index < terms; index++) {
      sum = sum.plus(term.apply(index));
    }
    return sum;
  }
}
