package dev.jetblast.conformance;

import dev.jetblast.ElementType;
import dev.jetblast.Layout;
import dev.jetblast.Triangle;
import dev.jetblast.TriangularMatrix;

/**
 * A stored triangle in a random layout, and the whole matrix that it stands for. Positions follow
 * the reference BLAS's documentation of each storage.
 */
record Half(
    TriangularMatrix<ElementType> view,
    Sample sample,
    Meaning meaning,
    boolean transposed,
    boolean conjugate) {
  enum Storage {
    FULL,
    BAND,
    PACKED
  }

  enum Meaning {
    TRIANGLE,
    UNIT_TRIANGLE,
    SYMMETRIC,
    HERMITIAN
  }

  static Half of(Rig rig, int size, Storage storage, Meaning meaning, Rig.Values values) {
    boolean byRows = rig.random.nextBoolean();
    boolean lower = rig.random.nextBoolean();
    int band = storage == Storage.BAND ? rig.oneOf(0, 1, 2, 7, 40, 71) : size;
    int length = storage == Storage.BAND ? band + 1 : size;
    boolean aligned = rig.random.nextBoolean();
    // Band storage shifts each line by one, so its lines are aligned when the step is one more.
    int shift = storage == Storage.BAND ? 1 : 0;
    int leading = aligned ? Math.ceilDiv(length, 8) * 8 + shift : length + rig.oneOf(0, 1);
    int offset = aligned ? 0 : rig.oneOf(0, 1, 3);
    // Whether a line starts at the diagonal rather than ending there.
    boolean fromDiagonal = lower != byRows;
    rig.note(
        meaning,
        size,
        storage,
        lower ? "lower" : "upper",
        "byRows",
        byRows,
        "band",
        band,
        "leading",
        leading,
        "offset",
        offset);
    Sample.Locator anywhere =
        (item, row, column) -> {
          int line = byRows ? row : column;
          int place = byRows ? column : row;
          return offset
              + switch (storage) {
                case FULL -> line * leading + place;
                case BAND -> line * leading + place - line + (fromDiagonal ? 0 : band);
                case PACKED ->
                    place + (fromDiagonal ? line * (2 * size - line - 1) : line * (line + 1)) / 2;
              };
        };
    int nearest = meaning == Meaning.UNIT_TRIANGLE ? 1 : 0;
    Sample sample =
        rig.sample(
            size == 0 ? offset : anywhere.position(0, size - 1, size - 1) + 1,
            1,
            size,
            size,
            (item, row, column) -> {
              int distance = lower ? row - column : column - row;
              return distance >= nearest && distance <= band
                  ? anywhere.position(item, row, column)
                  : -1;
            },
            false,
            (row, column, part) ->
                meaning == Meaning.HERMITIAN && row == column && part == 1
                    ? Double.NaN
                    : values.at(row, column, part));
    Layout layout = byRows ? Layout.ROW_MAJOR : Layout.COLUMN_MAJOR;
    Triangle triangle = lower ? Triangle.LOWER : Triangle.UPPER;
    var view =
        switch (storage) {
          case FULL ->
              sample.buffer.asMatrix(layout, offset, size, size, leading).triangular(triangle);
          case BAND ->
              sample
                  .buffer
                  .asBand(layout, offset, size, size, lower ? band : 0, lower ? 0 : band, leading)
                  .triangular(triangle);
          case PACKED -> sample.buffer.asPacked(layout, offset, size, triangle);
        };
    return new Half(nearest == 1 ? view.unitDiagonal() : view, sample, meaning, false, false);
  }

  /**
   * A triangle that is plain or has a unit diagonal, and is taken as it is, transposed or adjoint.
   */
  static Half triangle(Rig rig, int size, Storage storage, Rig.Values values) {
    Half half =
        of(
            rig,
            size,
            storage,
            rig.random.nextBoolean() ? Meaning.TRIANGLE : Meaning.UNIT_TRIANGLE,
            values);
    int operation = rig.random.nextInt(3);
    rig.note("taken as", "NTC".charAt(operation));
    var view =
        operation == 0 ? half.view : operation == 1 ? half.view.transposed() : half.view.adjoint();
    return new Half(view, half.sample, half.meaning, operation > 0, operation == 2);
  }

  /**
   * Values of a triangle that can be solved with: exactly in integers, else dominated by its
   * diagonal.
   */
  static Rig.Values solvable(Rig rig, int size) {
    return (row, column, part) -> {
      if (rig.integers) {
        int[][] diagonals = {{1, 0}, {-2, 0}, {-1, 1}, {7, 0}, {1, -2}, {2, 1}};
        return row == column ? diagonals[row % diagonals.length][part] : rig.random.nextInt(-1, 2);
      }
      return rig.format.round(row == column ? 3 + rig.value() : rig.value() / (2 * size));
    };
  }

  /** Any element of the matrix that this stands for. */
  Exact get(int row, int column) {
    Exact value =
        transposed ? untransposed(/* row= */ column, /* column= */ row) : untransposed(row, column);
    return conjugate ? value.conjugated() : value;
  }

  private Exact untransposed(int row, int column) {
    if (row == column && meaning == Meaning.UNIT_TRIANGLE) {
      return Exact.ONE;
    }
    if (sample.isStored(row, column)) {
      Exact stored = sample.get(0, row, column);
      return row == column && meaning == Meaning.HERMITIAN ? stored.realPart() : stored;
    }
    boolean mirrored = meaning == Meaning.SYMMETRIC || meaning == Meaning.HERMITIAN;
    if (!mirrored || !sample.isStored(/* row= */ column, /* column= */ row)) {
      return Exact.ZERO;
    }
    Exact mirror = sample.get(0, /* row= */ column, /* column= */ row);
    return meaning == Meaning.HERMITIAN ? mirror.conjugated() : mirror;
  }

  /** The mirror image of a term that is added to this matrix. */
  Exact mirror(Exact term) {
    return meaning == Meaning.HERMITIAN ? term.conjugated() : term;
  }

  /** Expects a stored element; a Hermitian diagonal becomes real. */
  void expect(int row, int column, Exact value, int terms) {
    sample.expect(
        0,
        row,
        column,
        meaning == Meaning.HERMITIAN && row == column ? value.realPart() : value,
        terms);
  }
}
