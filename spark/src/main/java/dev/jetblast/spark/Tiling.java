package dev.jetblast.spark;

import java.io.Serializable;

/**
 * How a product is split: the result into tiles of whole blocks, and the depth k into parts. A task
 * computes one tile over one part.
 */
record Tiling(Axis down, Axis across, Axis depth) implements Serializable {
  /** 128 MiB. A task holds that much of the result, and as much of {@code a}. */
  private static final double MOST_ELEMENTS = 1 << 24;

  /** A side of the product, cut into nearly equal pieces. */
  record Axis(int blocks, int blockLength, int pieces) implements Serializable {
    int pieceOf(int block) {
      return (int) ((long) block * pieces / blocks);
    }

    /** The elements in the longest piece. */
    double length() {
      return (double) Math.ceilDiv(blocks, pieces) * blockLength;
    }

    /** The length, or 0 if the pieces are single blocks. */
    double splittableLength() {
      return pieces < blocks ? length() : 0;
    }

    Axis halved() {
      return new Axis(blocks, blockLength, (int) Math.min(blocks, 2L * pieces));
    }
  }

  /**
   * Halves the longest side until the tiles fit and there are enough tasks. Work grows with a
   * task's volume and shuffling with its surface, so cubes are best.
   */
  static Tiling of(Grid a, Grid b, int tasks) {
    Tiling tiling =
        new Tiling(
            new Axis(a.rowBlocks(), a.height(0), 1),
            new Axis(b.columnBlocks(), b.width(0), 1),
            new Axis(a.columnBlocks(), a.width(0), 1));
    for (Tiling finer = tiling.finer(tasks); !finer.equals(tiling); finer = tiling.finer(tasks)) {
      tiling = finer;
    }
    return tiling;
  }

  private Tiling finer(int tasks) {
    boolean tooFew = (double) down.pieces * across.pieces * depth.pieces < tasks;
    boolean sumsTooLarge = down.length() * across.length() > MOST_ELEMENTS;
    boolean stepTooLarge = down.length() * depth.blockLength > MOST_ELEMENTS;
    double rows = tooFew || sumsTooLarge || stepTooLarge ? down.splittableLength() : 0;
    double columns = tooFew || sumsTooLarge ? across.splittableLength() : 0;
    // Splitting k costs a second shuffle, and does not make a tile smaller.
    double steps = tooFew && !sumsTooLarge ? depth.splittableLength() / 2 : 0;
    if (steps > Math.max(rows, columns)) {
      return new Tiling(down, across, depth.halved());
    }
    if (columns > rows) {
      return new Tiling(down, across.halved(), depth);
    }
    return rows > 0 ? new Tiling(down.halved(), across, depth) : this;
  }
}
