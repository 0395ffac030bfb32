package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Elementwise.Formula;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;

/** The routines that map vectors to vectors. */
public final class VectorRoutines {
  private VectorRoutines() {}

  public static void copy(Executor executor, View x, View y) {
    Check.writing(executor, "copy", "y", y).sameLength("x", x).inputOrSame("x", x);
    run(executor, Formula.COPY, Scalar.ONE, x, y);
  }

  public static void axpy(Executor executor, Scalar alpha, View x, View y) {
    Check check = Check.writing(executor, "axpy", "y", y).sameLength("x", x).inputOrSame("x", x);
    Scalar factor = check.scalar("alpha", alpha);
    if (!factor.isZero()) {
      run(executor, Formula.AXPY, factor, x, y);
    }
  }

  private static void run(Executor executor, Formula formula, Scalar alpha, View x, View y) {
    if (y.isEmpty()) {
      return;
    }
    if (y.count() > 1 && x.count() > 1 && alpha.perItem() == null && x.isContiguous() && y.isContiguous()) {
      executor.run(new Elementwise(formula, alpha, joined(x), joined(y)));
    } else {
      executor.run(new Elementwise(formula, alpha, x, y));
    }
  }

  /** A batch without gaps as one long vector, which wide loads can cross whatever the item size. */
  private static View joined(View batch) {
    long length = batch.rows() * batch.count();
    return batch.with(Batch.SINGLE).reshaped(batch.offset(), length, 1, 1, length);
  }
}
