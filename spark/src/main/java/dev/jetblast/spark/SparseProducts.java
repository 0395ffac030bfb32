package dev.jetblast.spark;

/** Products with a sparse block that are better done on the host, entry by entry. */
final class SparseProducts {
  /** These loops are about this much slower for each multiplication than GEMM on one core. */
  private static final int SLOWDOWN = 24;

  /** A sparse block is not made dense if that would take more than 128 MiB. */
  private static final long LARGEST_EXPANDED = 1 << 24;

  private SparseProducts() {}

  /** Whether to multiply on the host. Otherwise the blocks are made dense for the device. */
  static boolean isPreferred(Block a, Block b) {
    return mustStaySparse(a, b) || mustStaySparse(b, a);
  }

  private static boolean mustStaySparse(Block block, Block partner) {
    // As a stored zero, an absent entry would turn the partner's infinity into NaN.
    return block instanceof SparseBlock
        && (block.density() * partner.density() * SLOWDOWN < 1
            || (long) block.rows() * block.columns() > LARGEST_EXPANDED
            || !partner.isFinite());
  }

  /**
   * Adds {@code a b} to the column-major sum. If the inner dimensions differ, the smaller counts.
   *
   * @param height the rows of the sum, at least those of {@code a}
   */
  static void add(Block a, Block b, double[] sum, int height) {
    if (!(b instanceof SparseBlock right)) {
      sparseByDense((SparseBlock) a, b.dense(), sum, height);
      return;
    }
    for (int column = 0; column < right.columns(); column++) {
      int end = right.columnStarts[column + 1];
      for (int entry = right.columnStarts[column]; entry < end; entry++) {
        int step = right.entryRows[entry];
        if (step < a.columns()) {
          addColumn(right.values()[entry], a, step, sum, column * height);
        }
      }
    }
  }

  private static void addColumn(double factor, Block a, int column, double[] sum, int start) {
    switch (a) {
      case DenseBlock dense -> {
        double[] values = dense.columnMajorValues();
        int rows = dense.rows();
        int first = column * rows;
        for (int row = 0; row < rows; row++) {
          sum[start + row] += factor * values[first + row];
        }
      }
      case SparseBlock sparse -> {
        int end = sparse.columnStarts[column + 1];
        for (int entry = sparse.columnStarts[column]; entry < end; entry++) {
          sum[start + sparse.entryRows[entry]] += factor * sparse.values()[entry];
        }
      }
    }
  }

  /** One flat loop over the entries, since the ends of short columns would be mispredicted. */
  private static void sparseByDense(SparseBlock a, DenseBlock b, double[] sum, int height) {
    int entries = a.columnStarts[Math.min(a.columns(), b.rows())];
    int[] rows = a.entryRows;
    int[] steps = a.entryColumns();
    double[] left = a.values();
    double[] right = b.columnMajorValues();
    for (int column = 0; column < b.columns(); column++) {
      int start = column * height;
      int first = column * b.rows();
      for (int entry = 0; entry < entries; entry++) {
        sum[start + rows[entry]] += left[entry] * right[first + steps[entry]];
      }
    }
  }
}
