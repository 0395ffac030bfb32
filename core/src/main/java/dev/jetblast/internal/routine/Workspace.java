package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Items;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.check.Extents;
import java.util.List;

/** Column-major matrices without gaps, for the length of one call. Their contents are undefined. */
public record Workspace(View view) implements AutoCloseable {
  Workspace(Executor executor, Precision precision, long rows, long columns) {
    this(allocate(executor, precision, rows, columns, 1));
  }

  Workspace(Executor executor, Precision precision, long rows, long columns, long count) {
    this(
        allocate(executor, precision, rows, columns, count)
            .with(new Batch.Strided(count, rows * columns)));
  }

  /** Room for the items of a view, in another type. A single matrix stays single. */
  public static Workspace like(Executor executor, Precision precision, View view) {
    return view.batch() instanceof Batch.Single
        ? new Workspace(executor, precision, view.rows(), view.columns())
        : new Workspace(executor, precision, view.rows(), view.columns(), view.count());
  }

  private static View allocate(
      Executor executor, Precision precision, long rows, long columns, long count) {
    long length = Math.multiplyExact(Math.multiplyExact(rows, columns), count);
    return View.compact(
        executor.workspace(Extents.bytes(precision, length)), precision, rows, columns);
  }

  @Override
  public void close() {
    view.memory().close();
  }

  /** How many of some units fit into so many bytes: at least one, and at most all. */
  static long countThatFits(long bytes, long unitBytes, long units) {
    return Math.clamp(bytes / Math.max(1, unitBytes), 1, Math.max(1, units));
  }

  /** How many items of so many bytes to take at a time. */
  static long itemsAtATime(long bytes, long itemBytes, View output, View input) {
    return new Items(List.of(output, input), output.count(), itemBytes, 0).countThatFits(bytes);
  }

  /** A slice of a batch. A single matrix, which serves every item, stays as it is. */
  static View items(View batch, long first, long count) {
    return count == batch.count() || batch.batch() instanceof Batch.Single
        ? batch
        : batch.item(first).with(new Batch.Strided(count, batch.batch().stride()));
  }
}
