package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Elementwise.Formula;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.stream.Stream;

/** The routines that map vectors to vectors. */
public final class VectorRoutines {
  private VectorRoutines() {}

  public static void copy(Executor executor, View x, View y) {
    Check.writing(executor, "copy", "y", y).sameLength("x", x).inputOrSame("x", x);
    run(executor, Formula.COPY, List.of(), x, y, y);
  }

  public static void axpy(Executor executor, Scalar alpha, View x, View y) {
    Check check = Check.writing(executor, "axpy", "y", y).sameLength("x", x).inputOrSame("x", x);
    Scalar factor = check.scalar("alpha", alpha);
    if (!factor.isZero()) {
      run(executor, Formula.AXPY, List.of(factor), x, y, y);
    }
  }

  public static void scal(Executor executor, Scalar alpha, View x) {
    Scalar factor = Check.writing(executor, "scal", "x", x).stepping("x", x).scalar("alpha", alpha);
    if (!factor.isOne()) {
      run(executor, Formula.SCALE, List.of(factor), x, x, x);
    }
  }

  public static void swap(Executor executor, View x, View y) {
    Check.writing(executor, "swap", "y", y).sameLength("x", x).alsoWriting("x", x);
    run(executor, Formula.SWAP, List.of(), x, y, y);
  }

  /**
   * Replaces each pair (x, y) by a 2 x 2 matrix, given by rows, times that pair; or by itself if
   * there is none.
   */
  public static void rotate(
      Executor executor, String routine, View x, View y, List<Scalar> matrix) {
    Check check = Check.writing(executor, routine, "y", y).sameLength("x", x).alsoWriting("x", x);
    if (!matrix.isEmpty()) {
      run(
          executor,
          Formula.ROTATE,
          matrix.stream().map(entry -> check.scalar("the rotation", entry)).toList(),
          x,
          y,
          y);
    }
  }

  public static void had(Executor executor, Scalar alpha, View x, View y, Scalar beta, View z) {
    Check check = Check.writing(executor, "had", "z", z).stepping("z", z);
    check.sameLength("x", x).sameLength("y", y).inputOrSame("x", x).inputOrSame("y", y);
    Scalar factor = check.scalar("alpha", alpha);
    Scalar kept = check.scalar("beta", beta);
    if (factor.isZero()) {
      scal(executor, kept, z);
    } else {
      run(executor, Formula.PRODUCT, List.of(factor, kept), x, z, y);
    }
  }

  private static void run(
      Executor executor, Formula formula, List<Scalar> factors, View x, View y, View z) {
    if (y.isEmpty()) {
      return;
    }
    Elementwise operation = new Elementwise(formula, factors, x, y, z);
    // Wide loads can cross one long vector, whatever the size of the items.
    boolean joins =
        y.count() > 1
            && operation.alpha().perItem() == null
            && Stream.of(x, y, z).allMatch(view -> view.count() > 1 && view.isContiguous());
    executor.run(
        joins ? new Elementwise(formula, factors, x.joined(), y.joined(), z.joined()) : operation);
  }
}
