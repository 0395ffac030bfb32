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

/**
 * The rows of suite {@code decompositions}: batches, then single matrices, of fixed and random
 * sizes.
 */
final class DecompositionRows {
  private static final long TALL_ROWS = 1_000_000;
  private static final long TALL_COLUMNS = 64;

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
    addMiddleBatches(all, device);
    addNeighbours(all, device);
    addSingleMatrices(all, device, seed);
    return all;
  }

  /** On both sides of the change from one kernel to panels. */
  private static void addMiddleBatches(List<Case> all, Device device) {
    for (long n : new long[] {32, 33, 40, 64, 96, 128}) {
      for (ElementType type : List.of(F32, F64)) {
        long items = (device.isGpu() ? 1 << 25 : 1 << 20) / (n * n);
        Call call = new Call(Routine.named("getrf"), type, n, n, 1, items);
        String label = "%s %sx%s, %s items".formatted(type, n, n, items);
        all.add(Case.of("getrf batches", label, Case.Unit.BYTES, call).with(Case.MANY_STEPS));
      }
    }
  }

  /** The last side of a method or kernel and the next, to be set beside each other. */
  private static void addNeighbours(List<Case> all, Device device) {
    if (device.isGpu()) {
      addNeighbours(all, device, "getrf", F32, 232);
      addNeighbours(all, device, "getrf", F64, 168);
      addNeighbours(all, device, "inverse", F32, 88, 128);
      addNeighbours(all, device, "inverse", F64, 60, 90);
      addNeighbours(all, device, "geqrf", F32, 48, 80);
      addNeighbours(all, device, "geqrf", F64, 33, 80);
      addNeighbours(all, device, "gels", F32, 44);
      addNeighbours(all, device, "gels", F64, 32, 39);
      addNeighbours(all, device, "syev", F32, 8, 237);
      addNeighbours(all, device, "syev", F64, 165);
      addNeighbours(all, device, "gesvd", F32, 10, 16, 167);
      addNeighbours(all, device, "gesvd", F64, 117);
    } else {
      addNeighbours(all, device, "getrf", F32, 15, 56);
    }
    for (ElementType type : List.of(F32, F64)) {
      addNeighbours(all, device, "potrf", type, device.isGpu() ? 32 : 112);
      for (String routine : List.of("inverse", "geqrf", "gels", "syev", "gesvd")) {
        addNeighbours(all, device, routine, type, 64);
      }
    }
  }

  private static void addNeighbours(
      List<Case> all, Device device, String routine, ElementType type, long... lastSides) {
    for (long last : lastSides) {
      long items = last > 128 ? items(device, last) / 4 : items(device, last);
      for (long n = last; n <= last + 1; n++) {
        long m = routine.equals("gels") ? 4 * n : n;
        Call call = new Call(Routine.named(routine), type, m, n, 1, items);
        String label = "%s %s %sx%s, %s items".formatted(routine, type, m, n, items);
        Case row = Case.of("neighbours", label, Case.Unit.CALLS, call);
        // The inputs of the factorizations are made on the device, and need no period.
        row = routine.endsWith("trf") ? row : row.with(Case.PERIODIC);
        all.add(row.with(Case.MANY_STEPS).with(Case.NO_PEERS));
      }
    }
  }

  private static void addSingleMatrices(List<Case> all, Device device, long seed) {
    for (String routine : List.of("getrf", "potrf", "geqrf", "syev", "gesvd")) {
      boolean spectrum = routine.equals("syev") || routine.equals("gesvd");
      List<Long> fixed =
          spectrum
              ? List.of(200L, 1024L, 2000L)
              : device.isGpu() ? List.of(1024L, 4096L, 8192L) : List.of(50L, 100L, 3000L);
      SortedSet<Long> sides = new TreeSet<>(fixed);
      Draw draw = new Draw(seed, "one " + routine);
      while (sides.size() < (spectrum || device.isGpu() ? 5 : 8)) {
        sides.add(draw.size(fixed.getFirst(), fixed.getLast()));
      }
      for (long n : sides) {
        for (ElementType type : List.of(F32, F64)) {
          all.add(single("one " + routine, routine, type, n, n));
        }
      }
    }
    for (ElementType type : List.of(F32, F64)) {
      Case qr = single("tall geqrf", "geqrf", type, TALL_ROWS, TALL_COLUMNS).with(Case.OWN_MEMORY);
      all.add(qr);
      all.add(
          single("tall gels, beside the peers' QR", "gels", type, TALL_ROWS, TALL_COLUMNS)
              .with(Case.OWN_MEMORY)
              .with(Case.FOR_PEERS, qr));
    }
  }

  private static Case single(String group, String routine, ElementType type, long m, long n) {
    Call call = new Call(Routine.named(routine), type, m, n, 1, 1);
    return Case.of(group, "%s %sx%s".formatted(type, m, n), Case.Unit.CALLS, call)
        .with(Case.MANY_STEPS);
  }

  /** Enough for some milliseconds. */
  private static long items(Device device, long n) {
    if (!device.isGpu()) {
      return Math.max(4, (1 << 17) / (n * n * (n + 16))) * 32;
    }
    return n <= 4 ? 1_000_000 : n <= 10 ? 200_000 : n <= 32 ? 20_000 : 2_000;
  }
}
