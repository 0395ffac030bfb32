package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.MatVec;
import dev.jetblast.internal.operation.RankUpdate;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.VectorSolve;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.check.Check;

/** Level 2. Storage and structure belong to the view, so each routine here serves several names. */
public final class MatrixVectorRoutines {
  private MatrixVectorRoutines() {}

  /** {@code y = alpha a x + beta y}. */
  public static void multiply(
      Executor executor, String routine, Scalar alpha, View a, View x, Scalar beta, View y) {
    Check check = Check.writing(executor, routine, "y", y).product("a", a, "x", x, y);
    check.nonzeroIncrement("x", x).nonzeroIncrement("y", y).input("a", a).input("x", x);
    Scalar checkedAlpha = check.scalar("alpha", alpha);
    Scalar checkedBeta = check.scalar("beta", beta);
    // Unlike GEMM, the reference leaves y as it is when the matrix has no columns.
    if (a.isEmpty() || y.isEmpty()) {
      return;
    }
    if (checkedAlpha.isZero()) {
      VectorRoutines.scal(executor, checkedBeta, y);
    } else if (y.count() == 1) {
      executor.run(
          columnMajorMatVec(checkedAlpha, a.item(0), x.item(0), checkedBeta, y.item(0), false));
    } else {
      executor.run(columnMajorMatVec(checkedAlpha, a, x, checkedBeta, y, false));
    }
  }

  public static void trmv(Executor executor, View a, View x) {
    checkTriangular(executor, "trmv", a, x);
    if (!a.isEmpty()) {
      executor.run(columnMajorMatVec(Scalar.ONE, a, x, Scalar.ZERO, x, true));
    }
  }

  public static void trsv(Executor executor, View a, View x) {
    checkTriangular(executor, "trsv", a, x);
    if (!a.isEmpty()) {
      executor.run(new VectorSolve(a, x));
    }
  }

  private static void checkTriangular(Executor executor, String routine, View a, View x) {
    Check.writing(executor, routine, "x", x)
        .product("a", a, "x", x, x)
        .nonzeroIncrement("x", x)
        .input("a", a);
  }

  static MatVec columnMajorMatVec(
      Scalar alpha, View a, View x, Scalar beta, View y, boolean inPlace) {
    if (a.hasColumnRuns()) {
      return new MatVec(alpha, a, false, x, beta, y, inPlace);
    }
    if (a.structure().isMirrored()) {
      return new MatVec(
          alpha,
          a.structure().isHermitian() ? a.adjoint() : a.transposed(),
          false,
          x,
          beta,
          y,
          inPlace);
    }
    return new MatVec(alpha, a.transposed(), true, x, beta, y, inPlace);
  }

  /**
   * {@code a += alpha x transpose(y)}; conjugation is up to the views.
   *
   * @param twoSided whether the mirror image of that term is added too
   */
  public static void update(
      Executor executor, String routine, Scalar alpha, View x, View y, boolean twoSided, View a) {
    Check check =
        Check.writing(executor, routine, "a", a)
            .product("x", x, "the transpose of y", y.transposed(), a);
    check.nonzeroIncrement("x", x).nonzeroIncrement("y", y).input("x", x).input("y", y);
    Scalar checkedAlpha = check.scalar("alpha", alpha);
    if (!a.structure().isInFullStorage() && !a.structure().isPacked()) {
      throw check.badArgument("a is in band storage, which has no room for the update");
    }
    if (!a.isEmpty() && !checkedAlpha.isZero()) {
      executor.run(
          a.hasColumnRuns()
              ? new RankUpdate(checkedAlpha, x, y, twoSided, a)
              : new RankUpdate(checkedAlpha, /* x= */ y, /* y= */ x, twoSided, a.transposed()));
    }
  }
}
