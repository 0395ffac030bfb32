package dev.jetblast.internal.cpu;

import dev.jetblast.internal.cpu.kernel.FewRowsLoop;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.operation.Precision;

/**
 * All that decides how a single product fills its vectors. Costs are in half cycles, of which a
 * multiply-add of vectors takes one.
 *
 * @param precision that of the sums
 * @param direct whether c is dense, and kernels can use all three operands as they are stored
 */
record GemmShape(
    Precision precision,
    long rows,
    long columns,
    long depth,
    long aRowStride,
    long aColumnStride,
    long bRowStride,
    long bColumnStride,
    boolean direct) {

  /** What the lanes of a vector hold. */
  enum Method {
    /** Part of a column of c. */
    COLUMNS,
    /** Part of a row of c, which the kernel transposes. */
    ROWS,
    /** The same, with all sums in scratch until they are transposed. */
    STAGED_ROWS,
    /** A short column of c, once for each of several steps of the depth. */
    STEPS,
    /** Terms of one element, where the rows of a are runs. */
    DOTS,
    /** The same in the transposed product. */
    TRANSPOSED_DOTS
  }

  private static final double NEVER = Double.POSITIVE_INFINITY;

  /** A step of the depth waits this long for the one before, however few its sums. */
  private static final int LATENCY = 8;

  /** What a kernel for the exact shape, which goes by columns, would save outside its loops. */
  private static final int START = 200;

  /** The Java around each call of a kernel in a method that needs several. */
  private static final int CALL = 500;

  /** Where a lane sums the whole depth, the errors of like terms pile up. */
  static final int MOST_DEPTH = 4096;

  /** {@link Method#ROWS} does not read b in order, so that should fit the second-level cache. */
  private static final int MOST_BYTES_BY_ROWS = 1 << 20;

  /** Dot products read a once for every few columns, and threads share only its rows. */
  private static final int MOST_COLUMNS_OF_DOTS = 24;

  /** A product of up to this cost is in the caches and on one thread, so it may have more. */
  private static final int MOST_COST_OF_WIDE_DOTS = 60_000;

  Method cheapest() {
    double least = byColumns();
    return least <= 2 * START ? Method.COLUMNS : cheaperThan(least);
  }

  private Method cheaperThan(double byColumns) {
    int elements = Kernels.elements(precision);
    boolean fewRows = rows > 1 && rows < elements;
    if (!Kernels.TARGET.isMachineCode()) {
      // The other kernels are too long for a JVM class.
      boolean turns = fewRows && bColumnStride == 1 && byStagedRows(elements) < byColumns;
      return turns ? Method.STAGED_ROWS : Method.COLUMNS;
    }
    double byRows = fewRows && bColumnStride == 1 ? byRows(elements) : NEVER;
    double stagedRows = fewRows && bColumnStride == 1 ? byStagedRows(elements) : NEVER;
    double bySteps = fewRows && bRowStride == 1 ? bySteps() : NEVER;
    double dots = aColumnStride == 1 ? byDots(rows, columns, bRowStride == 1) : NEVER;
    double transposedDots =
        bRowStride == 1 && 2 * rows <= elements
            ? byDots(columns, rows, aColumnStride == 1) + 3 * CALL + 2.0 * rows * columns
            : NEVER;
    double least =
        Math.min(Math.min(Math.min(byRows, stagedRows), bySteps), Math.min(dots, transposedDots));
    if (byColumns <= least) {
      return Method.COLUMNS;
    } else if (least == byRows || least == stagedRows) {
      return least == byRows ? Method.ROWS : Method.STAGED_ROWS;
    }
    return least == bySteps ? Method.STEPS : least == dots ? Method.DOTS : Method.TRANSPOSED_DOTS;
  }

  private double byColumns() {
    long vectors = vectors(rows);
    long transposing = aRowStride != 1 && rows > 1 ? 7 * vectors - 3 : 0;
    return (double) depth * (Math.max(LATENCY, vectors * columns * components()) + transposing)
        + (double) vectors * columns;
  }

  private double byRows(int elements) {
    return direct
            && depth <= MOST_DEPTH
            && 4 * rows <= 3L * elements
            && (double) depth * columns * precision.bytes() <= MOST_BYTES_BY_ROWS
        ? START + alongRows() + 3.5 * columns
        : NEVER;
  }

  private double byStagedRows(int elements) {
    return 2 * rows <= elements && columns >= elements
        ? 3 * CALL + alongRows() + (3.5 + rows / 2.0) * columns
        : NEVER;
  }

  private double alongRows() {
    return (double) depth * Math.max(LATENCY, rows * vectors(columns) * components());
  }

  private double bySteps() {
    int steps = FewRowsLoop.steps(precision, rows);
    if (!direct || precision.isComplex() || steps < 2 || depth > MOST_DEPTH) {
      return NEVER;
    }
    if (aRowStride == 1 ? aColumnStride != rows : aColumnStride != 1) {
      return NEVER;
    }
    double joining = aRowStride == 1 ? 1 : rows;
    return START
        + columns * (7 + (double) depth / steps)
        + joining * (columns / 8 + 1) * depth / steps;
  }

  /** Folding the lanes of each element costs as much as a few vectors of the depth. */
  private double byDots(long lines, long others, boolean othersAreRuns) {
    long vectors = vectors(depth);
    double copying = othersAreRuns ? 0 : 3 * CALL + (double) depth * others;
    double line = others * components() * (0.85 * vectors + 1 + 2 * components()) + 1.6 * vectors;
    double cost = START + copying + lines * line;
    return vectors < 2 || (others > MOST_COLUMNS_OF_DOTS && cost > MOST_COST_OF_WIDE_DOTS)
        ? NEVER
        : cost;
  }

  private long vectors(long length) {
    int elements = Kernels.elements(precision);
    return (length + elements - 1) >> Integer.numberOfTrailingZeros(elements);
  }

  private int components() {
    return precision.components();
  }
}
