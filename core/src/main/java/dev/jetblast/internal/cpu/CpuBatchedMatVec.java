package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.MatVec;
import dev.jetblast.internal.operation.View;

/** A batch of dense matrix-vector products on the host, each of them in one thread. */
final class CpuBatchedMatVec {
  private final boolean transposed;
  private final Factor alpha;
  private final Operand a;
  private final Operand x;
  private final Factor beta;
  private final Operand y;

  private CpuBatchedMatVec(MatVec operation) {
    transposed = operation.transposed();
    alpha = new Factor(operation.alpha());
    a = new Operand(operation.a());
    x = new Operand(operation.x());
    beta = new Factor(operation.beta());
    y = new Operand(operation.y());
  }

  static void run(MatVec operation, CpuExecutor executor) {
    CpuBatchedMatVec loops = new CpuBatchedMatVec(operation);
    View a = operation.a();
    Workers.split(
        operation.y().count(),
        (a.rows() + 16.0) * (a.columns() + 16) / 4,
        (from, to) -> {
          try (Scratch terms = Scratch.zeros(executor, a.precision(), operation.x().rows(), 1);
              Scratch sums = Scratch.zeros(executor, a.precision(), operation.y().rows(), 1)) {
            for (long item = from; item < to; item++) {
              loops.multiply(item, terms.operand(), sums.operand());
            }
          }
        });
  }

  private void multiply(long item, Operand terms, Operand sums) {
    Value factor = alpha.of(item, new Value());
    Value kept = beta.of(item, new Value());
    Value value = new Value();
    Value scratch = new Value();
    if (!factor.isZero()) {
      long start = x.start(item);
      for (long index = 0; index < x.view().rows(); index++) {
        terms.store(index, x.load(start + index * x.view().rowStride(), value));
      }
      sums.data().fill((byte) 0);
      sum(new ColumnLoops(new Operand(a.view().item(item), a.data(), a.precision())), terms, sums);
    }
    long start = y.start(item);
    for (long index = 0; index < y.view().rows(); index++) {
      long position = start + index * y.view().rowStride();
      y.blend(position, factor, sums.load(index, value), kept, false, scratch);
    }
  }

  private void sum(ColumnLoops loops, Operand terms, Operand sums) {
    long rows = a.view().rows();
    long quarter = loops.takesFour() ? a.view().columns() / 4 : 0;
    if (transposed) {
      loops.dotQuarters(terms, 0, quarter, sums);
    } else {
      loops.addQuarters(sums, 0, terms, 0, quarter, 0, rows);
    }
    Value value = new Value();
    for (long column = 4 * quarter; column < a.view().columns(); column++) {
      if (transposed) {
        sums.store(column, loops.dot(terms, column, 0, rows, value));
      } else {
        loops.addTo(sums, 0, terms.load(column, value), column, 0, rows);
      }
    }
  }
}
