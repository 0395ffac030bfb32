package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Builtins;
import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Expression;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.VectorRoutine;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.check.Check;
import java.util.List;

/** The routines that map vectors to vectors. */
public final class VectorRoutines {
  private VectorRoutines() {}

  public static void copy(Executor executor, View x, View y) {
    Check.writing(executor, "copy", "y", y).sameLength("x", x).inputOrSame("x", x);
    run(executor, VectorRoutine.COPY, x, y, Scalar.ZERO);
  }

  public static void axpy(Executor executor, Scalar alpha, View x, View y) {
    Check check = Check.writing(executor, "axpy", "y", y).sameLength("x", x).inputOrSame("x", x);
    Scalar checkedAlpha = check.scalar("alpha", alpha);
    if (alpha.perItem() != null) {
      run(executor, Builtins.AXPY_UNLESS_ZERO, List.of(factor(checkedAlpha, y), x, y), List.of(y));
    } else if (!checkedAlpha.isZero()) {
      run(executor, VectorRoutine.AXPY, x, y, checkedAlpha);
    }
  }

  public static void scal(Executor executor, Scalar alpha, View x) {
    Scalar checkedAlpha =
        Check.writing(executor, "scal", "x", x).nonzeroIncrement("x", x).scalar("alpha", alpha);
    if (checkedAlpha.isZero()) {
      run(executor, Builtins.CLEAR, List.of(), List.of(x));
    } else if (alpha.perItem() != null) {
      run(executor, Builtins.SCALE_UNLESS_ZERO, List.of(factor(checkedAlpha, x), x), List.of(x));
    } else if (!checkedAlpha.isOne()) {
      boolean isReal = checkedAlpha.imaginary() == 0;
      run(executor, isReal ? VectorRoutine.SCALE : VectorRoutine.COMPLEX_SCALE, x, x, checkedAlpha);
    }
  }

  public static void swap(Executor executor, View x, View y) {
    Check.writing(executor, "swap", "y", y).sameLength("x", x).alsoWriting("x", x);
    run(executor, VectorRoutine.SWAP, x, y, Scalar.ZERO);
  }

  /** Multiplies each pair (x, y) by a real 2 x 2 matrix, given by rows. */
  public static void rotate(
      Executor executor, String routine, View x, View y, double a, double b, double c, double d) {
    checkRotation(executor, routine, x, y);
    run(executor, VectorRoutine.ROTATE, x, y, a, b, c, d);
  }

  /** A plane rotation whose sine may be complex. */
  public static void rot(Executor executor, View x, View y, double cosine, Scalar sine) {
    if (sine.imaginary() == 0) {
      rotate(executor, "rot", x, y, cosine, sine.real(), -sine.real(), cosine);
      return;
    }
    Check check = checkRotation(executor, "rot", x, y);
    Argument diagonal = entry(check, Scalar.of(cosine, 0), y);
    Argument below = entry(check, Scalar.of(-sine.real(), sine.imaginary()), y);
    run(
        executor,
        Builtins.ROTATE,
        List.of(diagonal, entry(check, sine, y), below, diagonal, x, y),
        List.of(x, y));
  }

  /** Only checks the vectors, so that even an infinity stays as it is. */
  public static void rotateByIdentity(Executor executor, String routine, View x, View y) {
    checkRotation(executor, routine, x, y);
  }

  private static Check checkRotation(Executor executor, String routine, View x, View y) {
    return Check.writing(executor, routine, "y", y).sameLength("x", x).alsoWriting("x", x);
  }

  private static Argument entry(Check check, Scalar entry, View output) {
    return factor(check.scalar("the rotation", entry), output);
  }

  public static void had(Executor executor, Scalar alpha, View x, View y, Scalar beta, View z) {
    Check check = Check.writing(executor, "had", "z", z).nonzeroIncrement("z", z);
    check.sameLength("x", x).sameLength("y", y).inputOrSame("x", x).inputOrSame("y", y);
    Scalar checkedAlpha = check.scalar("alpha", alpha);
    Scalar checkedBeta = check.scalar("beta", beta);
    if (checkedAlpha.isZero()) {
      scal(executor, checkedBeta, z);
    } else if (checkedBeta.isZero()) {
      run(executor, Builtins.PRODUCT, List.of(factor(checkedAlpha, z), x, y), List.of(z));
    } else {
      List<Argument> inputs = List.of(factor(checkedAlpha, z), x, y, factor(checkedBeta, z), z);
      run(executor, Builtins.ADD_PRODUCT, inputs, List.of(z));
    }
  }

  /** A factor with no imaginary part is a real number, which scales the parts separately. */
  private static Argument factor(Scalar scalar, View output) {
    View values = scalar.perItem();
    return values == null
        ? new Argument.Value(scalar.real(), scalar.imaginary(), scalar.imaginary() != 0)
        : values
            .reshaped(values.offset(), output.rows(), 1, 0, 0)
            .with(new Batch.Strided(output.count(), values.rowStride()));
  }

  private static void run(Executor executor, VectorRoutine routine, View x, View y, Scalar factor) {
    run(executor, routine, x, y, factor.real(), factor.imaginary(), 0, 0);
  }

  private static void run(
      Executor executor,
      VectorRoutine routine,
      View x,
      View y,
      double a,
      double b,
      double c,
      double d) {
    if (!executor.runAtOnce(routine, x, y, a, b, c, d)) {
      Formulas.run(executor, routine.on(x, y, a, b, c, d));
    }
  }

  private static void run(
      Executor executor, Expression expression, List<Argument> inputs, List<View> outputs) {
    Formulas.run(
        executor,
        new Elementwise(expression, outputs.get(0).precision().arithmetic(), inputs, outputs));
  }
}
