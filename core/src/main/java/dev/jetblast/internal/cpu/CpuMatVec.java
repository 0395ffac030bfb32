package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.MatVec;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.Structure.Kind;
import dev.jetblast.internal.operation.View;

/**
 * Matrix times vector on the host, always down the columns. Sums along rows are split among bands
 * of columns, each with its own partial result. The split depends on the shape alone, so the number
 * of cores does not show in the result.
 */
final class CpuMatVec {
  private static final int MOST_BANDS = 16;
  private static final int NARROWEST_BAND = 128;

  /** A partial result of so many rows stays in the nearest cache. */
  private static final int ROW_BLOCK = 4096;

  private final MatVec operation;
  private final Operand a;
  private final Operand x;
  private final Operand partials;
  private final Structure structure;
  private final long bands;

  private CpuMatVec(MatVec operation, Operand x, Operand partials, long bands) {
    this.operation = operation;
    this.x = x;
    this.partials = partials;
    this.bands = bands;
    a = new Operand(operation.a());
    structure = operation.a().structure();
  }

  static void run(MatVec operation, CpuExecutor executor) {
    View a = operation.a();
    long width = Math.min(a.columns(), a.structure().below() + a.structure().above() + 1);
    long bands = operation.sumsRows() ? Math.clamp(width / NARROWEST_BAND, 1, MOST_BANDS) : 0;
    try (Scratch x = Scratch.copyOf(executor, operation.x());
        Scratch partials =
            Scratch.zeros(executor, a.precision(), operation.y().rows(), Math.max(1, bands))) {
      CpuMatVec product = new CpuMatVec(operation, x.operand(), partials.operand(), bands);
      long blocks = Math.ceilDiv(a.rows(), ROW_BLOCK);
      Workers.split(
          bands * blocks,
          Math.min(a.rows(), ROW_BLOCK) * (double) width / Math.max(1, bands) / 4,
          (from, to) -> {
            for (long unit = from; unit < to; unit++) {
              product.sumRows(unit / blocks, unit % blocks * ROW_BLOCK);
            }
          });
      Operand y = new Operand(operation.y());
      double terms =
          operation.sumsColumns()
              ? Math.min(a.rows(), a.structure().below() + a.structure().above()) / 4.0
              : 0;
      long length = y.view().rows();
      Workers.split(
          Math.ceilDiv(length, 4),
          4 * (8 + bands / 4.0 + terms),
          (from, to) -> product.finish(y, 4 * from, Math.min(length, 4 * to)));
    }
  }

  private void sumRows(long band, long top) {
    View view = a.view();
    ColumnLoops loops = new ColumnLoops(a);
    Value factor = new Value();
    long bottom = Math.min(view.rows(), top + ROW_BLOCK);
    long end = Math.min(view.columns() * (band + 1) / bands, bottom + structure.above());
    long column = Math.max(view.columns() * band / bands, top - structure.below());
    long quarter = loops.takesFour() ? (end - column) / 4 : 0;
    loops.addQuarters(partials, band * view.rows(), x, column, quarter, top, bottom);
    column += 4 * quarter;
    for (; column < end; column++) {
      long from = Math.max(top, structure.firstOrdinaryRow(column));
      long to = Math.min(bottom, structure.endOrdinaryRow(column, view.rows()));
      loops.addTo(partials, band * view.rows(), x.load(column, factor), column, from, to);
    }
  }

  private void finish(Operand y, long from, long to) {
    View view = a.view();
    ColumnLoops loops = new ColumnLoops(structure.kind() == Kind.HERMITIAN ? a.conjugated() : a);
    Value alpha = new Factor(operation.alpha()).of(0, new Value());
    Value beta = new Factor(operation.beta()).of(0, new Value());
    Value sum = new Value();
    Value term = new Value();
    Value factor = new Value();
    ColumnLoops bandLoops = new ColumnLoops(partials);
    for (long band = 1; band < bands; band++) {
      bandLoops.addTo(partials, 0, factor.set(1, 0), band, from, to);
    }
    long quarter = operation.sumsColumns() && loops.takesFour() ? (to - from) / 4 : 0;
    loops.dotQuarters(x, from, quarter, partials);
    for (long index = from; index < to; index++) {
      partials.load(index, sum);
      if (operation.sumsColumns() && index >= from + 4 * quarter) {
        sum.add(
            loops.dot(
                x,
                index,
                structure.firstOrdinaryRow(index),
                structure.endOrdinaryRow(index, view.rows()),
                term));
      }
      if (structure.kind() != Kind.PLAIN) {
        sum.addProduct(a.element(0, index, index, term), x.load(index, factor));
      }
      y.blend(y.view().position(index, 0), alpha, sum, beta, false, term);
    }
  }
}
