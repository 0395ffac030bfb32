package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Softmax;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.check.Check;

/** The routines that normalise each row of a matrix. */
public final class Normalisation {
  private Normalisation() {}

  public static void softmax(Executor executor, View a, View b) {
    Check check = Check.writing(executor, "softmax", "b", b).sameShape("a", a);
    if (b.precision().isComplex()) {
      throw check.badArgument("it needs a real type, but b is %s", b.precision());
    }
    check.inputOrSame("a", a);
    if (!b.isEmpty()) {
      executor.run(new Softmax(a, b));
    }
  }
}
