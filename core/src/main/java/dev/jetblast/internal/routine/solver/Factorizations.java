package dev.jetblast.internal.routine.solver;

import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Factorization;
import dev.jetblast.internal.operation.HostData;
import dev.jetblast.internal.operation.Panel;
import dev.jetblast.internal.operation.RowSwaps;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.Structure.Kind;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.Copies;
import dev.jetblast.internal.routine.Triangles;
import dev.jetblast.internal.routine.Workspace;
import dev.jetblast.internal.routine.check.Check;
import dev.jetblast.internal.routine.check.Overlap;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;

/** LU and Cholesky, and the solves that use their factors. */
public final class Factorizations {
  private Factorizations() {}

  public static void getrf(Executor executor, View a, View pivots, View status) {
    checkLu(executor, "getrf", a, pivots, status);
    run(executor, new Factorization(a, pivots, status));
  }

  private static void checkLu(Executor executor, String routine, View a, View pivots, View status) {
    Check check = checkFactorization(executor, routine, a, status);
    requirePivots(check, "a", a, pivots);
    if (Overlap.between(pivots, status).isPresent()) {
      throw check.badArgument("pivots and status are in the same buffer, and overlap");
    }
  }

  public static void gesv(Executor executor, View a, View pivots, View b, View status) {
    checkLu(executor, "gesv", a, pivots, status);
    checkSolve(executor, "gesv", true, "a", a, b);
    run(executor, new Factorization(a, pivots, status));
    getrs(executor, true, a, pivots, b);
  }

  /** The view is a triangle, or a symmetric or Hermitian matrix. */
  public static void potrf(Executor executor, View a, View status) {
    cholesky(executor, checkCholesky(executor, "potrf", a, status), status);
  }

  /** Returns the stored triangle. */
  private static View checkCholesky(Executor executor, String routine, View a, View status) {
    Decompositions.requireSelfAdjoint(
        checkFactorization(executor, routine, a, status).nonUnitDiagonal(), a);
    return a.with(a.structure().as(Kind.PLAIN));
  }

  private static void cholesky(Executor executor, View triangle, View status) {
    // The transpose of adjoint(U) U is L adjoint(L), with L the transpose of U.
    View lower = triangle.structure().isLower() ? triangle : triangle.transposed();
    run(executor, new Factorization(lower, null, status));
  }

  public static void posv(Executor executor, View a, View b, View status) {
    View triangle = checkCholesky(executor, "posv", a, status);
    checkSolve(executor, "posv", true, "a", triangle, b);
    cholesky(executor, triangle, status);
    potrs(executor, true, triangle, b);
  }

  private static Check checkFactorization(Executor executor, String routine, View a, View status) {
    Check check = Check.writing(executor, routine, "a", a).atLeastSingle();
    return check.indices("status", status, 1, "a", a);
  }

  private static void requirePivots(Check check, String name, View matrices, View pivots) {
    check.indices("pivots", pivots, Math.min(matrices.rows(), matrices.columns()), name, matrices);
  }

  private static void run(Executor executor, Factorization factorization) {
    View status = factorization.status();
    View a = factorization.a();
    if (!a.isEmpty()) {
      long side = Math.max(a.rows(), a.columns());
      if (side <= executor.largestFactorization(factorization.isCholesky())
          || executor.panelWidth(Panel.Factoring.LU, a) == 0) {
        executor.run(factorization);
      } else {
        runBlocked(executor, factorization);
      }
    } else if (status.rows() * Long.BYTES == status.memory().bytes()) {
      executor.fillWithZeros(status.memory());
    } else {
      HostData zeros = HostData.of(MemorySegment.ofArray(new long[Math.toIntExact(status.rows())]));
      executor.write(zeros, status.memory(), status.offset() * Long.BYTES);
    }
  }

  private static void runBlocked(Executor executor, Factorization factorization) {
    View a = factorization.a().with(Structure.DENSE);
    View pivots = factorization.pivots();
    View status = forEachItem(factorization.status(), 1, a.count());
    double multiplyAdds = (double) a.rows() * a.columns() * factorization.steps() / 3;
    if (pivots == null) {
      Steps.onItems(
          executor,
          List.of(a, status),
          0,
          multiplyAdds / 2,
          (steps, piece) -> Elimination.cholesky(steps, piece.get(0), piece.get(1), 0));
    } else {
      Steps.onItems(
          executor,
          List.of(a, forEachItem(pivots, factorization.steps(), a.count()), status),
          0,
          multiplyAdds,
          (steps, piece) -> Elimination.lu(steps, piece.get(0), piece.get(1), piece.get(2)));
    }
  }

  private static View forEachItem(View indices, long length, long items) {
    return indices.block(0, 0, length, 1).with(new Batch.Strided(items, length));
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
      asMatrix(
          executor,
          b,
          matrix -> {
            executor.run(new RowSwaps(swaps, 0, false, matrix));
            substitute(executor, lower, upper, matrix);
          });
    } else {
      substitute(executor, upper.transposed(), lower.transposed(), b.transposed());
      executor.run(new RowSwaps(swaps, 0, true, b.transposed()));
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
      asMatrix(executor, b, matrix -> substitute(executor, lower, lower.adjoint(), matrix));
    } else {
      substitute(executor, lower.conjugated(), lower.transposed(), b.transposed());
    }
  }

  private static Check checkSolve(
      Executor executor, String routine, boolean onLeft, String name, View factors, View b) {
    Check check = Check.writing(executor, routine, "b", b).atLeastSingle();
    check.inFullStorage(name, factors).input(name, factors).nonzeroIncrement("b", b);
    return check.productOnSide(onLeft, name, factors, b, b);
  }

  /** A vector with an increment is a row-major matrix, or if that is negative, is copied to one. */
  private static void asMatrix(Executor executor, View b, Consumer<View> solve) {
    if (b.columns() > 1 || b.rowStride() == 1) {
      solve.accept(b);
    } else if (b.rowStride() > 0) {
      solve.accept(b.reshaped(b.offset(), b.rows(), 1, b.rowStride(), 1));
    } else {
      try (Workspace copy = Workspace.like(executor, b.precision(), b)) {
        Copies.copy(executor, Scalar.ONE, b, copy.view());
        solve.accept(copy.view());
        Copies.copy(executor, Scalar.ONE, copy.view(), b);
      }
    }
  }

  private static void substitute(Executor executor, View first, View second, View b) {
    Triangles.applyRecursively(executor, true, Scalar.ONE, first, b);
    Triangles.applyRecursively(executor, true, Scalar.ONE, second, b);
  }
}
