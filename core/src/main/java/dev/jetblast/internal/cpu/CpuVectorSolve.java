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
  private static final int BLOCK = 24;

  /** A band up to this wide is left to substitution, so many rows at a time. */
  private static final int WIDEST_BAND = 24;

  private static final int BLOCK_OF_BAND = 4096;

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
    a = new Columns(call.block(stored), stored.structure());
    substitution = new SubstitutionLoop(a, transposed);
    update = new MatVecLoop(a, !transposed, transposed, true);
  }

  static void run(VectorSolve solve, Call call) {
    long size = solve.a().rows();
    View a = solve.a();
    var _ = call.expect(LineSums.nanos(a.precision(), a.structure(), size, size));
    Block given = call.block(solve.x());
    try (PlainVector x = PlainVector.of(call, call.workers(), given, size)) {
      new CpuVectorSolve(solve.a(), x.block(), call).solve(size);
      if (x.copy() != null) {
        Pieces.map(call.workers(), Mapping.MOVE, x.block(), given, size, 1);
      }
    }
  }

  private void solve(long size) {
    long width = Math.min(size - 1, a.structure().below() + a.structure().above());
    long block = width <= WIDEST_BAND ? BLOCK_OF_BAND : BLOCK;
    for (long done = 0; done < size; done += block) {
      long count = Math.min(block, size - done);
      long first = forwards ? done : size - done - count;
      // The other rows of the block's columns are those already solved, or else those to come.
      boolean above = forwards == transposed;
      long top = above ? 0 : first + count;
      long bottom = above ? first : size;
      if (transposed && top < bottom) {
        update.run(a, x, x, top, bottom, first, first + count);
      }
      substitution.run(a, x, first, count, forwards);
      if (!transposed && top < bottom) {
        update.run(a, x, x, top, bottom, first, first + count);
      }
    }
  }
}
