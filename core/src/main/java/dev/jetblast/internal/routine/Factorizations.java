package dev.jetblast.internal.routine;

import static dev.jetblast.internal.operation.Factorization.LARGEST_SIDE;

import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Factorization;
import dev.jetblast.internal.operation.RowSwaps;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure.Kind;
import dev.jetblast.internal.operation.View;

/** LU and Cholesky, and the solves that use their factors. */
public final class Factorizations {
  private Factorizations() {}

  public static void getrf(Executor executor, View a, View pivots, View status) {
    Check check = checkFactorization(executor, "getrf", a, status);
    requirePivots(check, "a", a, pivots);
    if (Overlap.between(pivots, status).isPresent()) {
      throw check.badArgument("pivots and status are the same buffer");
    }
    run(executor, new Factorization(a, pivots.memory(), status.memory()));
  }

  public static void potrf(Executor executor, View a, View status) {
    checkFactorization(executor, "potrf", a, status).inFullStorage("a", a).nonUnitDiagonal();
    // The transpose of adjoint(U) U is L adjoint(L), with L the transpose of U.
    View lower = a.structure().isLower() ? a : a.transposed();
    run(executor, new Factorization(lower, null, status.memory()));
  }

  private static Check checkFactorization(Executor executor, String routine, View a, View status) {
    Check check = Check.writing(executor, routine, "a", a).atLeastSingle();
    if (a.rows() != a.columns() || a.rows() > LARGEST_SIDE) {
      throw check.badArgument(
          "a is %s, but must be square with at most %s rows", Check.shape(a), LARGEST_SIDE);
    }
    return check.indices("status", status, 1, "a", a);
  }

  private static void requirePivots(Check check, String name, View matrices, View pivots) {
    check.indices("pivots", pivots, matrices.rows(), name, matrices);
  }

  private static void run(Executor executor, Factorization factorization) {
    if (factorization.a().isEmpty()) {
      executor.fillWithZeros(factorization.status());
    } else {
      executor.run(factorization);
    }
  }

  /** Replaces b by its product with the inverse of the factored matrix, on either side. */
  public static void getrs(Executor executor, boolean onLeft, View factors, View pivots, View b) {
    requirePivots(
        checkSolve(executor, "getrs", onLeft, "factors", factors, b), "factors", factors, pivots);
    if (b.isEmpty()) {
      return;
    }
    long side = factors.rows();
    View swaps =
        pivots
            .block(0, 0, side, 1)
            .with(new Batch.Strided(b.count(), factors.count() == 1 ? 0 : side));
    View lower = factors.with(factors.structure().triangle(true).as(Kind.UNIT_DIAGONAL));
    View upper = factors.with(factors.structure().triangle(false));
    if (onLeft) {
      executor.run(new RowSwaps(swaps, false, b));
      substitute(executor, lower, upper, b);
    } else {
      substitute(executor, upper.transposed(), lower.transposed(), b.transposed());
      executor.run(new RowSwaps(swaps, true, b.transposed()));
    }
  }

  /** As {@link #getrs}, from a Cholesky factor. */
  public static void potrs(Executor executor, boolean onLeft, View factor, View b) {
    checkSolve(executor, "potrs", onLeft, "factor", factor, b);
    if (b.isEmpty()) {
      return;
    }
    View lower = factor.structure().isLower() ? factor : factor.adjoint();
    if (onLeft) {
      substitute(executor, lower, lower.adjoint(), b);
    } else {
      substitute(executor, lower.conjugated(), lower.transposed(), b.transposed());
    }
  }

  private static Check checkSolve(
      Executor executor, String routine, boolean onLeft, String name, View factors, View b) {
    Check check = Check.writing(executor, routine, "b", b).atLeastSingle();
    check.inFullStorage(name, factors).input(name, factors);
    return check.productOnSide(onLeft, name, factors, b, b);
  }

  private static void substitute(Executor executor, View first, View second, View b) {
    Triangles.applyRecursively(executor, true, Scalar.ONE, first, b);
    Triangles.applyRecursively(executor, true, Scalar.ONE, second, b);
  }
}
