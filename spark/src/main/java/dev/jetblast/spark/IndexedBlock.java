package dev.jetblast.spark;

/** A block with its row and column in the grid of blocks. */
record IndexedBlock(int row, int column, Block block) {}
