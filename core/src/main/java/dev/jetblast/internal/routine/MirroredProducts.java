package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.check.Check;
import java.util.ArrayList;
import java.util.List;

/** Products in which an input or the output is symmetric or Hermitian. */
public final class MirroredProducts {
  /** The most workspace for a panel of a symmetric matrix that is expanded to dense form. */
  private static final long PANEL_BYTES = 128L << 20;

  private MirroredProducts() {}

  /** {@code symm} and {@code hemm}, with {@code a} on the left or the right of b. */
  public static void multiply(
      Executor executor, boolean onLeft, Scalar alpha, View a, View b, Scalar beta, View c) {
    Check check =
        Check.writing(executor, a.structure().isHermitian() ? "hemm" : "symm", "c", c)
            .inFullStorage("a", a);
    check.productOnSide(onLeft, "a", a, b, c);
    check.input("a", a).input("b", b);
    Scalar checkedAlpha = check.scalar("alpha", alpha);
    Scalar checkedBeta = check.scalar("beta", beta);
    if (onLeft) {
      multiplyByPanels(executor, checkedAlpha, a, b, checkedBeta, c);
    } else {
      multiplyByPanels(
          executor, checkedAlpha, a.transposed(), b.transposed(), checkedBeta, c.transposed());
    }
  }

  /** Expands {@code a} a panel of rows at a time, so that each element of c is one GEMM sum. */
  private static void multiplyByPanels(
      Executor executor, Scalar alpha, View a, View b, Scalar beta, View c) {
    long size = a.rows();
    if (c.isEmpty() || alpha.isZero()) {
      Products.multiply(executor, alpha, a.block(0, 0, size, size), b, beta, c);
      return;
    }
    if (executor.multiplyMirrored(alpha, a, b, beta, c)) {
      return;
    }
    long rowBytes = size * a.precision().bytes();
    long panelRows =
        Math.min(
            Workspace.countThatFits(executor.workspaceShare(), rowBytes, size),
            Math.max(128, Long.highestOneBit(PANEL_BYTES / rowBytes)));
    try (Workspace workspace = new Workspace(executor, a.precision(), panelRows, size)) {
      if (panelRows == size) {
        Copies.copy(executor, Scalar.ONE, a, workspace.view());
        Products.multiply(executor, alpha, workspace.view(), b, beta, c);
        return;
      }
      for (long top = 0; top < size; top += panelRows) {
        long rows = Math.min(panelRows, size - top);
        View panel = workspace.view().block(0, 0, rows, size);
        Copies.copy(
            executor, Scalar.ONE, a.diagonalBlock(top, rows), panel.block(0, top, rows, rows));
        expandBesideDiagonal(executor, a, top, panel);
        Products.multiply(executor, alpha, panel, b, beta, c.block(top, 0, rows, c.columns()));
      }
    }
  }

  private static void expandBesideDiagonal(Executor executor, View a, long top, View panel) {
    View mirror = transposeOrAdjoint(a, a);
    View lower = a.structure().isLower() ? a : mirror;
    View upper = a.structure().isLower() ? mirror : a;
    long rows = panel.rows();
    long end = top + rows;
    long rest = a.rows() - end;
    Copies.copy(executor, Scalar.ONE, lower.block(top, 0, rows, top), panel.block(0, 0, rows, top));
    Copies.copy(
        executor, Scalar.ONE, upper.block(top, end, rows, rest), panel.block(0, end, rows, rest));
  }

  /** {@code syrk} and {@code herk}. */
  public static void rankK(Executor executor, Scalar alpha, View a, Scalar beta, View c) {
    Check check =
        Check.writing(executor, c.structure().isHermitian() ? "herk" : "syrk", "c", c)
            .inFullStorage("c", c);
    check.product("a", a, "its transpose", a.transposed(), c).input("a", a);
    Products.multiply(
        executor,
        check.scalar("alpha", alpha),
        a,
        transposeOrAdjoint(c, a),
        check.scalar("beta", beta),
        c);
  }

  /** {@code syr2k} and {@code her2k}. */
  public static void rankTwoK(
      Executor executor, Scalar alpha, View a, View b, Scalar beta, View c) {
    Check check =
        Check.writing(executor, c.structure().isHermitian() ? "her2k" : "syr2k", "c", c)
            .inFullStorage("c", c);
    check.product("a", a, "the transpose of b", b.transposed(), c).input("a", a).input("b", b);
    Scalar checkedAlpha = check.scalar("alpha", alpha);
    Scalar checkedBeta = check.scalar("beta", beta);
    if (!c.precision().isNarrow() || a.isEmpty() || checkedAlpha.isZero()) {
      Products.multiply(executor, checkedAlpha, a, transposeOrAdjoint(c, b), checkedBeta, c);
      Products.multiply(
          executor,
          c.structure().isHermitian() ? checkedAlpha.conjugated() : checkedAlpha,
          b,
          transposeOrAdjoint(c, a),
          Scalar.ONE,
          c);
      return;
    }
    long size = a.rows();
    long step =
        Workspace.countThatFits(
            executor.workspaceShare(), 4 * a.columns() * a.precision().bytes(), size);
    for (long top = 0; top < size; top += step) {
      for (long left = 0; left < size; left += step) {
        long rows = Math.min(step, size - top);
        long columns = Math.min(step, size - left);
        if (c.structure().meets(top, left, rows, columns)) {
          View block = top == left ? c.diagonalBlock(top, rows) : c.block(top, left, rows, columns);
          multiplyConcatenated(executor, checkedAlpha, a, b, top, left, checkedBeta, block);
        }
      }
    }
  }

  /**
   * One block of a 16-bit {@code syr2k}. Two products would round c twice, so it is computed as the
   * one product of [a b] and the transpose of [b a]. For a diagonal block, both are parts of [a b
   * a].
   */
  private static void multiplyConcatenated(
      Executor executor, Scalar alpha, View a, View b, long top, long left, Scalar beta, View c) {
    long depth = a.columns();
    List<View> parts = new ArrayList<>();
    parts.add(a.block(top, 0, c.rows(), depth));
    parts.add(b.block(top, 0, c.rows(), depth));
    if (top != left) {
      parts.add(b.block(left, 0, c.columns(), depth));
    }
    parts.add(a.block(left, 0, c.columns(), depth));
    try (Workspace workspace =
        new Workspace(
            executor, a.precision(), Math.max(c.rows(), c.columns()), parts.size() * depth)) {
      View joined = workspace.view();
      for (int index = 0; index < parts.size(); index++) {
        View part = parts.get(index);
        Copies.copy(executor, Scalar.ONE, part, joined.block(0, index * depth, part.rows(), depth));
      }
      Products.multiply(
          executor,
          alpha,
          joined.block(0, 0, c.rows(), 2 * depth),
          joined.block(0, (parts.size() - 2) * depth, c.columns(), 2 * depth).transposed(),
          beta,
          c);
    }
  }

  /** The adjoint of a matrix if the mirrored operand is Hermitian, and else its transpose. */
  private static View transposeOrAdjoint(View mirrored, View matrix) {
    return mirrored.structure().isHermitian() ? matrix.adjoint() : matrix.transposed();
  }
}
