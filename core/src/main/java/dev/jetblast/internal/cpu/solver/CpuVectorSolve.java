package dev.jetblast.internal.cpu.solver;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Mapping;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.PlainVector;
import dev.jetblast.internal.cpu.vector.Columns;
import dev.jetblast.internal.cpu.vector.LineSums;
import dev.jetblast.internal.cpu.vector.MatVecLoop;
import dev.jetblast.internal.operation.VectorSolve;
import dev.jetblast.internal.operation.View;

/** Solves a triangular system for one vector on the host, along the runs in memory. */
public final class CpuVectorSolve {
  /** The side of a diagonal block that is solved in groups of columns. */
  private static final int GROUPED_BLOCK = 128;

  /** Substitution goes element by element, so it gets only small blocks. */
  private static final int BLOCK = 24;

  /** A band that is narrower than a block is taken so many rows at a time. */
  private static final int BLOCK_OF_BAND = 2048;

  private final Columns a;
  private final boolean transposed;
  private final boolean forwards;
  private final Block x;

  private CpuVectorSolve(View triangle, Block x, Call call) {
    this.x = x;
    transposed = !triangle.hasColumnRuns();
    forwards = triangle.structure().isLower();
    View stored = transposed ? triangle.transposed() : triangle;
    a = new Columns(call.block(stored), stored.structure());
  }

  public static void run(VectorSolve solve, Call call) {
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
    boolean grouped = GroupSolveLoop.takes(a.block().precision(), width, size);
    long side = grouped ? GROUPED_BLOCK : BLOCK;
    long block = width < side ? BLOCK_OF_BAND : side;
    for (long done = 0; done < size; done += block) {
      long count = Math.min(block, size - done);
      long first = forwards ? done : size - done - count;
      // The other rows of the block's columns are those already solved, or else those to come.
      boolean above = forwards == transposed;
      long top = above ? 0 : first + count;
      long bottom = above ? first : size;
      if (transposed && top < bottom) {
        subtract(top, bottom, first, count);
      }
      if (grouped) {
        GroupSolveLoop.run(a, transposed, x, first, count, forwards);
      } else {
        new SubstitutionLoop(a, transposed).run(a, x, first, count, forwards);
      }
      if (!transposed && top < bottom) {
        subtract(top, bottom, first, count);
      }
    }
  }

  private void subtract(long top, long bottom, long first, long count) {
    MatVecLoop.of(a, !transposed, transposed, true).run(a, x, x, top, bottom, first, first + count);
  }
}
