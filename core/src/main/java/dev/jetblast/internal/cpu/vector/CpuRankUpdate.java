package dev.jetblast.internal.cpu.vector;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.PlainVector;
import dev.jetblast.internal.cpu.runtime.Workers;
import dev.jetblast.internal.operation.RankUpdate;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;

/** Rank-one and rank-two updates on the host. */
public final class CpuRankUpdate {
  /** The most elements of a triangle that one call of the kernel updates. */
  private static final int MOST_ELEMENTS = 1 << 17;

  private CpuRankUpdate() {}

  public static void run(RankUpdate update, Call call) {
    View view = update.a();
    double nanos = Pieces.nanos(view.precision()) * (view.structure().isDense() ? 1 : 0.6);
    if (call.expect(nanos * (view.rows() + 32) * view.columns())) {
      RankLoop.runWhole(update, call.scalar(update.alpha()), call);
    } else {
      runInPieces(update, nanos, call);
    }
  }

  private static void runInPieces(RankUpdate update, double nanos, Call call) {
    View view = update.a();
    Workers workers = call.workers();
    Columns a = new Columns(call.block(view), view.structure());
    Scalar alpha = call.scalar(update.alpha());
    Block left = call.block(update.x());
    Block given = call.block(update.y());
    Block right = given.conjugate() ? given.conjugated() : given;
    RankLoop loop = RankLoop.forPieces(update);
    try (PlainVector x = PlainVector.of(call, workers, left, view.rows());
        PlainVector y = PlainVector.of(call, workers, right, view.columns())) {
      if (!view.structure().isDense() && view.rows() <= MOST_ELEMENTS / 2) {
        runInPairs(
            view.rows(),
            nanos,
            workers,
            (from, to) ->
                loop.run(alpha, x.block(), y.block(), a, 0, from, view.rows(), to - from));
        return;
      }
      new Pieces(view.rows(), view.columns(), 1, MatVecLoop.MOST_ROWS, false)
          .forEach(
              workers,
              nanos,
              (row, column, _, rows, columns, _) ->
                  loop.run(alpha, x.block(), y.block(), a, row, column, rows, columns));
    }
  }

  /**
   * Columns that lie opposite each other in a triangle have the work of any other two. Threads then
   * need not take over each other's shares, and a repeated call finds them in the same caches.
   */
  private static void runInPairs(long side, double nanos, Workers workers, Workers.Range columns) {
    long width = MOST_ELEMENTS / side;
    long half = (side + 1) / 2;
    workers.split(
        half,
        2 * nanos * side,
        (from, to) -> {
          for (long first = from; first < to; first += width) {
            long end = Math.min(to, first + width);
            columns.run(first, end);
            columns.run(Math.max(half, side - end), side - first);
          }
        });
  }
}
