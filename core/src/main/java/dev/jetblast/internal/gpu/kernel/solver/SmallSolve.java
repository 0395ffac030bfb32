package dev.jetblast.internal.gpu.kernel.solver;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.TriangleBlock;
import dev.jetblast.internal.operation.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The family of {@code solve_small.cl}, compiled for one exact shape. It gives the same bits as
 * {@link TriangleKernel}, which runs until a shape is worth its own compile.
 */
public record SmallSolve(
    Precision precision,
    int n,
    int columns,
    boolean upper,
    boolean unit,
    boolean conjugate,
    StagedItems.Access aAccess,
    StagedItems.Access bAccess)
    implements Variant<TriangleBlock, SmallSolve.Configuration> {

  private static final int MAX_COLUMNS = 64;

  /** The registers for a thread's columns of b; it needs as many again for a column of a. */
  private static final int MAX_COLUMN_BYTES = 512;

  /** The registers through which a thread stages its part of the items. */
  private static final int MAX_STAGED_BYTES = 512;

  /**
   * The shape of a group.
   *
   * @param columnsPerThread the columns of b that a thread solves for
   */
  record Configuration(int groupThreads, int items, int columnsPerThread) {}

  public static Optional<Variant<TriangleBlock, ?>> of(
      TriangleBlock operation, DeviceTraits device) {
    View a = operation.a();
    View b = operation.b();
    if (!operation.solve()
        || b.count() == 1
        || b.columns() > MAX_COLUMNS
        || a.rows() * a.precision().bytes() > MAX_COLUMN_BYTES) {
      return Optional.empty();
    }
    return Optional.of(
        new SmallSolve(
            a.precision(),
            (int) a.rows(),
            (int) b.columns(),
            !a.structure().isLower(),
            a.structure().kind() == Structure.Kind.UNIT_DIAGONAL,
            a.conjugate(),
            StagedItems.Access.of(a),
            StagedItems.Access.of(b)));
  }

  private int itemBytes() {
    return n * (n + columns) * precision.bytes();
  }

  @Override
  public long specialisedBytes(TriangleBlock operation) {
    return operation.b().count() * itemBytes();
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    List<Configuration> legal = new ArrayList<>();
    for (int columnsPerThread = 1;
        columnsPerThread <= Math.min(4, columns)
            && columnsPerThread * n * precision.bytes() <= MAX_COLUMN_BYTES;
        columnsPerThread *= 2) {
      for (int threads : new int[] {64, 32, 128, 256}) {
        // With few columns, some threads only help to stage.
        int items =
            Math.min(
                threads / Math.ceilDiv(columns, columnsPerThread),
                threads * MAX_STAGED_BYTES / itemBytes());
        while (items > 0
            && !source(new Configuration(threads, items, columnsPerThread)).fits(device)) {
          items /= 2;
        }
        if (items > 0) {
          legal.add(new Configuration(threads, items, columnsPerThread));
        }
      }
    }
    return legal;
  }

  @Override
  public Source source(Configuration configuration) {
    int lanes = Math.ceilDiv(columns, configuration.columnsPerThread);
    StagedItems a = StagedItems.of(precision, aAccess, n, n, upper ? -1 : 1, 0, 1);
    StagedItems b =
        StagedItems.of(precision, bAccess, columns, n, 0, a.end(configuration.items), lanes);
    return new Source(
        "solver/solve_small.cl",
        configuration.groupThreads,
        b.end(configuration.items) * precision.bytes(),
        1,
        this,
        configuration,
        new Constant("a", a),
        new Constant("b", b));
  }

  @Override
  public void launch(TriangleBlock operation, Configuration configuration, Launcher launcher) {
    long count = operation.b().count();
    launcher
        .int64("count", count)
        .number("alpha", operation.alpha(), precision)
        .view("a", operation.a())
        .view("b", operation.b())
        .launch(Math.ceilDiv(count, configuration.items));
  }
}
