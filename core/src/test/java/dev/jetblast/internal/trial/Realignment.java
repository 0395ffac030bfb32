package dev.jetblast.internal.trial;

import dev.jetblast.ElementType;

/** The copy with which GEMM aligns an input, which no trial of a routine makes by itself. */
public final class Realignment {
  public static final Routine ROUTINE = new Routine("realign", "mn", Realignment::setUp);

  private Realignment() {}

  private static <T extends ElementType> void setUp(Trial<T> trial) {
    long rows = trial.call.m();
    long columns = trial.call.n();
    var a = trial.matrix(rows, columns, trial.random());
    var b = trial.matrix(Math.ceilDiv(rows, 8) * 8, columns, trial.random());
    trial.runs(() -> trial.blas.omatcopy(1, a.view(), b.view().block(0, 0, rows, columns)));
    b.becomes(
        a.values().within((row, _) -> row < rows).plus(b.values().within((row, _) -> row >= rows)));
  }
}
