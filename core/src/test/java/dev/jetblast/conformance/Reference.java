package dev.jetblast.conformance;

import java.util.Arrays;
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

  /** Substitutes forwards or backwards, whichever the triangle needs. */
  static Exact[] solve(int size, Matrix triangle, IntFunction<Exact> right) {
    boolean lower = true;
    for (int row = 0; row < size; row++) {
      for (int column = row + 1; column < size; column++) {
        lower &= triangle.get(row, column).isZero();
      }
    }
    Exact[] solution = new Exact[size];
    for (int step = 0; step < size; step++) {
      int row = lower ? step : size - 1 - step;
      Exact known =
          sum(
              size,
              column ->
                  solution[column] == null
                      ? Exact.ZERO
                      : triangle.get(row, column).times(solution[column]));
      solution[row] =
          right.apply(row).plus(Exact.of(-1, 0).times(known)).over(triangle.get(row, row));
    }
    return solution;
  }

  /** Right-hand sides, one for each column. In integers they are made from an integer solution. */
  static Rig.Values rightSides(Rig rig, int size, int columns, Matrix triangle) {
    if (!rig.integers) {
      return rig.values();
    }
    Exact[][] products = new Exact[columns][size];
    for (Exact[] product : products) {
      Exact[] solution = new Exact[size];
      Arrays.setAll(
          solution,
          _ ->
              Exact.of(
                  rig.random.nextInt(-1, 2), rig.type.isComplex() ? rig.random.nextInt(-1, 2) : 0));
      Arrays.setAll(
          product, row -> sum(size, column -> triangle.get(row, column).times(solution[column])));
    }
    return (row, column, part) ->
        (part == 0 ? products[column][row].real() : products[column][row].imaginary()).high();
  }
}
