package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.MatVec;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.Structure.Kind;
import dev.jetblast.internal.operation.View;
import java.util.Optional;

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

  /**
   * Each step has a small method of its own. Where a program has used several kinds of segment, the
   * JIT guesses wrong about a loop over one and compiles it up to a hundred times, which for a
   * large method keeps a core busy for a minute.
   */
  private void finish(Operand y, long from, long to) {
    ColumnLoops bandLoops = new ColumnLoops(partials);
    Value one = new Value().set(1, 0);
    for (long band = 1; band < bands; band++) {
      bandLoops.addTo(partials, 0, one, band, from, to);
    }
    if (operation.sumsColumns()) {
      sumColumns(from, to);
    }
    if (structure.kind() != Kind.PLAIN) {
      addDiagonal(from, to);
    }
    store(y, from, to);
  }

  private void sumColumns(long from, long to) {
    ColumnLoops loops = new ColumnLoops(structure.kind() == Kind.HERMITIAN ? a.conjugated() : a);
    long quarter = loops.takesFour() ? (to - from) / 4 : 0;
    loops.dotQuarters(x, from, quarter, partials);
    Value sum = new Value();
    Value term = new Value();
    for (long column = from + 4 * quarter; column < to; column++) {
      long end = structure.endOrdinaryRow(column, a.view().rows());
      loops.dot(x, column, structure.firstOrdinaryRow(column), end, term);
      partials.store(column, partials.load(column, sum).add(term));
    }
  }

  private void addDiagonal(long from, long to) {
    Value sum = new Value();
    Value element = new Value();
    Value factor = new Value();
    for (long index = from; index < to; index++) {
      partials
          .load(index, sum)
          .addProduct(a.element(0, index, index, element), x.load(index, factor));
      partials.store(index, sum);
    }
  }

  private void store(Operand y, long from, long to) {
    Value alpha = new Factor(operation.alpha()).of(0, new Value());
    Value beta = new Factor(operation.beta()).of(0, new Value());
    Optional<Kernels> kernels = Kernels.forStorage(y.precision());
    if (kernels.isPresent()
        && !y.precision().isComplex()
        && y.view().rowStride() == 1
        && !alpha.isZero()) {
      long start = y.view().position(from, 0);
      kernels.get().scale(to - from, beta.real, y.data(), start);
      kernels.get().axpy(to - from, alpha.real, partials.data(), from, y.data(), start);
      return;
    }
    Value sum = new Value();
    Value scratch = new Value();
    for (long index = from; index < to; index++) {
      y.blend(y.view().position(index, 0), alpha, partials.load(index, sum), beta, false, scratch);
    }
  }
}
