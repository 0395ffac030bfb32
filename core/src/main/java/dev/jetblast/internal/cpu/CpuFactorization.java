package dev.jetblast.internal.cpu;

import dev.jetblast.internal.cpu.kernel.FactorLoop;
import dev.jetblast.internal.operation.Factorization;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.MemorySegment;

/** LU and Cholesky on the host. A thread takes whole items, and factors them where they lie. */
final class CpuFactorization {
  /** About the most elements that one call of the kernel updates. */
  private static final long MOST_UPDATES = 1 << 18;

  private CpuFactorization() {}

  static void run(Factorization operation, Call call) {
    Operand a = call.operand(operation.a());
    Precision precision = operation.a().precision();
    Memory pivotMemory = operation.pivots();
    MemorySegment status = call.segment(operation.status());
    MemorySegment pivots = pivotMemory == null ? status : call.segment(pivotMemory);
    long side = operation.side();
    long steps = Math.max(1, MOST_UPDATES / (side * side));
    FactorLoop loop = new FactorLoop(a.block(0), side, operation.isCholesky());
    Pieces.forRuns(
        call.workers(),
        a.view().count(),
        a.isEvenlySpaced() ? Long.MAX_VALUE : 1,
        side * side * (4 + side * Pieces.nanos(precision) / 3),
        (item, items) -> {
          try (Scratch line = Scratch.take(call, precision, side)) {
            var outputs = new FactorLoop.Outputs(pivots, status, item, line.vector(precision));
            for (long step = 0; step < side; step += steps) {
              loop.run(a.block(item), side, items, step, Math.min(steps, side - step), outputs);
            }
          }
        });
  }
}
