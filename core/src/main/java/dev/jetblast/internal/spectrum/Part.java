package dev.jetblast.internal.spectrum;

import dev.jetblast.internal.operation.HostLoop;
import java.util.Arrays;

/**
 * The spectrum of a block on the diagonal. Its vectors are those of a {@link Leaf}, or else those
 * of its two halves, side by side on the diagonal, times those of a {@link Merge}. The next merge
 * needs only their first and last rows.
 *
 * <p>A bidiagonal block has one more column than rows, and so a null vector. Its left vectors get
 * one more row too, that of the identity: the row that couples it to the next block.
 */
@SuppressWarnings("ArrayRecordComponent") // Parts are never compared.
record Part(double[] values, double[] first, double[] last, Factor factor) {
  /** The vectors of the leaf or of the merge. */
  interface Factor {
    /** As {@link Merge#vector}. */
    void vector(int value, boolean left, double[] target, double[] room);
  }

  static Part of(Leaf leaf) {
    int size = leaf.values.length;
    double[] first = new double[size];
    double[] last = new double[size];
    Arrays.setAll(first, value -> leaf.right[value][0]);
    Arrays.setAll(last, value -> leaf.right[value][leaf.right[value].length - 1]);
    return new Part(
        leaf.values,
        first,
        last,
        (value, left, target, _) ->
            System.arraycopy((left ? leaf.left : leaf.right)[value], 0, target, 0, size));
  }

  /** Merges two blocks that have each been reduced by the size of the element between them. */
  static Merge tridiagonal(Part top, Part bottom, double between, double epsilon, HostLoop loop) {
    double[] w = joined(top.last, 1, bottom.first, between < 0 ? -1 : 1);
    double[] d = joined(top.values, 1, bottom.values, 1);
    return Merge.tridiagonal(d, w, Math.abs(between), epsilon, loop);
  }

  /** Merges two blocks and the row between them. */
  static Merge bidiagonal(
      Part top, Part bottom, double diagonal, double beside, double epsilon, HostLoop loop) {
    double[] z = joined(top.last, diagonal, bottom.first, beside);
    double[] d = joined(top.values, 1, bottom.values, 1);
    return Merge.bidiagonal(d, z, top.size() - 1, epsilon, loop);
  }

  private static double[] joined(double[] top, double forTop, double[] bottom, double forBottom) {
    double[] both = new double[top.length + bottom.length];
    for (int index = 0; index < top.length; index++) {
      both[index] = forTop * top[index];
    }
    for (int index = 0; index < bottom.length; index++) {
      both[top.length + index] = forBottom * bottom[index];
    }
    return both;
  }

  /** The whole matrix, which no merge follows. */
  static Part root(Merge merge) {
    return new Part(merge.values, new double[0], new double[0], merge::vector);
  }

  static Part of(Part top, Part bottom, Merge merge, HostLoop loop) {
    int size = merge.values.length;
    double[] first = new double[size];
    double[] last = new double[size];
    loop.split(
        size,
        2.0 * size,
        (from, to) -> {
          double[] vector = new double[size];
          double[] room = new double[size];
          for (int value = (int) from; value < to; value++) {
            merge.vector(value, false, vector, room);
            first[value] = Doubles.dot(top.first, vector, 0, top.size());
            last[value] = Doubles.dot(bottom.last, vector, top.size(), bottom.size());
          }
        });
    return new Part(merge.values, first, last, merge::vector);
  }

  int size() {
    return values.length;
  }
}
