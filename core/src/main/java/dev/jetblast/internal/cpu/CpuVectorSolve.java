package dev.jetblast.internal.cpu;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Columns;
import dev.jetblast.internal.cpu.kernel.Mapping;
import dev.jetblast.internal.cpu.kernel.MatVecLoop;
import dev.jetblast.internal.cpu.kernel.SubstitutionLoop;
import dev.jetblast.internal.operation.VectorSolve;
import dev.jetblast.internal.operation.View;

/** Solves a triangular system for one vector on the host, along the runs in memory. */
final class CpuVectorSolve {
  /** Substitution goes element by element, so it gets only small blocks. */
  private static final int BLOCK = 16;

  private final Columns a;
  private final boolean transposed;
  private final boolean forwards;
  private final Block x;
  private final SubstitutionLoop substitution;
  private final MatVecLoop update;

  private CpuVectorSolve(View triangle, Block x, Call call) {
    this.x = x;
    transposed = !triangle.hasColumnRuns();
    forwards = triangle.structure().isLower();
    View stored = transposed ? triangle.transposed() : triangle;
    a = new Columns(call.operand(stored).block(0), stored.structure());
    substitution = new SubstitutionLoop(a, transposed);
    update = new MatVecLoop(a, !transposed, transposed, true);
  }

  static void run(VectorSolve solve, Call call) {
    long size = solve.a().rows();
    Block given = call.operand(solve.x()).block(0);
    try (PlainVector x = PlainVector.of(call, call.workers(), given, size)) {
      new CpuVectorSolve(solve.a(), x.block(), call).solve(size);
      if (x.copy() != null) {
        Pieces.map(call.workers(), Mapping.MOVE, x.block(), given, size, 1);
      }
    }
  }

  private void solve(long size) {
    for (long done = 0; done < size; done += BLOCK) {
      long count = Math.min(BLOCK, size - done);
      long first = forwards ? done : size - done - count;
      // The other rows of the block's columns are those already solved, or else those to come.
      boolean above = forwards == transposed;
      long top = above ? 0 : first + count;
      long bottom = above ? first : size;
      if (transposed) {
        update.run(a, x, x, top, bottom, first, first + count);
      }
      substitution.run(a, x, first, count, forwards);
      if (!transposed) {
        update.run(a, x, x, top, bottom, first, first + count);
      }
    }
  }
}
