package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.operation.Precision;

/**
 * What the lanes of a vector hold in a single product. Costs are in half cycles, of which a
 * multiply-add of vectors takes one.
 */
enum GemmMethod {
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
  TRANSPOSED_DOTS;

  private static final double NEVER = Double.POSITIVE_INFINITY;

  /** A step of the depth waits this long for the one before, however few its sums. */
  private static final int LATENCY = 8;

  /** What a kernel for the exact shape, which goes by columns, would save outside its loops. */
  private static final int START = 200;

  /** The Java around each call of a kernel in a method that needs several. */
  private static final int CALL = 500;

  /** Where a lane sums the whole depth, the errors of like terms pile up. */
  static final int MOST_DEPTH = 4096;

  /** {@link #ROWS} does not read b in order, so that should fit the second-level cache. */
  private static final int MOST_BYTES_BY_ROWS = 1 << 20;

  /** Dot products read a once for every few columns, and threads share only its rows. */
  private static final int MOST_COLUMNS_OF_DOTS = 24;

  /** A product of up to this cost is in the caches and on one thread, so it may have more. */
  private static final int MOST_COST_OF_WIDE_DOTS = 60_000;

  /**
   * Chooses by the shape and the strides alone. They are passed one by one, since an object would
   * show in the time of a tiny product.
   *
   * @param type that of the sums
   * @param direct whether c is dense, and kernels can use all three operands as they are stored
   */
  static GemmMethod cheapest(
      Precision type,
      long rows,
      long columns,
      long depth,
      long aRowStride,
      long aColumnStride,
      long bRowStride,
      long bColumnStride,
      boolean direct) {
    double byColumns = byColumns(type, rows, columns, depth, aRowStride != 1 && rows > 1);
    if (byColumns <= 2 * START) {
      return COLUMNS;
    }
    int elements = Kernels.elements(type);
    boolean fewRows = rows > 1 && rows < elements;
    boolean turns = fewRows && bColumnStride == 1;
    double stagedRows = turns ? byStagedRows(type, rows, columns, depth) : NEVER;
    if (!Kernels.TARGET.isMachineCode()) {
      // The other kernels are too long for a JVM class.
      return stagedRows < byColumns ? STAGED_ROWS : COLUMNS;
    }
    boolean oneCall = direct && depth <= MOST_DEPTH;
    double byRows = turns && oneCall ? byRows(type, rows, columns, depth) : NEVER;
    double bySteps =
        fewRows && oneCall && bRowStride == 1 && aColumnStride == (aRowStride == 1 ? rows : 1)
            ? bySteps(type, rows, columns, depth, aRowStride != 1)
            : NEVER;
    double dots = aColumnStride == 1 ? byDots(type, rows, columns, depth, bRowStride != 1) : NEVER;
    double transposedDots = NEVER;
    if (bRowStride == 1 && 2 * rows <= elements) {
      transposedDots =
          byDots(type, /* rows= */ columns, /* columns= */ rows, depth, aColumnStride != 1)
              + 3 * CALL
              + 2.0 * rows * columns;
    }
    double least =
        Math.min(Math.min(Math.min(byRows, stagedRows), bySteps), Math.min(dots, transposedDots));
    if (byColumns <= least) {
      return COLUMNS;
    } else if (least == byRows || least == stagedRows) {
      return least == byRows ? ROWS : STAGED_ROWS;
    }
    return least == bySteps ? STEPS : least == dots ? DOTS : TRANSPOSED_DOTS;
  }

  private static double byColumns(
      Precision type, long rows, long columns, long depth, boolean transposesA) {
    long vectors = vectors(type, rows);
    long step = Math.max(LATENCY, vectors * columns * type.components());
    return (double) depth * (step + (transposesA ? 7 * vectors - 3 : 0))
        + (double) vectors * columns;
  }

  private static double byRows(Precision type, long rows, long columns, long depth) {
    return 4 * rows <= 3L * Kernels.elements(type)
            && (double) depth * columns * type.bytes() <= MOST_BYTES_BY_ROWS
        ? START + alongRows(type, rows, columns, depth) + 3.5 * columns
        : NEVER;
  }

  private static double byStagedRows(Precision type, long rows, long columns, long depth) {
    return 2 * rows <= Kernels.elements(type) && columns >= Kernels.elements(type)
        ? 3 * CALL + alongRows(type, rows, columns, depth) + (3.5 + rows / 2.0) * columns
        : NEVER;
  }

  private static double alongRows(Precision type, long rows, long columns, long depth) {
    return (double) depth * Math.max(LATENCY, rows * vectors(type, columns) * type.components());
  }

  private static double bySteps(
      Precision type, long rows, long columns, long depth, boolean joinsRows) {
    int steps = FewRowsLoop.steps(type, rows);
    if (type.isComplex() || steps < 2) {
      return NEVER;
    }
    double turns = (double) depth / steps;
    return START + columns * (7 + turns) + turns * (joinsRows ? rows : 1) * (columns / 8 + 1);
  }

  /** Folding the lanes of each element costs as much as a few vectors of the depth. */
  private static double byDots(
      Precision type, long rows, long columns, long depth, boolean copiesB) {
    long vectors = vectors(type, depth);
    int components = type.components();
    double copying = copiesB ? 3 * CALL + (double) depth * columns : 0;
    double row = columns * components * (0.85 * vectors + 1 + 2 * components) + 1.6 * vectors;
    double cost = START + copying + rows * row;
    return vectors < 2 || (columns > MOST_COLUMNS_OF_DOTS && cost > MOST_COST_OF_WIDE_DOTS)
        ? NEVER
        : cost;
  }

  private static long vectors(Precision type, long length) {
    int elements = Kernels.elements(type);
    return (length + elements - 1) >> Integer.numberOfTrailingZeros(elements);
  }
}
