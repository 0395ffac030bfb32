package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.RankUpdate;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.Structure.Kind;

/** Rank-one and rank-two updates on the host, column by column. */
final class CpuRankUpdate {
  private CpuRankUpdate() {}

  static void run(RankUpdate update, CpuExecutor executor) {
    Operand a = new Operand(update.a());
    try (Scratch x = Scratch.copyOf(executor, update.x());
        Scratch y = Scratch.copyOf(executor, update.y())) {
      Workers.split(
          update.a().columns(),
          update.a().rows() / 2.0,
          (from, to) -> updateColumns(update, a, x.operand(), y.operand(), from, to));
    }
  }

  private static void updateColumns(
      RankUpdate update, Operand a, Operand x, Operand y, long first, long end) {
    Structure structure = a.view().structure();
    boolean hermitian = structure.kind() == Kind.HERMITIAN;
    Operand mirroredY = hermitian ? y.conjugated() : y;
    ColumnLoops loops = new ColumnLoops(a);
    Value alpha = new Factor(update.alpha()).of(0, new Value());
    Value factor = new Value();
    Value mirroredFactor = new Value();
    Value sum = new Value();
    Value element = new Value();
    for (long column = first; column < end; column++) {
      long from = structure.firstRow(column);
      long to = structure.endRow(column, a.view().rows());
      y.load(column, factor).scale(alpha);
      if (update.twoSided()) {
        x.load(column, mirroredFactor).scale(alpha);
        mirroredFactor.imaginary *= hermitian ? -1 : 1;
      }
      if (loops.addFrom(x, factor, column, from, to)
          && (!update.twoSided() || loops.addFrom(y, mirroredFactor, column, from, to))) {
        continue;
      }
      long start = a.view().position(0, column);
      for (long row = from; row < to; row++) {
        a.load(start + row, sum).addProduct(x.load(row, element), factor);
        if (update.twoSided()) {
          sum.addProduct(mirroredY.load(row, element), mirroredFactor);
        }
        a.store(start + row, structure.isRealAt(row, column) ? sum.set(sum.real, 0) : sum);
      }
    }
  }
}
