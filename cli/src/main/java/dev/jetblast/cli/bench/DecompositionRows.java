package dev.jetblast.cli.bench;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;

import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Routine;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** The rows of suite {@code decompositions}: batches of some fixed sizes and some random ones. */
final class DecompositionRows {
  private DecompositionRows() {}

  static List<Case> of(Device device, long seed) {
    List<Case> all = new ArrayList<>();
    for (String routine : List.of("inverse", "geqrf", "gels", "syev", "gesvd")) {
      SortedSet<Long> sides = new TreeSet<>(List.of(3L, 6L, 8L, 16L, 32L, 64L));
      Draw draw = new Draw(seed, routine);
      while (sides.size() < 9) {
        sides.add(draw.size(3, 32));
      }
      for (long n : sides) {
        for (ElementType type : List.of(F32, F64)) {
          long m = routine.equals("gels") ? 4 * n : n;
          Call call = new Call(Routine.named(routine), type, m, n, 1, items(device, n));
          String group = routine + (n <= 16 ? " up to 16" : " above 16");
          String label = "%s %sx%s, %s items".formatted(type, m, n, call.batch());
          all.add(Case.of(group, label, Case.Unit.CALLS, call).with(Case.PERIODIC));
        }
      }
    }
    return all;
  }

  /** Enough for some milliseconds. */
  private static long items(Device device, long n) {
    if (!device.isGpu()) {
      return Math.max(4, (1 << 17) / (n * n * (n + 16))) * 32;
    }
    return n <= 4 ? 1_000_000 : n <= 10 ? 200_000 : n <= 32 ? 20_000 : 2_000;
  }
}
