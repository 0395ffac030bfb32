package dev.jetblast.internal.routine;

import static dev.jetblast.internal.routine.Check.shape;

import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;

/** The matrix products. */
public final class Products {
  private Products() {}

  public static void gemm(Executor executor, Scalar alpha, View a, View b, Scalar beta, View c) {
    Check check = Check.writing(executor, "gemm", "c", c);
    requireProductShapes(check, a, b, c);
    check.input("a", a).input("b", b);
    multiply(executor, check.scalar("alpha", alpha), a, b, check.scalar("beta", beta), c);
  }

  private static void requireProductShapes(Check check, View a, View b, View c) {
    if (a.columns() != b.rows() || a.rows() != c.rows() || b.columns() != c.columns()) {
      throw check.refusal(
          "a (" + shape(a) + ") times b (" + shape(b) + ") does not give c (" + shape(c) + ")");
    }
  }

  /** Lowers a checked product of dense matrices. */
  static void multiply(Executor executor, Scalar alpha, View a, View b, Scalar beta, View c) {
    if (c.isEmpty()) {
      return;
    }
    if (c.rowStride() != 1) {
      multiply(executor, alpha, b.transposed(), a.transposed(), beta, c.transposed());
    } else if (!alpha.isZero() && a.columns() > 0) {
      executor.run(new Gemm(alpha, a, b, beta, c));
    } else if (!beta.isOne()) {
      // An empty sum reads no input, and alpha must not make a NaN of it by being infinite.
      View noColumns = a.block(0, 0, a.rows(), 0);
      executor.run(new Gemm(Scalar.ZERO, noColumns, b.block(0, 0, 0, b.columns()), beta, c));
    }
  }
}
