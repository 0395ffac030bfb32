package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import java.util.concurrent.ArrayBlockingQueue;

/**
 * A product in tiles of {@code c}. A thread sums a tile over the whole depth in its own scratch, so
 * 16-bit types are rounded once, threads never wait for each other, and their number does not show
 * in the result.
 */
final class PackedGemm {
  private static final ArrayBlockingQueue<Desk> IDLE_FLOATS =
      new ArrayBlockingQueue<>(Workers.COUNT);
  private static final ArrayBlockingQueue<Desk> IDLE_DOUBLES =
      new ArrayBlockingQueue<>(Workers.COUNT);

  /** Tile sides are multiples of these, which every strip's sides divide. */
  private static final int GRAIN = 32;

  private static final int COLUMN_GRAIN = 12;

  private final Blocking blocking;
  private final GemmOperands operands;
  private final View c;
  private final Precision precision;
  private final int components;
  private final int tileRows;
  private final int tileColumns;

  /** All that a thread needs for a tile, so that it allocates nothing. */
  private record Desk(Panels panels, Value alpha, Value beta, Value sum, Value scratch) {
    Desk(Panels panels) {
      this(panels, new Value(), new Value(), new Value(), new Value());
    }
  }

  PackedGemm(GemmOperands operands, Blocking blocking) {
    this.blocking = blocking;
    this.operands = operands;
    c = operands.c().view();
    precision = c.precision();
    components = precision.components();
    long down = Math.ceilDiv(c.rows(), blocking.rows() / components);
    long across = Math.ceilDiv(c.columns(), blocking.columns());
    // Large tiles pack less, but the last round of tiles should keep the cores busy.
    while (wastesCores(down * across * c.count())
        && Math.max(c.rows() / down, c.columns() / across) > 2 * GRAIN) {
      if (c.rows() / down > c.columns() / across) {
        down++;
      } else {
        across++;
      }
    }
    tileRows = (int) Math.ceilDiv(c.rows(), down * GRAIN) * GRAIN;
    tileColumns = (int) Math.ceilDiv(c.columns(), across * COLUMN_GRAIN) * COLUMN_GRAIN;
  }

  private static boolean wastesCores(long tiles) {
    return Math.ceilDiv(tiles, Workers.COUNT) * Workers.COUNT > tiles + tiles / 16;
  }

  void run() {
    long down = Math.ceilDiv(c.rows(), tileRows);
    long tilesPerItem = down * Math.ceilDiv(c.columns(), tileColumns);
    double work =
        (double) Math.min(tileRows, c.rows())
            * tileColumns
            * (operands.a().view().columns() / 16.0 + 4);
    ArrayBlockingQueue<Desk> idle = precision.isDouble() ? IDLE_DOUBLES : IDLE_FLOATS;
    Workers.split(
        tilesPerItem * c.count(),
        work,
        (from, to) -> {
          Desk desk = idle.poll();
          if (desk == null) {
            desk =
                new Desk(
                    Kernels.of(precision).map(Kernels::newPanels).orElseGet(ScalarPanels::new));
          }
          for (long tile = from; tile < to; tile++) {
            long inItem = tile % tilesPerItem;
            computeTile(
                desk, tile / tilesPerItem, inItem % down * tileRows, inItem / down * tileColumns);
          }
          idle.offer(desk);
        });
  }

  private void computeTile(Desk desk, long item, long row, long column) {
    int rows = (int) Math.min(tileRows, c.rows() - row);
    int columns = (int) Math.min(tileColumns, c.columns() - column);
    if (!c.structure().meets(row, column, rows, columns)) {
      return;
    }
    Value alpha = operands.alpha().of(item, desk.alpha);
    Panels panels = desk.panels;
    View a = operands.a().view();
    View b = operands.b().view();
    for (long done = 0;
        done < a.columns() && !alpha.isZero();
        done += blocking.depth() / components) {
      int depth = (int) Math.min(blocking.depth() / components, a.columns() - done);
      Packing.left(
          panels, operands.a(), a.batch().start(item) + a.position(row, done), rows, depth);
      Packing.right(
          panels, operands.b(), b.batch().start(item) + b.position(done, column), columns, depth);
      multiply(panels, row, column, rows * components, columns, depth * components, done == 0);
    }
    operands.beta().of(item, desk.beta);
    finish(desk, item, row, column, rows, columns);
  }

  private void multiply(
      Panels panels,
      long tileRow,
      long tileColumn,
      int rows,
      int columns,
      int depth,
      boolean first) {
    int stripRows = panels.stripRows();
    int stripColumns = panels.stripColumns();
    int rowBytes = blocking.depth() * precision.arithmetic().real().bytes();
    int sweep = Math.ceilDiv(blocking.sweepKibibytes() << 10, rowBytes * GRAIN) * GRAIN;
    Structure structure = c.structure();
    for (int top = 0; top < rows; top += sweep) {
      int bottom = Math.min(rows, top + sweep);
      for (int column = 0; column < columns; column += stripColumns) {
        for (int row = top; row < bottom; row += stripRows) {
          if (structure.isDense()
              || structure.meets(
                  tileRow + row / components, tileColumn + column, stripRows, stripColumns)) {
            panels.multiply(row, column, depth, first);
          }
        }
      }
    }
  }

  private void finish(Desk desk, long item, long tileRow, long tileColumn, int rows, int columns) {
    Structure structure = c.structure();
    int stripRows = desk.panels.stripRows() / components;
    boolean byComponents =
        !desk.alpha.isZero()
            && operands.fusion().isNone()
            && (components == 1
                || (structure.isDense() && desk.alpha.imaginary == 0 && desk.beta.imaginary == 0));
    for (int column = 0; column < columns; column++) {
      long cColumn = tileColumn + column;
      long start = operands.c().start(item) + tileRow + cColumn * c.columnStride();
      int row = Math.clamp(structure.firstRow(cColumn) - tileRow, 0, rows);
      int end = Math.clamp(structure.endRow(cColumn, c.rows()) - tileRow, row, rows);
      if (byComponents) {
        int nextStrip = Math.min(Math.ceilDiv(row, stripRows) * stripRows, end);
        finishElements(desk, item, tileRow, tileColumn, column, row, nextStrip);
        row = nextStrip;
        row +=
            desk.panels.finishRows(
                    row * components,
                    column,
                    (end - row) * components,
                    desk.alpha.real,
                    desk.beta.real,
                    operands.c(),
                    (start + row) * components)
                / components;
      }
      finishElements(desk, item, tileRow, tileColumn, column, row, end);
    }
  }

  private void finishElements(
      Desk desk, long item, long tileRow, long tileColumn, int column, int from, int to) {
    Panels panels = desk.panels;
    for (int row = from; row < to; row++) {
      desk.sum.set(
          panels.sum(row * components, column),
          components == 2 ? panels.sum(2 * row + 1, column) : 0);
      operands.finish(
          item, tileRow + row, tileColumn + column, desk.alpha, desk.sum, desk.beta, desk.scratch);
    }
  }
}
