package dev.jetblast.internal.trial;

import static dev.jetblast.internal.trial.Operand.Role.IN;
import static dev.jetblast.internal.trial.Operand.Role.INOUT;

import dev.jetblast.internal.trial.Routine.Level;

/** The copy with which GEMM aligns an input, which no description makes by itself. */
public final class Realignment {
  public static final Routine ROUTINE =
      new Routine("realign", Level.MATRICES, "mn", Realignment::describe);

  private Realignment() {}

  private static void describe(Trial t) {
    Operand a = t.matrix("a", t.m, t.n, IN);
    Operand b = t.matrix("b", Math.ceilDiv(t.m, 8) * 8, t.n, INOUT);
    t.runs(() -> t.blas.omatcopy(1, a.matrix(), b.matrix().block(0, 0, t.m, t.n)));
    b.becomes((item, row, column) -> (row < t.m ? a : b).at(item, row, column), Bound.EXACT);
  }
}
