package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.Copy;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;

/** Copies matrices on the host, in tiles so that a transposed source stays in the cache. */
final class CpuCopy {
  private static final int TILE_COLUMNS = 32;

  private final Factor alpha;
  private final Operand source;
  private final Operand target;
  private final boolean verbatim;
  private final boolean roundsTwice;
  private final int tileRows;

  private CpuCopy(Copy copy) {
    alpha = new Factor(copy.alpha());
    source = new Operand(copy.source());
    target = new Operand(copy.target());
    View from = copy.source();
    boolean straight = from.rowStride() == 1 && copy.target().rowStride() == 1;
    verbatim =
        straight
            && copy.alpha().isOne()
            && !from.conjugate()
            && from.structure().isDense()
            && from.precision() == target.precision();
    roundsTwice = from.precision().isDouble() && target.precision().isNarrow();
    tileRows = straight ? 4096 : 32;
  }

  static void run(Copy copy) {
    CpuCopy loops = new CpuCopy(copy);
    View target = copy.target();
    long down = Math.ceilDiv(target.rows(), loops.tileRows);
    long tilesPerItem = down * Math.ceilDiv(target.columns(), TILE_COLUMNS);
    Workers.split(
        tilesPerItem * target.count(),
        2.0 * Math.min(target.rows(), loops.tileRows) * Math.min(target.columns(), TILE_COLUMNS),
        (from, to) -> {
          for (long tile = from; tile < to; tile++) {
            long inItem = tile % tilesPerItem;
            loops.copyTile(
                tile / tilesPerItem, inItem % down * loops.tileRows, inItem / down * TILE_COLUMNS);
          }
        });
  }

  private void copyTile(long item, long firstRow, long firstColumn) {
    View from = source.view();
    View to = target.view();
    Value factor = alpha.of(item, new Value());
    Value value = new Value();
    long endRow = Math.min(to.rows(), firstRow + tileRows);
    for (long column = firstColumn;
        column < Math.min(to.columns(), firstColumn + TILE_COLUMNS);
        column++) {
      long endOfSource =
          factor.isZero() || column >= from.columns() ? 0 : Math.min(endRow, from.rows());
      long fromStart = source.start(item) + column * from.columnStride();
      long toStart = target.start(item) + column * to.columnStride();
      long row = firstRow;
      if (verbatim && row < endOfSource) {
        int bytes = to.precision().bytes();
        MemorySegment.copy(
            source.data(),
            (fromStart + row) * bytes,
            target.data(),
            (toStart + row) * bytes,
            (endOfSource - row) * bytes);
        row = endOfSource;
      }
      for (; row < endOfSource; row++) {
        if (from.structure().isDense()) {
          source.load(fromStart + row * from.rowStride(), value);
        } else {
          source.element(item, row, column, value);
        }
        if (roundsTwice) {
          value.real = Precision.roundedToOdd(value.real);
        }
        target.store(toStart + row * to.rowStride(), value.scale(factor));
      }
      for (value.set(0, 0); row < endRow; row++) {
        target.store(toStart + row * to.rowStride(), value);
      }
    }
  }
}
