package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Fusion;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import java.util.ArrayList;
import java.util.List;

/** The matrix products. */
public final class Products {
  /** The most workspace for the written-out rows of a symmetric matrix. */
  private static final long PANEL_BYTES = 128L << 20;

  private Products() {}

  public static void gemm(Executor executor, Scalar alpha, View a, View b, Scalar beta, View c) {
    gemm(executor, new Gemm(alpha, a, b, beta, c));
  }

  /** Checks and lowers a product as the caller has given it. */
  public static void gemm(Executor executor, Gemm given) {
    Check check = Check.writing(executor, "gemm", "c", given.c());
    check
        .product("a", given.a(), "b", given.b(), given.c())
        .input("a", given.a())
        .input("b", given.b());
    finishChecks(executor, check, given);
  }

  /** The same for 16-bit inputs and an F32 result. */
  public static void gemmMixed(Executor executor, Gemm given) {
    View a = given.a();
    View b = given.b();
    Check check = Check.writing(executor, "gemmMixed", "c", given.c());
    if (!a.precision().isNarrow()
        || b.precision() != a.precision()
        || given.c().precision() != Precision.F32) {
      throw check.refusal(
          "a and b must both be F16 or both BF16, and c F32, but they are "
              + a.precision()
              + ", "
              + b.precision()
              + " and "
              + given.c().precision());
    }
    check.product("a", a, "b", b, given.c()).convertible("a", a).convertible("b", b);
    finishChecks(executor, check, given);
  }

  private static void finishChecks(Executor executor, Check check, Gemm given) {
    View c = given.c();
    Fusion fusion = given.fusion();
    if (!fusion.isNone() && c.precision().isComplex()) {
      throw check.refusal("an epilogue needs a real type, but c is " + c.precision());
    }
    if (given.multiplication() != Gemm.Multiplication.IN_FULL && c.precision() != Precision.F32) {
      throw check.refusal("a mode needs F32, but c is " + c.precision());
    }
    View bias = fusion.values();
    if (bias != null) {
      boolean byRow = fusion.form().bias() == Fusion.Bias.BY_ROW;
      if (bias.rows() != (byRow ? c.rows() : c.columns())) {
        throw check.refusal(
            "the bias has "
                + bias.rows()
                + " elements, but needs one for each "
                + (byRow ? "row" : "column")
                + " of c ("
                + Check.shape(c)
                + ")");
      }
      check.input("the bias", bias);
    }
    multiply(
        executor,
        new Gemm(
            check.scalar("alpha", given.alpha()),
            given.a(),
            given.b(),
            check.scalar("beta", given.beta()),
            c,
            fusion,
            given.multiplication()));
  }

  /** The product's part that lies in a triangle. */
  public static void gemmt(Executor executor, Scalar alpha, View a, View b, Scalar beta, View c) {
    Check check = Check.writing(executor, "gemmt", "c", c).inFullStorage("c", c).storingDiagonal();
    check.product("a", a, "b", b, c).input("a", a).input("b", b);
    multiply(executor, check.scalar("alpha", alpha), a, b, check.scalar("beta", beta), c);
  }

  /** {@code symm} and {@code hemm}, with the mirrored matrix on the left or the right of b. */
  public static void mirrored(
      Executor executor, boolean onLeft, Scalar alpha, View a, View b, Scalar beta, View c) {
    Check check =
        Check.writing(executor, isHermitian(a) ? "hemm" : "symm", "c", c).inFullStorage("a", a);
    check.product(onLeft ? "a" : "b", onLeft ? a : b, onLeft ? "b" : "a", onLeft ? b : a, c);
    check.input("a", a).input("b", b);
    Scalar factor = check.scalar("alpha", alpha);
    Scalar kept = check.scalar("beta", beta);
    if (onLeft) {
      multiplyMirrored(executor, factor, a, b, kept, c);
    } else {
      multiplyMirrored(executor, factor, a.transposed(), b.transposed(), kept, c.transposed());
    }
  }

  /** Writes panels of rows of {@code a} out in full, so that each element of c is one GEMM sum. */
  private static void multiplyMirrored(
      Executor executor, Scalar alpha, View a, View b, Scalar beta, View c) {
    long size = a.rows();
    if (c.isEmpty() || alpha.isZero()) {
      multiply(executor, alpha, a.block(0, 0, size, size), b, beta, c);
      return;
    }
    View mirror = isHermitian(a) ? a.adjoint() : a.transposed();
    View lower = a.structure().isLower() ? a : mirror;
    View upper = a.structure().isLower() ? mirror : a;
    long rowBytes = size * a.precision().bytes();
    long panelRows =
        Math.min(
            Workspace.fitting(executor.workspaceShare(), rowBytes, size),
            Math.max(128, Long.highestOneBit(PANEL_BYTES / rowBytes)));
    try (Workspace workspace = new Workspace(executor, a.precision(), panelRows, size)) {
      for (long top = 0; top < size; top += panelRows) {
        long rows = Math.min(panelRows, size - top);
        long rest = size - top - rows;
        View panel = workspace.view().block(0, 0, rows, size);
        Copies.copy(
            executor, Scalar.ONE, lower.block(top, 0, rows, top), panel.block(0, 0, rows, top));
        Copies.copy(
            executor, Scalar.ONE, a.diagonalBlock(top, rows), panel.block(0, top, rows, rows));
        Copies.copy(
            executor,
            Scalar.ONE,
            upper.block(top, top + rows, rows, rest),
            panel.block(0, top + rows, rows, rest));
        multiply(executor, alpha, panel, b, beta, c.block(top, 0, rows, c.columns()));
      }
    }
  }

  /** {@code syrk} and {@code herk}. */
  public static void rankK(Executor executor, Scalar alpha, View a, Scalar beta, View c) {
    Check check =
        Check.writing(executor, isHermitian(c) ? "herk" : "syrk", "c", c).inFullStorage("c", c);
    check.product("a", a, "its transpose", a.transposed(), c).input("a", a);
    multiply(
        executor, check.scalar("alpha", alpha), a, mirrorFor(c, a), check.scalar("beta", beta), c);
  }

  /** {@code syr2k} and {@code her2k}. */
  public static void rankTwoK(
      Executor executor, Scalar alpha, View a, View b, Scalar beta, View c) {
    Check check =
        Check.writing(executor, isHermitian(c) ? "her2k" : "syr2k", "c", c).inFullStorage("c", c);
    check.product("a", a, "the transpose of b", b.transposed(), c).input("a", a).input("b", b);
    Scalar factor = check.scalar("alpha", alpha);
    Scalar kept = check.scalar("beta", beta);
    if (!c.precision().isNarrow() || a.isEmpty() || factor.isZero()) {
      multiply(executor, factor, a, mirrorFor(c, b), kept, c);
      multiply(
          executor,
          isHermitian(c) ? factor.conjugated() : factor,
          b,
          mirrorFor(c, a),
          Scalar.ONE,
          c);
      return;
    }
    long size = a.rows();
    long step =
        Workspace.fitting(executor.workspaceShare(), 4 * a.columns() * a.precision().bytes(), size);
    for (long top = 0; top < size; top += step) {
      for (long left = 0; left < size; left += step) {
        long rows = Math.min(step, size - top);
        long columns = Math.min(step, size - left);
        if (c.structure().meets(top, left, rows, columns)) {
          View block = top == left ? c.diagonalBlock(top, rows) : c.block(top, left, rows, columns);
          multiplyJoined(executor, factor, a, b, top, left, kept, block);
        }
      }
    }
  }

  /**
   * One block of {@code syr2k}. A 16-bit c cannot carry a sum from one product to the next, but [a
   * b] times [b a] is one product. On the diagonal, both of those lie in [a b a].
   */
  private static void multiplyJoined(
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
      multiply(
          executor,
          alpha,
          joined.block(0, 0, c.rows(), 2 * depth),
          joined.block(0, (parts.size() - 2) * depth, c.columns(), 2 * depth).transposed(),
          beta,
          c);
    }
  }

  static boolean isHermitian(View matrix) {
    return matrix.structure().kind() == Structure.Kind.HERMITIAN;
  }

  private static View mirrorFor(View result, View factor) {
    return isHermitian(result) ? factor.adjoint() : factor.transposed();
  }

  /** Lowers a checked product of dense matrices. */
  static void multiply(Executor executor, Scalar alpha, View a, View b, Scalar beta, View c) {
    multiply(executor, new Gemm(alpha, a, b, beta, c));
  }

  private static void multiply(Executor executor, Gemm given) {
    if (given.c().isEmpty()) {
      return;
    }
    Gemm product = given.c().rowStride() == 1 ? given : given.transposed();
    View c = product.c();
    if (!product.alpha().isZero() && product.depth() > 0) {
      executor.run(product);
    } else if (!product.beta().isOne() || !product.fusion().isNone()) {
      // An empty sum reads no input, and alpha must not make a NaN of it by being infinite.
      executor.run(
          new Gemm(
              Scalar.ZERO,
              product.a().block(0, 0, c.rows(), 0),
              product.b().block(0, 0, 0, c.columns()),
              product.beta(),
              c,
              product.fusion(),
              Gemm.Multiplication.IN_FULL));
    }
  }
}
