package dev.jetblast.spark;

/** A block with its row and column in the grid of blocks. */
record Placed(int row, int column, Block block) {}
