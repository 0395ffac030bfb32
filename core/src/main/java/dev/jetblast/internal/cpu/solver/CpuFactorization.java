package dev.jetblast.internal.cpu.solver;

import static java.util.Objects.requireNonNull;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Operand;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.Scratch;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Factorization;
import dev.jetblast.internal.operation.Panel;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.TriangleBlock;
import dev.jetblast.internal.operation.View;
import org.jspecify.annotations.Nullable;

/** LU and Cholesky on the host. A thread takes whole items. */
public final class CpuFactorization {
  /** About the most elements that one call of LU's kernel updates. */
  private static final long MOST_UPDATES = 1 << 18;

  private static final int LARGEST_LU = 56;
  private static final int LARGEST_CHOLESKY = 112;

  private CpuFactorization() {}

  /** Up to this side, the operations of a blocked method cost more than its products save. */
  public static int largestSide(boolean cholesky) {
    return cholesky ? LARGEST_CHOLESKY : LARGEST_LU;
  }

  /** The widest panel that its own loops factor faster than its halves and a product do. */
  public static int panelWidth(Panel.Factoring kind, View panel) {
    long columnBytes = panel.rows() * panel.precision().bytes();
    return switch (kind) {
      // A short panel can be wider at little cost. That makes fewer operations, whose Java is slow
      // until the JIT has optimised it.
      case LU ->
          panel.rows() <= LARGEST_LU
              ? LARGEST_LU
              : panel.rows() <= 128 && columnBytes <= 1024 ? 32 : 16;
      // As a JVM class, the substitution below a wide panel is slower than a product.
      case CHOLESKY -> Kernels.TARGET.isMachineCode() ? LARGEST_CHOLESKY : 16;
      case QR -> columnBytes <= 1024 ? 64 : columnBytes <= 32 << 10 ? 16 : 8;
    };
  }

  public static void run(Factorization operation, Call call) {
    View pivots = operation.pivots();
    View steps = pivots == null ? null : forEachItem(pivots, operation.steps());
    factor(call, operation.a(), steps, forEachItem(operation.status(), 1), 0);
  }

  private static View forEachItem(View indices, long length) {
    return indices.with(new Batch.Strided(indices.rows() / length, length));
  }

  public static void run(Panel panel, Call call) {
    View a = panel.a();
    long n = a.columns();
    if (panel.kind() == Panel.Factoring.LU || a.rows() == n) {
      factor(call, a, panel.steps(), requireNonNull(panel.status()), panel.first());
      return;
    }
    View square = a.block(0, 0, n, n);
    View lower = square.with(Structure.DENSE.triangle(true));
    View below = a.block(n, 0, a.rows() - n, n);
    call.executor().run(new Panel(panel.kind(), square, null, panel.status(), panel.first()));
    call.executor()
        .run(new TriangleBlock(true, Scalar.ONE, lower.conjugated(), below.transposed()));
  }

  private static void factor(Call call, View view, @Nullable View pivots, View status, long first) {
    if (pivots == null) {
      cholesky(call, view, status, first);
    } else {
      lu(call, view, pivots, status, first);
    }
  }

  private static void lu(Call call, View view, View pivots, View status, long first) {
    long rows = view.rows();
    long columns = view.columns();
    long side = Math.min(rows, columns);
    double nanos = rows * columns * (1 + side * Pieces.nanos(view.precision()) / 3) + 30 * side;
    var _ = call.expect(nanos * view.count());
    Operand a = call.operand(view);
    Operand pivotIndices = call.operand(pivots);
    Operand statuses = call.operand(status);
    long steps = Math.max(1, MOST_UPDATES / (rows * columns));
    LuLoop loop = new LuLoop(a.block(0), Math.max(rows, columns));
    Pieces.forRuns(
        call.workers(),
        view.count(),
        a.isEvenlySpaced() ? Long.MAX_VALUE : 1,
        nanos,
        (item, items) -> {
          var outputs = new LuLoop.Outputs(pivotIndices.block(item), statuses.block(item), first);
          for (long step = 0; step < side; step += steps) {
            long some = Math.min(steps, side - step);
            loop.run(a.block(item), rows, columns, items, step, some, outputs);
          }
        });
  }

  private static void cholesky(Call call, View view, View status, long first) {
    Precision precision = view.precision();
    long side = view.rows();
    double nanos = side * side * (0.5 + side * Pieces.nanos(precision) / 12) + 20 * side;
    var _ = call.expect(nanos * view.count());
    Operand a = call.operand(view);
    Operand statuses = call.operand(status);
    long padded = CholeskyLoop.paddedSide(precision, side);
    CholeskyLoop loop = new CholeskyLoop(a.block(0), side);
    Pieces.forRuns(
        call.workers(),
        view.count(),
        a.isEvenlySpaced() ? Long.MAX_VALUE : 1,
        nanos,
        (item, items) -> {
          try (Scratch scratch = Scratch.take(call, precision, padded * side)) {
            Block copy = scratch.block(precision, padded, 0);
            loop.run(a.block(item), side, items, copy, statuses.block(item), first);
          }
        });
  }
}
