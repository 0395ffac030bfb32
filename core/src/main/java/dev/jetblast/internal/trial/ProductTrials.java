package dev.jetblast.internal.trial;

import dev.jetblast.DeviceMatrix;
import dev.jetblast.ElementType;
import dev.jetblast.Triangle;
import dev.jetblast.internal.trial.Call.Form;
import dev.jetblast.internal.trial.Trial.Viewed;
import java.util.List;

/** Level 3 with a triangle. The output is m by n, or square of side m; k is the depth. */
final class ProductTrials {
  private ProductTrials() {}

  static List<Routine> routines() {
    return List.of(
        new Routine("gemmt", "mk", ProductTrials::gemmt),
        Routine.mirrored("symm", "mn", false, trial -> symm(trial, false)),
        Routine.mirrored("hemm", "mn", true, trial -> symm(trial, true)),
        Routine.mirrored("syrk", "mk", false, trial -> syrk(trial, false)),
        Routine.mirrored("herk", "mk", true, trial -> syrk(trial, true)),
        Routine.mirrored("syr2k", "mk", false, trial -> syr2k(trial, false)),
        Routine.mirrored("her2k", "mk", true, trial -> syr2k(trial, true)),
        new Routine("trmm", "mn", trial -> triangular(trial, false)),
        new Routine("trsm", "mnb", trial -> triangular(trial, true)));
  }

  private static <T extends ElementType> void gemmt(Trial<T> trial) {
    Call call = trial.call;
    var a =
        trial.matrix(call.m(), call.k(), call.has(Form.A_TRANSPOSED), Trial.WHOLE, trial.random());
    var b =
        trial.matrix(call.k(), call.m(), call.has(Form.B_TRANSPOSED), Trial.WHOLE, trial.random());
    var c = trial.matrix(call.m(), call.m(), false, Trial.LOWER, trial.kept(trial.random()));
    var lower = c.view().triangular(Triangle.LOWER);
    trial.runs(() -> trial.blas.gemmt(trial.alpha, a.view(), b.view(), trial.beta, lower));
    trial.updates(c, a.values().times(b.values(), call.k()));
  }

  private static <T extends ElementType> void symm(Trial<T> trial, boolean hermitian) {
    Call call = trial.call;
    var a =
        trial.matrix(call.m(), call.m(), false, Trial.LOWER, trial.random().mirrored(hermitian));
    var b = trial.matrix(call.m(), call.n(), trial.random());
    var c = trial.matrix(call.m(), call.n(), trial.kept(trial.random()));
    var lower = a.view().triangular(Triangle.LOWER);
    trial.runs(
        hermitian
            ? () -> trial.blas.hemm(trial.alpha, lower.hermitian(), b.view(), trial.beta, c.view())
            : () ->
                trial.blas.symm(trial.alpha, lower.symmetric(), b.view(), trial.beta, c.view()));
    trial.updates(c, a.values().times(b.values(), call.m()));
  }

  private static <T extends ElementType> Viewed<T, DeviceMatrix<T>> mirroredOutput(
      Trial<T> trial, boolean hermitian) {
    long size = trial.call.m();
    return trial.matrix(
        size, size, false, Trial.LOWER, trial.kept(trial.random().mirrored(hermitian)));
  }

  private static <T extends ElementType> void syrk(Trial<T> trial, boolean hermitian) {
    Call call = trial.call;
    var a = trial.matrix(call.m(), call.k(), trial.random());
    var c = mirroredOutput(trial, hermitian);
    var lower = c.view().triangular(Triangle.LOWER);
    trial.runs(
        hermitian
            ? () -> trial.blas.herk(2, a.view(), trial.beta.real(), lower.hermitian())
            : () -> trial.blas.syrk(2, a.view(), trial.beta.real(), lower.symmetric()));
    Values product = a.values().times(a.values().turned(hermitian), call.k());
    c.becomes(product.scaled(2).plus(c.values().scaled(trial.beta)));
  }

  private static <T extends ElementType> void syr2k(Trial<T> trial, boolean hermitian) {
    Call call = trial.call;
    var a = trial.matrix(call.m(), call.k(), trial.random());
    var b = trial.matrix(call.m(), call.k(), trial.random());
    var c = mirroredOutput(trial, hermitian);
    var lower = c.view().triangular(Triangle.LOWER);
    trial.runs(
        hermitian
            ? () ->
                trial.blas.her2k(
                    trial.alpha, a.view(), b.view(), trial.beta.real(), lower.hermitian())
            : () ->
                trial.blas.syr2k(trial.alpha, a.view(), b.view(), trial.beta, lower.symmetric()));
    Values half = a.values().times(b.values().turned(hermitian), call.k()).scaled(trial.alpha);
    c.becomes(half.mirrored(hermitian).plus(c.values().scaled(trial.beta)));
  }

  private static <T extends ElementType> void triangular(Trial<T> trial, boolean solve) {
    Call call = trial.call;
    var a =
        trial.matrix(call.m(), call.m(), false, Trial.LOWER, trial.random().solvable(Trial.LOWER));
    Values factor = trial.random();
    Values product = a.values().times(factor, call.m());
    var b = trial.matrix(call.m(), call.n(), solve ? product : factor);
    var lower = a.view().triangular(Triangle.LOWER);
    var lowers = trial.triangles(a);
    var bs = trial.matrices(b);
    trial.runsInPlace(
        solve
            ? () -> trial.blas.trsm(trial.alpha, lowers, bs)
            : () -> trial.blas.trmm(trial.alpha, lower, b.view()));
    b.becomes((solve ? factor : product).scaled(trial.alpha));
  }
}
