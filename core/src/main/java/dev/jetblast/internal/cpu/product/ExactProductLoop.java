package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.cpu.kernel.Transposition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A whole small {@link Multiplication} of one shape, with strides in components.
 *
 * @param aLine the stride from one run of a to the next
 * @param streams whether items are many and follow each other, so that the next are fetched ahead
 */
record ExactProductLoop(
    Multiplication.Style style,
    int rows,
    int columns,
    int depth,
    long aLine,
    long bDepth,
    long bColumn,
    long cColumn,
    Reading reading,
    boolean streams)
    implements Loop {
  /** How the kernel reads a. */
  enum Reading {
    /** Its columns are runs. */
    COLUMNS,
    /** Its rows are, and are used so little that their elements are best taken one by one. */
    ELEMENTS,
    /** Its rows are runs, and each item is first transposed into scratch. */
    ROWS
  }

  /** Larger strides might not fit the offsets of instructions. */
  static final int STRIDE_BITS = 16;

  static final int SIDE_BITS = 11;
  private static final int DEPTH_BITS = 10;
  static final int MOST_DEPTH = (1 << DEPTH_BITS) - 1;

  private static final int MOST_COLUMNS = 12;

  private static final Tile SCALAR_TILE = new Tile(1, 4, 1, 1);

  /** How many lines ahead of the loops a stream is fetched, at least. */
  private static final int LINES_AHEAD = 32;

  /** An operand up to this size is fetched at once. */
  private static final int FEW_LINES = 6;

  /** The same shape in two numbers, which are quick to compare. */
  long sizes() {
    return sizes(style.key(), reading, streams, rows, columns, depth);
  }

  @SuppressWarnings("EnumOrdinal") // A key does not outlive the process.
  static long sizes(
      Key style, Reading reading, boolean streams, long rows, long columns, long depth) {
    long kind = (style.bits() << 2 | reading.ordinal()) << 1 | (streams ? 1 : 0);
    return ((kind << SIDE_BITS | rows) << SIDE_BITS | columns) << DEPTH_BITS | depth;
  }

  long strides() {
    return strides(aLine, bDepth, bColumn, cColumn);
  }

  static long strides(long aLine, long bDepth, long bColumn, long cColumn) {
    return ((aLine << STRIDE_BITS | bDepth) << STRIDE_BITS | bColumn) << STRIDE_BITS | cColumn;
  }

  @Override
  public Code write(Target target) {
    boolean scalar = reading == Reading.ELEMENTS;
    Tile full = scalar ? SCALAR_TILE : Tile.full(style.precision());
    long aRow = scalar ? aLine : 1;
    int components = style.precision().components();
    long height = (long) rows * components;
    TileWriter writer =
        new TileWriter(
            target, style, full.forRows(height, height).lanes(), reading == Reading.ROWS);
    Code code = writer.code;
    long aColumn =
        reading == Reading.ROWS ? Math.ceilDiv(height, code.lanes()) * code.lanes() : aLine;
    List<TileWriter.Grid> grids = new ArrayList<>();
    Int diagonal = code.integer(0);
    Int maskedLanes = code.integer(height % code.lanes());
    long tiles = 0;
    for (long top = 0; top < height; ) {
      Tile down = full.forRows(height - top, height);
      // A tile with fewer vectors has room for more columns.
      int room = Math.min(MOST_COLUMNS, (target.registers() - 1) / down.vectors() - 1) / components;
      int across = Math.ceilDiv(columns, room);
      int narrow = columns / across;
      int wide = columns % across;
      Int count = code.integer(down.count(height - top));
      grids.add(
          new TileWriter.Grid(
              down.withColumns(narrow + 1L),
              top,
              0,
              count,
              code.integer(wide),
              diagonal,
              maskedLanes));
      grids.add(
          new TileWriter.Grid(
              down.withColumns(narrow),
              top,
              wide * (narrow + 1L),
              count,
              code.integer(across - wide),
              diagonal,
              maskedLanes));
      tiles += down.count(height - top) * across;
      top += down.covered(height - top);
    }
    if (grids.getLast().tile().lastLanes() == Span.MASKED) {
      writer.maskRows(maskedLanes);
    }
    TileSums.Strides strides =
        new TileSums.Strides(
            aRow,
            code.integer(scalar ? 1 : aColumn),
            code.integer(full.height() * aRow),
            code.integer(bDepth),
            code.integer(bColumn),
            code.integer(cColumn));
    long turns = tiles * (depth / TileSums.UNROLLED_STEPS + depth % TileSums.UNROLLED_STEPS);
    writer.forEachItem(
        () -> {
          TileSums.Prefetcher ahead = streams ? ahead(writer, turns) : TileSums.Prefetcher.NONE;
          if (reading == Reading.ROWS) {
            transposeA(writer, aColumn);
          }
          for (TileWriter.Grid grid : grids) {
            writer.write(grid, strides, code.integer(depth), ahead);
          }
        });
    return code;
  }

  /** The columns of the copy are whole vectors, so that each load finds one earlier store. */
  private void transposeA(TileWriter writer, long copyColumn) {
    Code code = writer.code;
    int components = code.components();
    int side = code.lanes() / components;
    int[] widths = new int[Integer.numberOfTrailingZeros(side) + 1];
    Arrays.setAll(widths, index -> side >> index);
    code.repeat(
        code.integer(rows),
        new int[] {side, (rows - 1) % side + 1},
        (row, height) ->
            code.repeat(
                code.integer(depth),
                widths,
                (step, width) -> {
                  Pointer from = writer.a.plus(row.times(aLine)).plus(step.times(components));
                  Vec[] tile = new Vec[height];
                  Arrays.setAll(
                      tile,
                      line -> from.load(new Span(code.integer(line * aLine), width * components)));
                  Pointer to = writer.left.plus(step.times(copyColumn)).plus(row.times(components));
                  for (Vec column : Transposition.columns(tile, width, components)) {
                    to.store(code.vectorAt(code.integer(0)), column);
                    to = to.plus(copyColumn);
                  }
                }));
  }

  /** Spreads the fetching of a later item evenly over the turns of the innermost loops. */
  private TileSums.Prefetcher ahead(TileWriter writer, long turns) {
    Code code = writer.code;
    Pointer[] operands = {writer.a, writer.b, writer.c};
    long[] sizes = {(long) rows * depth, (long) depth * columns, (long) rows * columns};
    Pointer[] next = new Pointer[operands.length];
    for (int index = 0; index < next.length; index++) {
      sizes[index] *= code.components();
      next[index] =
          operands[index].plus(Math.max(sizes[index], (long) LINES_AHEAD * writer.line()));
      if (sizes[index] > (long) FEW_LINES * writer.line()) {
        next[index] = next[index].variable();
        continue;
      }
      for (long start = 0; start < sizes[index]; start += writer.line()) {
        next[index].prefetch(code.integer(start));
      }
      sizes[index] = 0;
    }
    return new TileSums.Prefetcher() {
      @Override
      public void atStep(Pointer a, int place) {
        for (int index = 0; place == 0 && index < next.length; index++) {
          long share = Math.ceilDiv(sizes[index], turns);
          for (long start = 0; start < share; start += writer.line()) {
            next[index].prefetch(code.integer(start));
          }
          next[index].advance(code.integer(share));
        }
      }
    };
  }
}
