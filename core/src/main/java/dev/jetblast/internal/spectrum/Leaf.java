package dev.jetblast.internal.spectrum;

import java.util.Arrays;

/**
 * The spectrum of a small block, by QR steps with Wilkinson's shifts. Each step brings in its shift
 * with one rotation, and chases the element that this puts outside the band down to the end.
 */
final class Leaf {
  /** Two or three steps find a value. */
  private static final int MOST_STEPS_PER_VALUE = 30;

  /** The ascending values; a bidiagonal block's null vector comes after them. */
  final double[] values;

  /** For each value its vector, or only the first and last element of that. */
  final double[][] right;

  /** The left singular vectors, which have no elements unless they are wanted. */
  final double[][] left;

  final boolean converged;

  /** In turn an element of the diagonal and one beside it. The last of those is zero. */
  private final double[] band;

  /** An element of the band, whose largest is near 1, counts as zero up to this size. */
  private final double negligible;

  private double cosine;
  private double sine;

  /**
   * Uses the band up.
   *
   * @param bidiagonal if so, the last element of the diagonal is zero
   * @param whole whether all elements of the vectors are wanted
   * @param epsilon as for {@link MergeTrees}
   */
  Leaf(double[] band, boolean bidiagonal, boolean whole, double epsilon) {
    negligible = epsilon / 4;
    this.band = band;
    int size = band.length / 2;
    double unit = Doubles.unitOf(Doubles.largest(band));
    Doubles.scale(band, 1 / unit);
    right = whole ? identity(size) : endsOfIdentity(size);
    left = whole && bidiagonal ? identity(size) : new double[size][0];
    converged = iterate(size, bidiagonal);
    values = new double[size];
    for (int index = 0; index < size; index++) {
      double value = band[2 * index] * unit;
      values[index] = bidiagonal ? Math.abs(value) : value;
      Doubles.scale(left[index], Math.copySign(1, value));
    }
    sort(bidiagonal ? size - 1 : size);
  }

  private static double[][] identity(int size) {
    double[][] vectors = new double[size][size];
    for (int index = 0; index < size; index++) {
      vectors[index][index] = 1;
    }
    return vectors;
  }

  private static double[][] endsOfIdentity(int size) {
    double[][] ends = new double[size][2];
    ends[0][0] = 1;
    ends[size - 1][1] = 1;
    return ends;
  }

  /** Works on the last part of the band that no negligible element splits, until none is left. */
  private boolean iterate(int size, boolean bidiagonal) {
    if (bidiagonal && size > 1) {
      clearBeside(size - 1, 0);
    }
    int stepsLeft = MOST_STEPS_PER_VALUE * size;
    for (int last = size - 1; last > 0 && stepsLeft > 0; ) {
      int first = last;
      while (first > 0 && couples(2 * first - 1)) {
        first--;
      }
      if (first > 0) {
        band[2 * first - 1] = 0;
      }
      if (first == last) {
        last--;
      } else if (!bidiagonal) {
        tridiagonalStep(first, last);
        stepsLeft--;
      } else if (!splitsAtZero(first, last)) {
        bidiagonalStep(first, last);
        stepsLeft--;
      }
    }
    return stepsLeft > 0;
  }

  /** No shift could tell an element beside the diagonal from the rounding of its neighbours. */
  private boolean couples(int at) {
    double neighbours = Math.abs(band[at - 1]) + Math.abs(band[at + 1]);
    return Math.abs(band[at]) > negligible * (1 + 2 * neighbours);
  }

  /** The eigenvalue of a symmetric matrix of side 2 that is nearer to its last element. */
  private static double shift(double above, double beside, double last) {
    double half = (above - last) / 2;
    double root = Math.copySign(Math.sqrt(half * half + beside * beside), half);
    return last - beside * beside / (half + root);
  }

  private void tridiagonalStep(int first, int last) {
    double kept = band[2 * first] - shift(band[2 * last - 2], band[2 * last - 1], band[2 * last]);
    double outside = band[2 * first + 1];
    for (int at = 2 * first; at < 2 * last; at += 2) {
      double length = chooseRotation(kept, outside);
      if (at > 2 * first) {
        band[at - 1] = length;
      }
      double mixed = sine * (band[at + 2] - band[at]) + 2 * cosine * band[at + 1];
      band[at] += sine * mixed;
      band[at + 2] -= sine * mixed;
      kept = cosine * mixed - band[at + 1];
      band[at + 1] = kept;
      outside = sine * band[at + 3];
      band[at + 3] *= cosine;
      rotate(right[at / 2], right[at / 2 + 1]);
    }
  }

  /** That step for the product of the transpose with the block: rotations of columns and rows. */
  private void bidiagonalStep(int first, int last) {
    double before = last - 1 > first ? band[2 * last - 3] : 0;
    double above = band[2 * last - 2];
    double beside = band[2 * last - 1];
    double corner = band[2 * last];
    double kept =
        band[2 * first] * band[2 * first]
            - shift(
                before * before + above * above, above * beside, beside * beside + corner * corner);
    double outside = band[2 * first] * band[2 * first + 1];
    for (int at = 2 * first; at < 2 * last; at++) {
      double length = chooseRotation(kept, outside);
      if (at > 2 * first) {
        band[at - 1] = length;
      }
      kept = cosine * band[at] + sine * band[at + 1];
      band[at + 1] = cosine * band[at + 1] - sine * band[at];
      band[at] = kept;
      outside = sine * band[at + 2];
      band[at + 2] *= cosine;
      double[][] vectors = at % 2 == 0 ? right : left;
      rotate(vectors[at / 2], vectors[at / 2 + 1]);
    }
  }

  /** A step could not pass a negligible element of the diagonal, so the block is split there. */
  private boolean splitsAtZero(int first, int last) {
    for (int index = first; index <= last; index++) {
      if (Math.abs(band[2 * index]) <= negligible) {
        band[2 * index] = 0;
        clearBeside(index, index < last ? last : first);
        return true;
      }
    }
    return false;
  }

  /**
   * Clears the row of a zero on the diagonal with the rows down to an end, or its column with the
   * columns back to one.
   */
  private void clearBeside(int zero, int end) {
    int way = Integer.signum(end - zero);
    double[][] vectors = way > 0 ? left : right;
    double outside = band[2 * zero + way];
    band[2 * zero + way] = 0;
    for (int index = zero + way; index != end + way; index += way) {
      band[2 * index] = chooseRotation(band[2 * index], outside);
      rotate(vectors[index], vectors[zero]);
      if (index != end) {
        outside = -sine * band[2 * index + way];
        band[2 * index + way] *= cosine;
      }
    }
  }

  /** Sets the rotation that moves one number into another, and returns what that one becomes. */
  private double chooseRotation(double kept, double cleared) {
    double squares = kept * kept + cleared * cleared;
    // Smaller squares may have lost digits, and both numbers are then far from mattering.
    boolean turns = squares > 0x1p-960;
    double length = turns ? Math.sqrt(squares) : kept;
    cosine = turns ? kept / length : 1;
    sine = turns ? cleared / length : 0;
    return length;
  }

  private void rotate(double[] kept, double[] cleared) {
    for (int index = 0; index < kept.length; index++) {
      double old = kept[index];
      kept[index] = cosine * old + sine * cleared[index];
      cleared[index] = cosine * cleared[index] - sine * old;
    }
  }

  private void sort(int count) {
    int[] order = Doubles.ascending(values, count);
    double[] unsorted = values.clone();
    double[][] rights = Arrays.copyOf(right, count);
    double[][] lefts = Arrays.copyOf(left, count);
    for (int index = 0; index < count; index++) {
      values[index] = unsorted[order[index]];
      right[index] = rights[order[index]];
      left[index] = lefts[order[index]];
    }
  }
}
