package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.Copy;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.Structure.Kind;
import dev.jetblast.internal.operation.VectorSolve;
import dev.jetblast.internal.operation.View;

/** Solves a triangular system for one vector on the host. */
final class CpuVectorSolve {
  private CpuVectorSolve() {}

  /** Substitutes along whichever of rows and columns are the runs in memory. */
  static void run(VectorSolve solve, CpuExecutor executor) {
    boolean byColumns = solve.a().hasColumnRuns();
    View stored = byColumns ? solve.a() : solve.a().transposed();
    Structure structure = stored.structure();
    Operand a = new Operand(stored);
    ColumnLoops loops = new ColumnLoops(a);
    long size = stored.rows();
    Value value = new Value();
    Value other = new Value();
    try (Scratch scratch = Scratch.copyOf(executor, solve.x())) {
      Operand x = scratch.operand();
      for (long step = 0; step < size; step++) {
        long index = solve.a().structure().isLower() ? step : size - 1 - step;
        long from = structure.isLower() ? index + 1 : structure.firstRow(index);
        long to = structure.isLower() ? structure.endRow(index, size) : index;
        x.load(index, value);
        if (!byColumns) {
          value.add(loops.dot(x, index, from, to, other).negate());
        }
        if (structure.kind() != Kind.UNIT_DIAGONAL) {
          value.divide(a.element(0, index, index, other));
        }
        x.store(index, value);
        if (byColumns) {
          loops.addTo(x, 0, value.negate(), index, from, to);
        }
      }
      CpuCopy.run(new Copy(Scalar.ONE, x.view(), solve.x()));
    }
  }
}
