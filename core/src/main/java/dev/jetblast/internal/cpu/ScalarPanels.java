package dev.jetblast.internal.cpu;

/** The packed product without the Vector API, for all types. */
final class ScalarPanels implements Panels {
  private static final int STRIP_ROWS = 2;
  private static final int STRIP_COLUMNS = 4;

  private final double[] a = new double[MOST_ROWS * MOST_DEPTH];
  private final double[] b = new double[MOST_COLUMNS * LINE];
  private final double[] sums = new double[MOST_ROWS * MOST_COLUMNS];

  @Override
  public int stripRows() {
    return STRIP_ROWS;
  }

  @Override
  public int stripColumns() {
    return STRIP_COLUMNS;
  }

  @Override
  public double get(boolean left, int index) {
    return (left ? a : b)[index];
  }

  @Override
  public void set(boolean left, int index, double value) {
    (left ? a : b)[index] = value;
  }

  @Override
  public double sum(int row, int column) {
    return sums[row + column * MOST_ROWS];
  }

  @Override
  public void multiply(int row, int firstColumn, int depth, boolean first) {
    int aStart = row * MOST_DEPTH;
    for (int column = firstColumn; column < firstColumn + STRIP_COLUMNS; column += 2) {
      int left = row + column * MOST_ROWS;
      int right = left + MOST_ROWS;
      double topLeft = first ? 0 : sums[left];
      double bottomLeft = first ? 0 : sums[left + 1];
      double topRight = first ? 0 : sums[right];
      double bottomRight = first ? 0 : sums[right + 1];
      for (int step = 0; step < depth; step++) {
        double top = a[aStart + step * STRIP_ROWS];
        double bottom = a[aStart + step * STRIP_ROWS + 1];
        double leftFactor = b[column * LINE + step];
        double rightFactor = b[(column + 1) * LINE + step];
        topLeft += top * leftFactor;
        bottomLeft += bottom * leftFactor;
        topRight += top * rightFactor;
        bottomRight += bottom * rightFactor;
      }
      sums[left] = topLeft;
      sums[left + 1] = bottomLeft;
      sums[right] = topRight;
      sums[right + 1] = bottomRight;
    }
  }
}
