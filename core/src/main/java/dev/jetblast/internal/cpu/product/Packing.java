package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.kernel.Block;

/**
 * How the inputs of a large product are laid out for its innermost loop. Part of a goes into
 * strips, which are the items of a block. Part of b goes into a column-major panel with {@link
 * Multiplication#PACKED_COLUMN}.
 */
interface Packing {
  /** The rows of a strip. */
  int rows();

  /** The columns that the innermost loop takes together. */
  int columns();

  /** Whether it takes only whole strips and whole groups of columns, and both inputs packed. */
  boolean pads();

  /** How many steps of the depth share one element of the packed type. */
  int stepsInElement();

  /** How many elements a packed line of that depth has. */
  long length(long depth);

  void packA(Block a, Block strips, long rows, long depth);

  void packB(Block b, Block panel, long depth, long columns);

  /**
   * Multiplies strips by columns.
   *
   * @param packed whether the strips were packed here, and the columns of b are runs
   */
  void multiply(Multiplication product, boolean packed);
}
