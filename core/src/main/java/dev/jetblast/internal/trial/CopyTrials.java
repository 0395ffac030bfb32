package dev.jetblast.internal.trial;

import dev.jetblast.Complex;
import dev.jetblast.Convolution;
import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Call.Form;
import java.util.List;

/**
 * Copies and softmax of m by n matrices, and 3 by 3 convolutions of m by n images with k channels.
 */
final class CopyTrials {
  private static final int TAPS = 9;
  private static final int KERNELS = 7;

  private CopyTrials() {}

  static List<Routine> routines() {
    return List.of(
        new Routine("omatcopy", "mnb", trial -> copy(trial, 0)),
        new Routine("pad", "mnb", trial -> copy(trial, 3)),
        new Routine("softmax", "mnb", type -> !type.isComplex(), CopyTrials::softmax),
        new Routine("im2col", "mnk", CopyTrials::im2col),
        new Routine("col2im", "mnk", CopyTrials::col2im),
        new Routine("convgemm", "mnk", CopyTrials::convgemm));
  }

  private static <T extends ElementType> void copy(Trial<T> trial, long margin) {
    Call call = trial.call;
    var a =
        trial.matrix(call.m(), call.n(), call.has(Form.A_TRANSPOSED), Trial.WHOLE, trial.random());
    var b = trial.matrix(call.m() + margin, call.n() + margin, Values.UNREAD);
    var as = trial.matrices(a);
    var bs = trial.matrices(b);
    trial.runs(
        margin == 0
            ? () -> trial.blas.omatcopy(trial.alpha, as, bs)
            : () -> trial.blas.pad(trial.alpha, as, bs));
    b.becomes(
        a.values()
            .scaled(trial.alpha)
            .within((row, column) -> row < call.m() && column < call.n()));
  }

  /** A row has a power of two of equal peaks, and the rest is too far below them to count. */
  private static <T extends ElementType> void softmax(Trial<T> trial) {
    Call call = trial.call;
    long peaks = Long.highestOneBit(Math.min(call.n(), 1024));
    Values shares =
        new Values(
            (item, row, column) ->
                new Complex((item + 7 * row + column) % call.n() < peaks ? 1.0 / peaks : 0, 0));
    Values logits =
        new Values(
            (item, row, column) ->
                new Complex(
                    shares.at(item, row, column).real() > 0 ? 100.0 * (row % 3) : -1024, 0));
    var as = trial.matrices(trial.matrix(call.m(), call.n(), logits));
    var b = trial.matrix(call.m(), call.n(), Values.UNREAD);
    var bs = trial.matrices(b);
    trial.runs(() -> trial.blas.softmax(as, bs));
    b.becomes(shares);
  }

  private static Convolution convolution(Call call) {
    return Convolution.of(call.k(), call.m(), call.n(), 3, 3).withPadding(1, 1);
  }

  /** The index of a pixel's neighbour in one channel, or -1 past the edge. */
  private static long neighbour(Call call, long pixel, long tap, int direction) {
    long row = pixel / call.n() + direction * (tap / 3 - 1);
    long column = pixel % call.n() + direction * (tap % 3 - 1);
    return row < 0 || row >= call.m() || column < 0 || column >= call.n()
        ? -1
        : row * call.n() + column;
  }

  private static Values patchesOf(Call call, Values image) {
    return new Values(
        (item, row, position) -> {
          long pixel = neighbour(call, position, row % TAPS, 1);
          return pixel < 0
              ? Values.ZERO
              : image.at(item, row / TAPS * call.m() * call.n() + pixel, 0);
        });
  }

  private static <T extends ElementType> void im2col(Trial<T> trial) {
    Call call = trial.call;
    var image = trial.vector(call.k() * call.m() * call.n(), trial.random());
    var patches = trial.matrix(TAPS * call.k(), call.m() * call.n(), Values.UNREAD);
    trial.runs(() -> trial.blas.im2col(convolution(call), image.view(), patches.view()));
    patches.becomes(patchesOf(call, image.values()));
  }

  private static <T extends ElementType> void col2im(Trial<T> trial) {
    Call call = trial.call;
    long pixels = call.m() * call.n();
    var patches = trial.matrix(TAPS * call.k(), pixels, trial.random());
    var image = trial.vector(call.k() * pixels, trial.random());
    trial.runs(() -> trial.blas.col2im(convolution(call), patches.view(), image.view()));
    image.becomes(
        new Values(
            (item, index, _) -> {
              Complex sum = image.values().at(item, index, 0);
              for (int tap = 0; tap < TAPS; tap++) {
                long position = neighbour(call, index % pixels, tap, -1);
                if (position >= 0) {
                  sum =
                      Values.sum(
                          sum, patches.values().at(item, index / pixels * TAPS + tap, position));
                }
              }
              return sum;
            }));
  }

  private static <T extends ElementType> void convgemm(Trial<T> trial) {
    Call call = trial.call;
    var image = trial.vector(call.k() * call.m() * call.n(), trial.random());
    var kernels = trial.matrix(KERNELS, TAPS * call.k(), trial.random());
    var results = trial.matrix(KERNELS, call.m() * call.n(), Values.UNREAD);
    trial.runs(
        () -> trial.blas.convgemm(convolution(call), image.view(), kernels.view(), results.view()));
    results.becomes(kernels.values().times(patchesOf(call, image.values()), TAPS * call.k()));
  }
}
