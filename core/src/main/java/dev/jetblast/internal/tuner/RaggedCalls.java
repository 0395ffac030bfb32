package dev.jetblast.internal.tuner;

import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Call.Form;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.trial.Routine.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the calls that a kernel is checked on. They must reach the same variant as the call that is
 * timed. Within that limit they are small, far from square, and ragged: no multiple of a tile.
 */
final class RaggedCalls {
  /** Long enough for several tiles of any size and a partial one. */
  private static final long SHORTEST_SIDE = 600;

  private static final long FEWEST_ELEMENTS = 200_000;
  private static final long SHORT_DEPTH = 30;

  /** A kernel with wide loads takes only sizes that are multiples of the load's width. */
  private static final int[] ALIGNMENTS = {1, 2, 4, 8};

  private static final int[] DIVISORS = {1 << 20, 4096, 256, 64, 16, 8, 4, 3, 2, 1};

  /** These run the same kernels on a triangle or a band. */
  private static final Map<String, String> RELATIVES =
      Map.of("gemm", "gemmt", "gemv", "trmv", "ger", "syr", "geru", "her", "trsv", "tbsv");

  private RaggedCalls() {}

  /**
   * As far as the variant has them: a call with a large k, one with a small k and the other beta
   * and transposes, and one of a related routine.
   */
  static List<Call> of(Target target, Tunable kernel, Call timed) {
    Call flipped = toggled(timed, Form.ADDING);
    List<Stream<Call>> choices = new ArrayList<>();
    choices.add(kernel.exact() ? sameShape(timed) : shapes(timed, false));
    Call transposed = toggled(toggled(flipped, Form.A_TRANSPOSED), Form.B_TRANSPOSED);
    if (!kernel.exact()) {
      choices.add(
          Stream.concat(
              Stream.of(transposed, flipped, timed).flatMap(call -> shapes(call, true)),
              shapes(flipped, false)));
    }
    String relative = RELATIVES.get(timed.routine().name());
    if (relative != null && timed.batch() == 1 && !kernel.exact()) {
      long m = Math.min(timed.m(), timed.n() > 1 ? timed.n() : timed.m());
      Call related =
          new Call(
              Routine.named(relative), timed.type(), m, timed.n(), timed.k(), 1, flipped.forms());
      choices.add(shapes(related, true));
    }
    Predicate<Call> reachesKernel = call -> target.reaches(call, kernel);
    return choices.stream()
        .flatMap(calls -> calls.distinct().filter(reachesKernel).findFirst().stream())
        .distinct()
        .toList();
  }

  private static Call toggled(Call call, Form form) {
    return call.with(form, !call.forms().contains(form));
  }

  /** The most ragged first, and of those the smallest. */
  private static Stream<Call> shapes(Call timed, boolean shallow) {
    List<Call> calls = new ArrayList<>();
    long depth = shallow ? Math.min(SHORT_DEPTH, timed.k()) : timed.k();
    for (int alignment : ALIGNMENTS) {
      for (int divisor : DIVISORS) {
        long m = ragged(shrunk(timed.m(), divisor), alignment, 1);
        long n = ragged(shrunk(timed.n(), divisor), alignment, 3);
        add(calls, timed, m, n, ragged(shrunk(depth, divisor), alignment, 2), divisor);
      }
    }
    // A variant may depend on the number of tiles, and then only the nearest sizes reach it.
    for (boolean raggedDepth : List.of(true, false)) {
      for (int alignment : ALIGNMENTS) {
        for (long m : neighbours(timed.m(), alignment)) {
          for (long n : neighbours(timed.n(), alignment)) {
            if (m != n) {
              add(calls, timed, m, n, raggedDepth ? ragged(depth, alignment, 0) : depth, 2);
            }
          }
        }
      }
    }
    return shallow ? calls.stream() : Stream.concat(calls.stream(), sameShape(timed));
  }

  /** Only the batch is ragged. */
  private static Stream<Call> sameShape(Call timed) {
    List<Call> calls = new ArrayList<>();
    for (int divisor : DIVISORS) {
      add(calls, timed, timed.m(), timed.n(), timed.k(), divisor);
    }
    calls.add(timed);
    return calls.stream();
  }

  private static long[] neighbours(long size, int alignment) {
    long below = ragged(size, alignment, 0);
    long above = ((size / alignment + 1) | 1) * alignment;
    return size <= SHORT_DEPTH
        ? new long[] {below, size}
        : new long[] {below, below - 2L * alignment, above, above + 2L * alignment};
  }

  private static void add(List<Call> calls, Call timed, long m, long n, long k, int divisor) {
    long batch = ragged(Math.ceilDiv(timed.batch(), divisor), 1, 0);
    Call call = new Call(timed.routine(), timed.type(), m, n, k, batch, timed.forms());
    if (elements(call) >= Math.min(FEWEST_ELEMENTS, elements(timed) / 4)) {
      calls.add(call.with(Form.PADDED, true));
      calls.add(call);
    }
  }

  private static double elements(Call call) {
    boolean square =
        call.routine().level() != Level.VECTORS && !call.routine().sizes().contains("n");
    return (double) call.m() * (square ? call.m() : call.n()) * call.batch();
  }

  private static long shrunk(long size, int divisor) {
    return Math.max(Math.min(size, SHORTEST_SIDE), size / divisor);
  }

  /** An odd multiple of the alignment a little below the size; further below for a larger step. */
  private static long ragged(long size, int alignment, int step) {
    long multiples = size / alignment;
    return multiples < 2
        ? size
        : ((multiples - 2 - 2L * (multiples > 12 ? step : multiples > 4 ? step / 3 : 0)) | 1)
            * alignment;
  }
}
