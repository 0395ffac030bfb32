package dev.jetblast.internal.cpu;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Columns;
import dev.jetblast.internal.cpu.kernel.MatVecLoop;
import dev.jetblast.internal.cpu.kernel.RankLoop;
import dev.jetblast.internal.operation.RankUpdate;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;

/** Rank-one and rank-two updates on the host. */
final class CpuRankUpdate {
  private CpuRankUpdate() {}

  static void run(RankUpdate update, Call call) {
    View view = update.a();
    Workers workers = call.workers();
    Columns a = new Columns(call.operand(view).block(0), view.structure());
    Scalar alpha = call.factor(update.alpha()).of(0);
    RankLoop loop =
        new RankLoop(view.precision(), update.twoSided(), view.structure().isHermitian());
    Block left = call.operand(update.x()).block(0);
    Block right = call.operand(update.y()).block(0);
    try (PlainVector x = PlainVector.of(call, workers, left, view.rows());
        PlainVector y = PlainVector.of(call, workers, right, view.columns())) {
      new Pieces(view.rows(), view.columns(), 1, MatVecLoop.MOST_ROWS, false)
          .forEach(
              workers,
              Pieces.nanos(view.precision()),
              (row, column, _, rows, columns, _) ->
                  loop.run(alpha, x.block(), y.block(), a, row, column, rows, columns));
    }
  }
}
