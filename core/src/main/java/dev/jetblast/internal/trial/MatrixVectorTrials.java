package dev.jetblast.internal.trial;

import dev.jetblast.ElementType;
import dev.jetblast.Triangle;
import dev.jetblast.TriangularMatrix;
import dev.jetblast.internal.trial.Call.Form;
import dev.jetblast.internal.trial.Trial.Viewed;
import dev.jetblast.internal.trial.Values.Part;
import java.util.ArrayList;
import java.util.List;

/** Level 2, on a matrix of m by n, or a square one of side m. */
final class MatrixVectorTrials {
  private static final long BANDWIDTH = 37;

  /** How a lower triangle is kept, and what the routines for it begin with. */
  private enum Storage {
    FULL("sy", "he", "tr"),
    BAND("sb", "hb", "tb"),
    PACKED("sp", "hp", "tp");

    final String symmetric;
    final String hermitian;
    final String triangular;

    Storage(String symmetric, String hermitian, String triangular) {
      this.symmetric = symmetric;
      this.hermitian = hermitian;
      this.triangular = triangular;
    }

    Part lower() {
      return this == BAND ? Trial.band(BANDWIDTH, 0) : Trial.LOWER;
    }
  }

  private MatrixVectorTrials() {}

  static List<Routine> routines() {
    List<Routine> all =
        new ArrayList<>(
            List.of(
                new Routine("gemv", "mnb", MatrixVectorTrials::gemv),
                new Routine("gbmv", "mn", MatrixVectorTrials::gbmv),
                new Routine("ger", "mn", type -> !type.isComplex(), trial -> ger(trial, false)),
                new Routine("geru", "mn", ElementType::isComplex, trial -> ger(trial, false)),
                new Routine("gerc", "mn", ElementType::isComplex, trial -> ger(trial, true))));
    for (Storage storage : Storage.values()) {
      for (boolean hermitian : List.of(false, true)) {
        String kind = hermitian ? storage.hermitian : storage.symmetric;
        all.add(
            Routine.mirrored(
                kind + "mv", "m", hermitian, trial -> symv(trial, storage, hermitian)));
        if (storage != Storage.BAND) {
          all.add(
              Routine.mirrored(
                  kind + "r", "m", hermitian, trial -> syr(trial, storage, hermitian)));
          all.add(
              Routine.mirrored(
                  kind + "r2", "m", hermitian, trial -> syr2(trial, storage, hermitian)));
        }
      }
      all.add(new Routine(storage.triangular + "mv", "m", trial -> trmv(trial, storage)));
      all.add(new Routine(storage.triangular + "sv", "m", trial -> trsv(trial, storage)));
    }
    return all;
  }

  private static <T extends ElementType> void gemv(Trial<T> trial) {
    Call call = trial.call;
    var a =
        trial.matrix(call.m(), call.n(), call.has(Form.A_TRANSPOSED), Trial.WHOLE, trial.random());
    var x = trial.vector(call.n(), trial.random());
    var y = trial.vector(call.m(), trial.kept(trial.random()));
    var as = trial.matrices(a);
    var xs = trial.vectors(x);
    var ys = trial.vectors(y);
    trial.runs(() -> trial.blas.gemv(trial.alpha, as, xs, trial.beta, ys));
    trial.updates(y, a.values().times(x.values(), call.n()));
  }

  private static <T extends ElementType> void gbmv(Trial<T> trial) {
    Call call = trial.call;
    boolean turned = call.has(Form.A_TRANSPOSED);
    Values band = trial.random().within(Trial.band(BANDWIDTH, 5));
    var stored =
        trial.band(turned ? call.n() : call.m(), turned ? call.m() : call.n(), BANDWIDTH, 5, band);
    var a = turned ? stored.view().transposed() : stored.view();
    var x = trial.vector(call.n(), trial.random());
    var y = trial.vector(call.m(), trial.kept(trial.random()));
    trial.runs(() -> trial.blas.gbmv(trial.alpha, a, x.view(), trial.beta, y.view()));
    trial.updates(y, (turned ? band.transposed() : band).times(x.values(), call.n()));
  }

  private static <T extends ElementType> void ger(Trial<T> trial, boolean conjugate) {
    var x = trial.vector(trial.call.m(), trial.random());
    var y = trial.vector(trial.call.n(), trial.random());
    var a = trial.matrix(trial.call.m(), trial.call.n(), trial.random());
    trial.runs(
        () -> {
          if (conjugate) {
            trial.blas.gerc(trial.alpha, x.view(), y.view(), a.view());
          } else if (trial.type.isComplex()) {
            trial.blas.geru(trial.alpha, x.view(), y.view(), a.view());
          } else {
            trial.blas.ger(trial.alpha.real(), x.view(), y.view(), a.view());
          }
        });
    a.becomes(
        x.values().times(y.values().turned(conjugate), 1).scaled(trial.alpha).plus(a.values()));
  }

  private static <T extends ElementType> Viewed<T, TriangularMatrix<T>> lower(
      Trial<T> trial, Storage storage, Values values) {
    long size = trial.call.m();
    return switch (storage) {
      case FULL -> {
        var full = trial.matrix(size, size, trial.call.has(Form.A_TRANSPOSED), Trial.LOWER, values);
        yield new Viewed<>(full.operand(), full.view().triangular(Triangle.LOWER));
      }
      case BAND -> {
        var band = trial.band(size, size, BANDWIDTH, 0, values);
        yield new Viewed<>(band.operand(), band.view().triangular(Triangle.LOWER));
      }
      case PACKED -> trial.packedLower(size, values);
    };
  }

  private static <T extends ElementType> void symv(
      Trial<T> trial, Storage storage, boolean hermitian) {
    var a = lower(trial, storage, trial.random().mirrored(hermitian));
    var x = trial.vector(trial.call.m(), trial.random());
    var y = trial.vector(trial.call.m(), trial.kept(trial.random()));
    trial.runs(
        hermitian
            ? () ->
                trial.blas.hemv(trial.alpha, a.view().hermitian(), x.view(), trial.beta, y.view())
            : () ->
                trial.blas.symv(trial.alpha, a.view().symmetric(), x.view(), trial.beta, y.view()));
    Values whole =
        storage == Storage.BAND ? a.values().within(Trial.band(BANDWIDTH, BANDWIDTH)) : a.values();
    trial.updates(y, whole.times(x.values(), trial.call.m()));
  }

  private static <T extends ElementType> void syr(
      Trial<T> trial, Storage storage, boolean hermitian) {
    var x = trial.vector(trial.call.m(), trial.random());
    var a = lower(trial, storage, trial.random().mirrored(hermitian));
    trial.runs(
        hermitian
            ? () -> trial.blas.her(2, x.view(), a.view().hermitian())
            : () -> trial.blas.syr(2, x.view(), a.view().symmetric()));
    a.becomes(x.values().times(x.values().turned(hermitian), 1).scaled(2).plus(a.values()));
  }

  private static <T extends ElementType> void syr2(
      Trial<T> trial, Storage storage, boolean hermitian) {
    var x = trial.vector(trial.call.m(), trial.random());
    var y = trial.vector(trial.call.m(), trial.random());
    var a = lower(trial, storage, trial.random().mirrored(hermitian));
    trial.runs(
        hermitian
            ? () -> trial.blas.her2(trial.alpha, x.view(), y.view(), a.view().hermitian())
            : () -> trial.blas.syr2(trial.alpha, x.view(), y.view(), a.view().symmetric()));
    Values half = x.values().times(y.values().turned(hermitian), 1).scaled(trial.alpha);
    a.becomes(half.mirrored(hermitian).plus(a.values()));
  }

  private static <T extends ElementType> void trmv(Trial<T> trial, Storage storage) {
    var a = lower(trial, storage, trial.random().within(storage.lower()));
    var x = trial.vector(trial.call.m(), trial.random());
    trial.runsInPlace(() -> trial.blas.trmv(a.view(), x.view()));
    x.becomes(a.values().times(x.values(), trial.call.m()));
  }

  private static <T extends ElementType> void trsv(Trial<T> trial, Storage storage) {
    var a = lower(trial, storage, trial.random().solvable(storage.lower()));
    Values solution = trial.random();
    var x = trial.vector(trial.call.m(), a.values().times(solution, trial.call.m()));
    trial.runsInPlace(() -> trial.blas.trsv(a.view(), x.view()));
    x.becomes(solution);
  }
}
