package dev.jetblast.internal.cpu;

import static dev.jetblast.internal.cpu.Panels.PITCH;
import static dev.jetblast.internal.cpu.Panels.STRIP_COLUMNS;

import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import java.util.concurrent.ArrayBlockingQueue;

/**
 * A product in tiles of {@code c}. A thread sums a tile over the whole depth in its own scratch, so
 * 16-bit types are rounded once, threads never wait for each other, and their number does not show
 * in the result.
 *
 * <p>A complex product is a real one of twice the rows and depth: an element of {@code a} becomes
 * the block [re -im; im re], and one of {@code b} the column [re; im].
 */
final class PackedGemm {
  private static final ArrayBlockingQueue<Panels> IDLE_FLOATS =
      new ArrayBlockingQueue<>(Workers.COUNT);
  private static final ArrayBlockingQueue<Panels> IDLE_DOUBLES =
      new ArrayBlockingQueue<>(Workers.COUNT);

  /** Tile sides are multiples of this, which every strip's width divides. */
  private static final int GRAIN = 32;

  private final Blocking blocking;
  private final GemmOperands operands;
  private final View c;
  private final Precision precision;
  private final int components;
  private final int tileRows;
  private final int tileColumns;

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
    tileColumns = (int) Math.ceilDiv(c.columns(), across * STRIP_COLUMNS) * STRIP_COLUMNS;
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
    ArrayBlockingQueue<Panels> idle = precision.isDouble() ? IDLE_DOUBLES : IDLE_FLOATS;
    Workers.split(
        tilesPerItem * c.count(),
        work,
        (from, to) -> {
          Panels panels = idle.poll();
          if (panels == null) {
            panels = Kernels.of(precision).map(Kernels::newPanels).orElseGet(ScalarPanels::new);
          }
          for (long tile = from; tile < to; tile++) {
            long inItem = tile % tilesPerItem;
            computeTile(
                panels, tile / tilesPerItem, inItem % down * tileRows, inItem / down * tileColumns);
          }
          idle.offer(panels);
        });
  }

  private void computeTile(Panels panels, long item, long row, long column) {
    int rows = (int) Math.min(tileRows, c.rows() - row);
    int columns = (int) Math.min(tileColumns, c.columns() - column);
    if (!c.structure().meets(row, column, rows, columns)) {
      return;
    }
    Value alpha = operands.alpha().of(item, new Value());
    View a = operands.a().view();
    View b = operands.b().view();
    for (long done = 0;
        done < a.columns() && !alpha.isZero();
        done += blocking.depth() / components) {
      int depth = (int) Math.min(blocking.depth() / components, a.columns() - done);
      pack(
          panels,
          true,
          a.batch().start(item) + a.position(row, done),
          a.rowStride(),
          a.columnStride(),
          rows,
          depth);
      pack(
          panels,
          false,
          b.batch().start(item) + b.position(done, column),
          b.columnStride(),
          b.rowStride(),
          columns,
          depth);
      multiply(panels, row, column, rows * components, columns, depth * components, done == 0);
    }
    finish(panels, item, row, column, rows, columns, alpha);
  }

  private void pack(
      Panels panels,
      boolean left,
      long start,
      long sideStride,
      long depthStride,
      int side,
      int depth) {
    Operand source = left ? operands.a() : operands.b();
    int width = left ? panels.stripRows() : STRIP_COLUMNS;
    if (components == 1) {
      for (int first = 0; first < side; first += width) {
        panels.packStrip(
            left,
            first * depth,
            source,
            start + first * sideStride,
            sideStride,
            depthStride,
            Math.min(width, side - first),
            depth);
      }
      return;
    }
    Value value = new Value();
    int perStrip = left ? width / 2 : width;
    for (int first = 0; first < side; first += perStrip) {
      int strip = first / perStrip * width * 2 * depth;
      for (int step = 0; step < depth; step++) {
        for (int index = 0; index < Math.min(perStrip, side - first); index++) {
          source.load(start + (first + index) * sideStride + step * depthStride, value);
          int target = strip + 2 * step * width + (left ? 2 * index : index);
          panels.set(left, target, value.real);
          panels.set(left, target + (left ? 1 : width), value.imaginary);
          if (left) {
            panels.set(true, target + width, -value.imaginary);
            panels.set(true, target + width + 1, value.real);
          }
        }
      }
    }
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
    int sweep =
        (blocking.sweepKibibytes() << 10)
            / blocking.depth()
            / precision.arithmetic().real().bytes();
    Structure structure = c.structure();
    for (int top = 0; top < rows; top += sweep) {
      int bottom = Math.min(rows, top + sweep);
      for (int column = 0; column < columns; column += STRIP_COLUMNS) {
        for (int row = top; row < bottom; row += stripRows) {
          if (structure.isDense()
              || structure.meets(
                  tileRow + row / components, tileColumn + column, stripRows, STRIP_COLUMNS)) {
            panels.multiply(row * depth, column * depth, depth, column * PITCH + row, first);
          }
        }
      }
    }
  }

  private void finish(
      Panels panels, long item, long tileRow, long tileColumn, int rows, int columns, Value alpha) {
    Value beta = operands.beta().of(item, new Value());
    Value sum = new Value();
    Value scratch = new Value();
    Structure structure = c.structure();
    for (int column = 0; column < columns; column++) {
      long cColumn = tileColumn + column;
      long start = operands.c().start(item) + tileRow + cColumn * c.columnStride();
      int row = Math.clamp(structure.firstRow(cColumn) - tileRow, 0, rows);
      int end = Math.clamp(structure.endRow(cColumn, c.rows()) - tileRow, row, rows);
      if (components == 1 && !alpha.isZero()) {
        row +=
            panels.finishRows(
                column * PITCH + row, end - row, alpha.real, beta.real, operands.c(), start + row);
      }
      for (; row < end; row++) {
        int index = column * PITCH + row * components;
        sum.set(panels.sum(index), components == 2 ? panels.sum(index + 1) : 0);
        operands
            .c()
            .blend(
                start + row, alpha, sum, beta, structure.isRealAt(tileRow + row, cColumn), scratch);
      }
    }
  }
}
