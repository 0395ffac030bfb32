package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Softmax;
import dev.jetblast.internal.operation.View;

/** The routines that scale the rows of a matrix. */
public final class Normalisation {
  private Normalisation() {}

  public static void softmax(Executor executor, View a, View b) {
    Check check = Check.writing(executor, "softmax", "b", b).sameShape("a", a);
    if (b.precision().isComplex()) {
      throw check.refusal("it needs a real type, but b is " + b.precision());
    }
    check.inputOrSame("a", a);
    if (!b.isEmpty()) {
      executor.run(new Softmax(a, b));
    }
  }
}
