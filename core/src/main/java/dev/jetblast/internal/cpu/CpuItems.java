package dev.jetblast.internal.cpu;

import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.Workers;
import dev.jetblast.internal.operation.Items;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs a method of many operations on one item after the other, so that each stays in a cache
 * throughout. Where there are enough, every thread takes its own.
 */
final class CpuItems {
  private CpuItems() {}

  static void run(Items items, Items.Work work, CpuExecutor executor, Workers workers) {
    long fitting = executor.workspaceShare() / Math.max(1, items.workspaceBytes());
    long threads = Math.min(workers.threads(), fitting);
    Precision precision = items.operands().getFirst().precision();
    double nanos = 2000 + items.multiplyAdds() * Pieces.nanos(precision) / 4;
    if (items.count() < 2 || threads < 2 || !workers.takesSideBySide(items.count(), nanos)) {
      for (long item = 0; item < items.count(); item++) {
        work.run(executor, items.piece(item, 1));
      }
      return;
    }
    try (Call call = executor.call()) {
      // Only the calling thread may take the operands, so the others get handles of their own.
      List<MemorySegment> segments =
          items.operands().stream().map(view -> call.segment(view.memory())).toList();
      Workers.atMost((int) threads)
          .split(
              items.count(),
              nanos,
              (from, to) -> {
                CpuExecutor alone = executor.forOneThread(threads);
                for (long item = from; item < to; item++) {
                  List<View> piece = new ArrayList<>(items.piece(item, 1));
                  for (int index = 0; index < piece.size(); index++) {
                    piece.set(index, piece.get(index).in(alone.wrap(segments.get(index))));
                  }
                  work.run(alone, piece);
                }
              });
    }
  }
}
