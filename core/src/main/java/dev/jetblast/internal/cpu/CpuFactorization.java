package dev.jetblast.internal.cpu;

import static java.util.Objects.requireNonNullElse;

import dev.jetblast.internal.cpu.kernel.FactorLoop;
import dev.jetblast.internal.operation.Factorization;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;

/** LU and Cholesky on the host. A thread takes whole items, and factors them where they lie. */
final class CpuFactorization {
  /** About the most elements that one call of the kernel updates. */
  private static final long MOST_UPDATES = 1 << 18;

  private CpuFactorization() {}

  static void run(Factorization operation, Call call) {
    Operand a = call.operand(operation.a());
    Precision precision = operation.a().precision();
    View pivots = requireNonNullElse(operation.pivots(), operation.status());
    Operand pivotIndices = call.operand(pivots);
    Operand statuses = call.operand(operation.status());
    long rows = operation.a().rows();
    long columns = operation.a().columns();
    long side = operation.steps();
    long steps = Math.max(1, MOST_UPDATES / (rows * columns));
    FactorLoop loop = new FactorLoop(a.block(0), Math.max(rows, columns), operation.isCholesky());
    Pieces.forRuns(
        call.workers(),
        a.view().count(),
        a.isEvenlySpaced() ? Long.MAX_VALUE : 1,
        rows * columns * (4 + side * Pieces.nanos(precision) / 3),
        (item, items) -> {
          try (Scratch line = Scratch.take(call, precision, side)) {
            var outputs =
                new FactorLoop.Outputs(
                    pivotIndices.block(0).at(item * side, 0),
                    statuses.block(0).at(item, 0),
                    line.vector(precision));
            for (long step = 0; step < side; step += steps) {
              long some = Math.min(steps, side - step);
              loop.run(a.block(item), rows, columns, items, step, some, outputs);
            }
          }
        });
  }
}
