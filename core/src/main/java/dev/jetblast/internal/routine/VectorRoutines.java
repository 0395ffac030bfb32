package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Elementwise.Formula;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.util.Arrays;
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
    Scalar checkedAlpha = check.scalar("alpha", alpha);
    if (!checkedAlpha.isZero()) {
      run(executor, Formula.AXPY, List.of(checkedAlpha), x, y, y);
    }
  }

  public static void scal(Executor executor, Scalar alpha, View x) {
    Scalar checkedAlpha =
        Check.writing(executor, "scal", "x", x).nonzeroIncrement("x", x).scalar("alpha", alpha);
    if (!checkedAlpha.isOne()) {
      run(executor, Formula.SCALE, List.of(checkedAlpha), x, x, x);
    }
  }

  public static void swap(Executor executor, View x, View y) {
    Check.writing(executor, "swap", "y", y).sameLength("x", x).alsoWriting("x", x);
    run(executor, Formula.SWAP, List.of(), x, y, y);
  }

  /**
   * Multiplies each pair (x, y) by a 2 x 2 matrix, given by rows. An empty list stands for the
   * identity.
   */
  public static void rotate(
      Executor executor, String routine, View x, View y, List<Scalar> matrix) {
    Check check = Check.writing(executor, routine, "y", y).sameLength("x", x).alsoWriting("x", x);
    if (!matrix.isEmpty()) {
      Scalar[] entries = new Scalar[matrix.size()];
      for (int index = 0; index < entries.length; index++) {
        entries[index] = check.scalar("the rotation", matrix.get(index));
      }
      run(executor, Formula.ROTATE, Arrays.asList(entries), x, y, y);
    }
  }

  public static void had(Executor executor, Scalar alpha, View x, View y, Scalar beta, View z) {
    Check check = Check.writing(executor, "had", "z", z).nonzeroIncrement("z", z);
    check.sameLength("x", x).sameLength("y", y).inputOrSame("x", x).inputOrSame("y", y);
    Scalar checkedAlpha = check.scalar("alpha", alpha);
    Scalar checkedBeta = check.scalar("beta", beta);
    if (checkedAlpha.isZero()) {
      scal(executor, checkedBeta, z);
    } else {
      run(executor, Formula.PRODUCT, List.of(checkedAlpha, checkedBeta), x, z, y);
    }
  }

  private static void run(
      Executor executor, Formula formula, List<Scalar> factors, View x, View y, View z) {
    if (y.isEmpty()) {
      return;
    }
    Elementwise operation = new Elementwise(formula, factors, x, y, z);
    // A contiguous batch runs as one vector, so that short items get vector loads too.
    boolean contiguous =
        y.count() > 1
            && operation.alpha().perItem() == null
            && Stream.of(x, y, z).allMatch(view -> view.count() > 1 && view.isContiguous());
    executor.run(
        contiguous
            ? new Elementwise(formula, factors, x.joined(), y.joined(), z.joined())
            : operation);
  }
}
