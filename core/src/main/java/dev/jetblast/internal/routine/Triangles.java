package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.TriangleBlock;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.check.Check;

/**
 * {@code trmm} and {@code trsm}. The triangle is halved until it is small, so that nearly all of
 * the work is GEMM. No block is inverted, which keeps the error that of plain substitution.
 */
public final class Triangles {
  private Triangles() {}

  /** Replaces b by alpha times its product with a, or with the inverse of a, on either side. */
  public static void apply(
      Executor executor, boolean solve, boolean onLeft, Scalar alpha, View a, View b) {
    Check check = Check.writing(executor, solve ? "trsm" : "trmm", "b", b).inFullStorage("a", a);
    check.productOnSide(onLeft, "a", a, b, b).input("a", a);
    Scalar checkedAlpha = check.scalar("alpha", alpha);
    View triangle = onLeft ? a : a.transposed();
    View columns = onLeft ? b : b.transposed();
    if (b.isEmpty() || checkedAlpha.isZero()) {
      Copies.copy(executor, Scalar.ZERO, b, b);
    } else if (b.precision().isNarrow()) {
      inSinglePrecision(executor, solve, checkedAlpha, triangle, columns);
    } else {
      applyRecursively(executor, solve, checkedAlpha, triangle, columns);
    }
  }

  /** The recursion keeps partial sums in b, so a 16-bit call works on F32 copies. */
  private static void inSinglePrecision(
      Executor executor, boolean solve, Scalar alpha, View a, View b) {
    long share = executor.workspaceShare();
    long columnBytes = b.rows() * Float.BYTES;
    long step = Workspace.itemsAtATime(share, columnBytes * (a.columns() + b.columns()), b, a);
    // b gets half of the workspace even when the triangle alone needs all of it.
    long width =
        Workspace.countThatFits(
            Math.max(share / 2, share - columnBytes * a.columns()), columnBytes, b.columns());
    for (long first = 0; first < b.count(); first += step) {
      long count = Math.min(step, b.count() - first);
      View triangles = Workspace.items(a, first, count);
      try (Workspace wideA = Workspace.like(executor, Precision.F32, triangles)) {
        Copies.copy(executor, Scalar.ONE, triangles.with(Structure.DENSE), wideA.view());
        for (long left = 0; left < b.columns(); left += width) {
          View some =
              Workspace.items(b, first, count)
                  .block(0, left, b.rows(), Math.min(width, b.columns() - left));
          try (Workspace wideB = Workspace.like(executor, Precision.F32, some)) {
            Copies.copy(executor, Scalar.ONE, some, wideB.view());
            applyRecursively(
                executor, solve, alpha, wideA.view().with(a.structure()), wideB.view());
            Copies.copy(executor, Scalar.ONE, wideB.view(), some);
          }
        }
      }
    }
  }

  /**
   * Lowers a checked call with the triangle on the left. It is neither empty nor of a 16-bit type.
   */
  public static void applyRecursively(
      Executor executor, boolean solve, Scalar alpha, View a, View b) {
    long size = a.rows();
    int side = executor.largestTriangle(b);
    if (size <= side) {
      executor.run(new TriangleBlock(solve, alpha, a, b));
      return;
    }
    long half = Math.ceilDiv(size, 2L * side) * side;
    // The leading rows depend only on themselves; the trailing rows also on the leading ones.
    boolean lower = a.structure().isLower();
    long leadingStart = lower ? 0 : half;
    long trailingStart = lower ? half : 0;
    long leadingSize = lower ? half : size - half;
    long trailingSize = size - leadingSize;
    View leading = b.block(leadingStart, 0, leadingSize, b.columns());
    View trailing = b.block(trailingStart, 0, trailingSize, b.columns());
    View coupling = a.block(trailingStart, leadingStart, trailingSize, leadingSize);
    if (solve) {
      applyRecursively(executor, true, alpha, a.diagonalBlock(leadingStart, leadingSize), leading);
      Products.multiply(executor, Scalar.MINUS_ONE, coupling, leading, alpha, trailing);
      applyRecursively(
          executor, true, Scalar.ONE, a.diagonalBlock(trailingStart, trailingSize), trailing);
    } else {
      applyRecursively(
          executor, false, alpha, a.diagonalBlock(trailingStart, trailingSize), trailing);
      Products.multiply(executor, alpha, coupling, leading, Scalar.ONE, trailing);
      applyRecursively(executor, false, alpha, a.diagonalBlock(leadingStart, leadingSize), leading);
    }
  }
}
