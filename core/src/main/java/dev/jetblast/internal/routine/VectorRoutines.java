package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Builtins;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Expression;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.util.List;

/** The routines that map vectors to vectors. */
public final class VectorRoutines {
  private VectorRoutines() {}

  public static void copy(Executor executor, View x, View y) {
    Check.writing(executor, "copy", "y", y).sameLength("x", x).inputOrSame("x", x);
    run(executor, Builtins.COPY, List.of(x), List.of(y));
  }

  public static void axpy(Executor executor, Scalar alpha, View x, View y) {
    Check check = Check.writing(executor, "axpy", "y", y).sameLength("x", x).inputOrSame("x", x);
    Scalar checkedAlpha = check.scalar("alpha", alpha);
    if (!checkedAlpha.isZero()) {
      Expression axpy = alpha.perItem() == null ? Builtins.AXPY : Builtins.AXPY_UNLESS_ZERO;
      run(executor, axpy, List.of(factor(checkedAlpha, y, y.isComplex()), x, y), List.of(y));
    }
  }

  public static void scal(Executor executor, Scalar alpha, View x) {
    Scalar checkedAlpha =
        Check.writing(executor, "scal", "x", x).nonzeroIncrement("x", x).scalar("alpha", alpha);
    if (checkedAlpha.isZero()) {
      run(executor, Builtins.CLEAR, List.of(), List.of(x));
    } else if (!checkedAlpha.isOne()) {
      Expression scale = alpha.perItem() == null ? Builtins.SCALE : Builtins.SCALE_UNLESS_ZERO;
      run(executor, scale, List.of(factor(checkedAlpha, x), x), List.of(x));
    }
  }

  public static void swap(Executor executor, View x, View y) {
    Check.writing(executor, "swap", "y", y).sameLength("x", x).alsoWriting("x", x);
    run(executor, Builtins.SWAP, List.of(x, y), List.of(x, y));
  }

  /**
   * Multiplies each pair (x, y) by a 2 x 2 matrix, given by rows. An empty list stands for the
   * identity.
   */
  public static void rotate(
      Executor executor, String routine, View x, View y, List<Scalar> matrix) {
    Check check = Check.writing(executor, routine, "y", y).sameLength("x", x).alsoWriting("x", x);
    if (!matrix.isEmpty()) {
      List<Argument> inputs =
          List.of(
              entry(check, matrix.get(0), y),
              entry(check, matrix.get(1), y),
              entry(check, matrix.get(2), y),
              entry(check, matrix.get(3), y),
              x,
              y);
      run(executor, Builtins.ROTATE, inputs, List.of(x, y));
    }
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
    return factor(scalar, output, scalar.imaginary() != 0);
  }

  private static Argument factor(Scalar scalar, View output, boolean isComplex) {
    View values = scalar.perItem();
    return values == null
        ? new Argument.Value(scalar.real(), scalar.imaginary(), isComplex)
        : values
            .reshaped(values.offset(), output.rows(), 1, 0, 0)
            .with(new Batch.Strided(output.count(), values.rowStride()));
  }

  private static void run(
      Executor executor, Expression expression, List<Argument> inputs, List<View> outputs) {
    Formulas.run(executor, expression, outputs.get(0).precision().arithmetic(), inputs, outputs);
  }
}
