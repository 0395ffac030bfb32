package dev.jetblast.internal.cpu.solver;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Mapping;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.Workers;
import dev.jetblast.internal.cpu.solver.ReflectLoop.Vectors;
import dev.jetblast.internal.operation.Precision;

/**
 * One pass of a {@link ReflectLoop} over the trailing part of a matrix. A large matrix is cut into
 * parts by its shape alone, and their matrix-vector products are added up.
 *
 * <p>A loop with both dots and sums is for a Hermitian matrix. Of that it keeps only the square
 * blocks on the diagonal and what lies below them.
 *
 * @param partials room for the {@link #partialElements}
 */
record Pass(Workers workers, Block a, long rows, long columns, Block partials) {
  /** The columns of a block. It is a multiple of any vector. */
  private static final int BLOCK = 32;

  private static final int PART_BYTES = 128 << 10;
  private static final int MOST_PARTS = 16;

  /** The distance between vectors of a length, which keeps them aligned and apart in a cache. */
  static long pitch(long length) {
    return Math.ceilDiv(length, BLOCK) * BLOCK + 16;
  }

  static long partialElements(Precision precision, long rows, long columns) {
    return (parts(precision, rows * columns) - 1) * pitch(columns);
  }

  private static long parts(Precision precision, long elements) {
    return Math.clamp(Long.highestOneBit(elements * precision.bytes() / PART_BYTES), 1, MOST_PARTS);
  }

  void run(ReflectLoop loop, Vectors with, long firstRow, long firstColumn) {
    long top = alignedRow(loop, with, firstRow);
    boolean hermitian = loop.dots() && loop.sums();
    long elements = (rows - top) * (columns - firstColumn) / (hermitian ? 2 : 1);
    long parts = parts(loop.precision(), elements);
    long first = loop.sums() ? top : firstColumn;
    Mapping.CLEAR.apply(with.product(), with.product().at(first, 0), columns - first, 1, 1);
    if (parts == 1) {
      runPart(loop, with, top, firstColumn, 0, 1);
      return;
    }
    boolean shared = !loop.sums() && rows == columns;
    Block others = partials.withStrides(1, 0, pitch(columns));
    workers.split(
        parts,
        elements * Pieces.nanos(loop.precision()) / parts,
        (from, to) -> {
          for (long part = from; part < to; part++) {
            Vectors own = with;
            if (part > 0 && !shared) {
              own =
                  new Vectors(with.left(), with.right(), with.vector(), others.at(0, 0, part - 1));
              Mapping.CLEAR.apply(others, own.product().at(first, 0), columns - first, 1, 1);
            }
            runPart(loop, own, top, firstColumn, part, parts);
          }
        });
    if (!shared) {
      Mapping.ADD.apply(
          others.at(first, 0), with.product().at(first, 0), columns - first, 1, parts - 1);
    }
  }

  /** Steps back to the start of a vector of the machine. Zeros leave those rows as they are. */
  private long alignedRow(ReflectLoop loop, Vectors with, long row) {
    long top = row & -Kernels.elements(loop.precision());
    if (top == row || rows - row < 2 * BLOCK) {
      return row;
    }
    Mapping.CLEAR.apply(with.left(), with.left().at(top, 0), row - top, 1, 1);
    Mapping.CLEAR.apply(with.left(), with.vector().at(top, 0), row - top, 1, 1);
    if (loop.rank() == 2) {
      Mapping.CLEAR.apply(with.left(), with.right().at(top, 0), row - top, 1, 1);
    }
    return top;
  }

  /** A part has some rows of a tall matrix, or every so many blocks of a square one's columns. */
  private void runPart(
      ReflectLoop loop, Vectors with, long top, long firstColumn, long part, long parts) {
    if (rows > columns) {
      long share = Math.ceilDiv(rows - top, parts * BLOCK) * BLOCK;
      long end = Math.min(rows, top + (part + 1) * share);
      for (long row = top + part * share; row < end; row += Pieces.SIZE / 8) {
        long height = Math.min(Pieces.SIZE / 8, end - row);
        loop.run(a, with, row, firstColumn, height, columns - firstColumn);
      }
      return;
    }
    for (long block = part * BLOCK; block < columns; block += parts * BLOCK) {
      long column = Math.max(block, firstColumn);
      long end = Math.min(columns, block + BLOCK);
      if (column >= end) {
        continue;
      }
      long row = top;
      if (loop.dots() && loop.sums()) {
        row = Math.max(top, block);
        new ReflectLoop(loop.precision(), loop.rank(), true, false)
            .run(a, with, row, column, end - row, end - column);
        row = end;
      }
      if (row < rows) {
        loop.run(a, with, row, column, rows - row, end - column);
      }
    }
  }
}
