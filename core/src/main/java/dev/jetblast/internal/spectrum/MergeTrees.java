package dev.jetblast.internal.spectrum;

import static dev.jetblast.internal.operation.Decomposition.NOT_CONVERGED;
import static dev.jetblast.internal.operation.Decomposition.NOT_FINITE;

import dev.jetblast.internal.operation.HostLoop;
import java.util.Arrays;
import java.util.function.ObjLongConsumer;

/**
 * The spectra of some equally large matrices. Each is halved level by level, down to small leaves.
 * Its vectors are the product of one block-diagonal matrix for each level, the leaves' first.
 */
public final class MergeTrees {
  /** Up to this side a {@link Leaf} takes less time than merges do. */
  private static final int LARGEST_LEAF = 32;

  /** With so many blocks in a level, each thread takes whole ones. */
  private static final int ENOUGH_BLOCKS = 16;

  /**
   * Each thread also takes whole blocks up to this side, where the loops of a merge are too short
   * to share.
   */
  private static final int LARGEST_UNSHARED = 128;

  private final double[] bands;
  private final int n;
  private final boolean bidiagonal;
  private final boolean withVectors;
  private final double epsilon;
  private final int items;
  private final int side;
  private final int[] statuses;

  /** For each level from the root down, the blocks of item after item. */
  private final Part[][] levels;

  /**
   * Finds the values.
   *
   * @param bands for each item 2 n numbers, in turn one of the diagonal and one beside it. The last
   *     is not read. An item that is not finite is changed.
   * @param withVectors whether {@link #columns} will be asked for. The values do not depend on it.
   * @param epsilon the spacing of numbers near 1 in the type of the results
   */
  public MergeTrees(
      double[] bands,
      int n,
      boolean bidiagonal,
      boolean withVectors,
      double epsilon,
      HostLoop loop) {
    this.withVectors = withVectors;
    this.bands = bands;
    this.n = n;
    this.bidiagonal = bidiagonal;
    this.epsilon = epsilon;
    items = bands.length / (2 * n);
    side = bidiagonal ? n + 1 : n;
    statuses = new int[items];
    for (int item = 0; item < items; item++) {
      for (int index = 0; index < 2 * n - 1; index++) {
        if (!Double.isFinite(element(item, index))) {
          statuses[item] = NOT_FINITE;
          Arrays.fill(bands, 2 * n * item, 2 * n * (item + 1) - 1, 0);
        }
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
    boolean leaves = level == levels() - 1;
    boolean whole =
        parts.length >= ENOUGH_BLOCKS || (parts.length > 1 && width(level) <= LARGEST_UNSHARED);
    HostLoop inner = whole ? HostLoop.SERIAL : loop;
    (whole ? loop : HostLoop.SERIAL)
        .split(
            parts.length,
            width(level) * (400 + 7.0 * width(level)),
            (from, to) -> {
              for (int index = (int) from; index < to; index++) {
                int item = index >> level;
                int block = index - (item << level);
                parts[index] = leaves ? leaf(item, level, block) : join(item, level, block, inner);
              }
            });
  }

  private Part leaf(int item, int level, int block) {
    int start = 2 * start(level, block);
    double[] band = new double[2 * start(level, block + 1) - start];
    int corner = band.length - 2;
    for (int index = 0; index <= corner; index++) {
      band[index] = element(item, start + index);
    }
    if (bidiagonal) {
      band[corner] = 0;
    } else {
      band[0] -= Math.abs(element(item, start - 1));
      band[corner] -= Math.abs(element(item, start + corner + 1));
    }
    Leaf leaf = new Leaf(band, bidiagonal, withVectors, epsilon);
    if (!leaf.converged) {
      statuses[item] = NOT_CONVERGED;
    }
    return Part.of(leaf);
  }

  private Part join(int item, int level, int block, HostLoop loop) {
    int index = 2 * ((item << level) + block);
    Part top = levels[level + 1][index];
    Part bottom = levels[level + 1][index + 1];
    int middle = start(level + 1, 2 * block + 1);
    double beside = element(item, 2 * middle - 1);
    Merge merge =
        bidiagonal
            ? Part.bidiagonal(top, bottom, element(item, 2 * middle - 2), beside, epsilon, loop)
            : Part.tridiagonal(top, bottom, beside, epsilon, loop);
    return level == 0 ? Part.root(merge) : Part.of(top, bottom, merge, loop);
  }

  private double element(int item, int index) {
    return index < 0 || index >= 2 * n - 1 ? 0 : bands[2 * n * item + index];
  }

  /**
   * The status, as a {@code Decomposition} has it. Unless it is 0, all of the item's results are
   * NaN.
   */
  public int status(int item) {
    return statuses[item];
  }

  /** Eigenvalues ascend, and singular values descend. */
  public double value(int item, int index) {
    return statuses[item] != 0 ? Double.NaN : levels[0][item].values()[place(0, index)];
  }

  /** The index of a value in its block. The root keeps its values in the order of the results. */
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

  /**
   * Gives some columns of a level's blocks, which stand one below the other. The columns are
   * numbered through all items, with {@link #width} for each, and are valid until the next.
   *
   * @param left whether they make the left singular vectors
   */
  public void columns(
      int level, boolean left, long from, long to, ObjLongConsumer<double[]> target) {
    double[] stacked = new double[side];
    double[] vector = new double[width(level)];
    double[] room = new double[width(level)];
    for (long index = from; index < to; index++) {
      int item = (int) (index / vector.length);
      int column = (int) (index % vector.length);
      for (int block = 0; block < 1 << level; block++) {
        Part part = levels[level][(item << level) + block];
        if (column < part.size()) {
          part.factor().vector(place(level, column), left, vector, room);
          System.arraycopy(vector, 0, stacked, start(level, block), part.size());
        }
      }
      if (statuses[item] != 0) {
        Arrays.fill(stacked, Double.NaN);
      }
      target.accept(stacked, index);
    }
  }
}
