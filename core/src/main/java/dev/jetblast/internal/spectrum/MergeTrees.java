package dev.jetblast.internal.spectrum;

import static java.util.Objects.requireNonNull;

import dev.jetblast.internal.operation.HostLoop;
import java.util.Arrays;

/**
 * The spectra of some equally large matrices. Each is halved level by level, down to small leaves.
 * Its vectors are the product of one block-diagonal matrix for each level, the leaves' first.
 */
public final class MergeTrees {
  /** The host multiplies the vectors of blocks up to this side together itself. */
  private static final int LARGEST_LEAF = 16;

  /** With so many blocks in a level, each thread takes whole ones. */
  private static final int ENOUGH_BLOCKS = 16;

  private final double[] bands;
  private final int n;
  private final boolean bidiagonal;
  private final double epsilon;
  private final int items;
  private final int side;
  private final boolean[] failed;

  /** For each level from the root down, the blocks of item after item. */
  private final Part[][] levels;

  /**
   * Finds the values.
   *
   * @param bands for each item 2 n numbers, in turn one of the diagonal and one beside it. The last
   *     is not read. An item that is not finite is changed.
   * @param epsilon the spacing of numbers near 1 in the type of the results
   */
  public MergeTrees(double[] bands, int n, boolean bidiagonal, double epsilon, HostLoop loop) {
    this.bands = bands;
    this.n = n;
    this.bidiagonal = bidiagonal;
    this.epsilon = epsilon;
    items = bands.length / (2 * n);
    side = bidiagonal ? n + 1 : n;
    failed = new boolean[items];
    for (int item = 0; item < items; item++) {
      for (int index = 0; index < 2 * n - 1; index++) {
        failed[item] |= !Double.isFinite(element(item, index));
      }
      if (failed[item]) {
        Arrays.fill(bands, 2 * n * item, 2 * n * (item + 1) - 1, 0);
      }
    }
    int depth = 0;
    while (width(depth) > LARGEST_LEAF) {
      depth++;
    }
    levels = new Part[depth + 1][];
    for (int level = depth; level >= 0; level--) {
      solveLevel(level, loop);
    }
  }

  private void solveLevel(int level, HostLoop loop) {
    Part[] parts = new Part[items << level];
    levels[level] = parts;
    boolean many = parts.length >= ENOUGH_BLOCKS;
    HostLoop inner = many ? HostLoop.SERIAL : loop;
    (many ? loop : HostLoop.SERIAL)
        .split(
            parts.length,
            width(level) * (400 + 7.0 * width(level)),
            (from, to) -> {
              for (int index = (int) from; index < to; index++) {
                int item = index >> level;
                int block = index - (item << level);
                if (level == levels() - 1) {
                  parts[index] = leaf(item, start(level, block), start(level, block + 1));
                } else {
                  Part[] halves = levels[level + 1];
                  int middle = start(level + 1, 2 * block + 1);
                  parts[index] =
                      join(item, halves[2 * index], halves[2 * index + 1], middle, inner);
                }
              }
            });
  }

  private Part leaf(int item, int start, int end) {
    if (end - start > 1) {
      int middle = (start + end) / 2;
      return join(
          item, leaf(item, start, middle), leaf(item, middle, end), middle, HostLoop.SERIAL);
    }
    double torn = Math.abs(element(item, 2 * start - 1)) + Math.abs(element(item, 2 * start + 1));
    return Part.single(bidiagonal ? 0 : element(item, 2 * start) - torn);
  }

  private Part join(int item, Part top, Part bottom, int middle, HostLoop loop) {
    double beside = element(item, 2 * middle - 1);
    return bidiagonal
        ? Part.bidiagonal(top, bottom, element(item, 2 * middle - 2), beside, epsilon, loop)
        : Part.tridiagonal(top, bottom, beside, epsilon, loop);
  }

  private double element(int item, int index) {
    return index < 0 || index >= 2 * n - 1 ? 0 : bands[2 * n * item + index];
  }

  /** Whether an item holds a NaN or an infinity. All of its results are then NaN. */
  public boolean hasFailed(int item) {
    return failed[item];
  }

  /** Eigenvalues ascend, and singular values descend. */
  public double value(int item, int index) {
    return failed[item] ? Double.NaN : levels[0][item].values()[place(0, index)];
  }

  /** Where a block has a value. The root has them in the order of the results. */
  private int place(int level, int index) {
    return bidiagonal && level == 0 && index < n ? n - 1 - index : index;
  }

  /** The side of the vectors' matrix, of which the first n rows and columns are the results. */
  public int side() {
    return side;
  }

  public int levels() {
    return levels.length;
  }

  /** The first row of one of the {@code 2^level} blocks of a level. */
  public int start(int level, int block) {
    return (int) (((long) side * block) >> level);
  }

  /** The side of a level's largest block. */
  public int width(int level) {
    return Math.ceilDiv(side, 1 << level);
  }

  /** Receives a column of a block. */
  public interface Columns {
    void accept(int column, int firstRow, double[] elements, int rows);
  }

  /**
   * Gives some columns of each block of a level's matrix.
   *
   * @param left whether they make the left singular vectors
   */
  public void columns(int level, int item, int from, int to, boolean left, Columns target) {
    double[] vector = new double[width(level)];
    double[] room = new double[width(level)];
    for (int block = 0; block < 1 << level; block++) {
      Part part = levels[level][(item << level) + block];
      double[][] leaf = level == levels() - 1 ? part.vectors(left) : null;
      for (int column = from; column < Math.min(to, part.size()); column++) {
        if (failed[item]) {
          Arrays.fill(vector, Double.NaN);
        } else if (leaf != null) {
          System.arraycopy(leaf[place(level, column)], 0, vector, 0, part.size());
        } else {
          requireNonNull(part.halves()).merge().vector(place(level, column), left, vector, room);
        }
        target.accept(column, start(level, block), vector, part.size());
      }
    }
  }
}
