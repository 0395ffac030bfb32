package dev.jetblast.spark;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.Layout;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/**
 * Times what a task does with its blocks, from arrays to arrays, on a device and on {@code cpu}. It
 * needs no Spark. Arguments: the device, then optionally the number of tasks that run at once and
 * the largest block size.
 */
final class TransferBenchmark {
  private static final long WARM_UP_NANOS = 60_000_000;
  private static final long TIMED_NANOS = 100_000_000;
  private static final int FEWEST_ROUNDS = 3;

  /** Tiles of several blocks are timed up to the side that a task is given at most. */
  private static final int LARGEST_TILE = 4096;

  private static final int TILE_BLOCKS = 4;

  /** A task has at least this many rows, so that starting and ending it does not dominate. */
  private static final int FEWEST_ROWS = 2048;

  /**
   * One task: block-diagonal matrices of square tiles that have {@code blocks} on a side. So each
   * block that is transferred takes part in that many products.
   */
  private record Work(int blocks, DenseBlock a, DenseBlock b) {
    int tiles() {
      return Math.ceilDiv(FEWEST_ROWS, blocks * a.rows());
    }

    /** Returns the last sum. */
    double[] run(Blas blas) {
      int size = a.rows();
      long side = (long) tiles() * blocks * size;
      try (TileSums sums = new TileSums(blas, new Grid(side, side, size, size))) {
        for (int step = 0; step < tiles() * blocks; step++) {
          int first = step / blocks * blocks;
          for (int row = first; row < first + blocks; row++) {
            sums.addLeft(new IndexedBlock(row, step, a));
          }
          for (int column = first; column < first + blocks; column++) {
            sums.addRight(new IndexedBlock(step, column, b));
          }
        }
        double[] last = {};
        for (Iterator<IndexedBlock> totals = sums.totals(); totals.hasNext(); ) {
          last = totals.next().block().values();
        }
        return last;
      }
    }

    void check(double[] sum) {
      int size = a.rows();
      for (int row = 0; row < size; row += size / 16 + 1) {
        int column = size - 1 - row;
        double expected = 0;
        for (int step = 0; step < size; step++) {
          expected += a.values()[step * size + row] * b.values()[column * size + step];
        }
        // The values lie in [0, 1), so the sum bounds its own rounding.
        double bound = 2 * Math.ulp(1.0) * blocks * size * blocks * expected;
        if (!(Math.abs(sum[column * size + row] - blocks * expected) <= bound)) {
          throw new AssertionError("wrong product for blocks of " + size);
        }
      }
    }

    double operations() {
      return 2 * tiles() * Math.pow((double) blocks * a.rows(), 3);
    }
  }

  private TransferBenchmark() {}

  public static void main(String[] arguments) {
    Device device = Device.of(arguments.length > 0 ? arguments[0] : Device.best().id());
    int tasks = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 1;
    int largest = arguments.length > 2 ? Integer.parseInt(arguments[2]) : 4096;
    Device host = Device.of("cpu");
    System.out.printf("%s against cpu %s, %d at once%n", device, host.features(), tasks);
    System.out.println("Median GFLOP/s with transfers (slowest to fastest round)");
    System.out.printf("%5s %6s %26s %26s %7s%n", "block", "uses", device.id(), "cpu", "ratio");
    try (Blas onDevice = device.open();
        Blas onHost = host.open();
        ExecutorService threads = Executors.newFixedThreadPool(tasks)) {
      // The JIT needs longer than one case's warm-up.
      Work first = new Work(TILE_BLOCKS, random(128, 1), random(128, 2));
      for (Blas blas : List.of(onDevice, onHost)) {
        rounds(first, blas, threads, tasks, 1, 10 * WARM_UP_NANOS);
      }
      for (int size = 64; size <= largest; size *= 2) {
        DenseBlock a = random(size, 1);
        DenseBlock b = random(size, 2);
        for (int blocks :
            size * TILE_BLOCKS <= LARGEST_TILE ? List.of(1, TILE_BLOCKS) : List.of(1)) {
          Work work = new Work(blocks, a, b);
          double[] ours = speeds(work, onDevice, threads, tasks);
          double[] hosts = speeds(work, onHost, threads, tasks);
          System.out.printf(
              "%5d %6d %26s %26s %7.2f%n",
              size, blocks, describe(ours), describe(hosts), median(ours) / median(hosts));
        }
      }
    }
  }

  private static DenseBlock random(int size, int seed) {
    double[] values = new SplittableRandom(seed).doubles((long) size * size).toArray();
    return new DenseBlock(size, size, Layout.COLUMN_MAJOR, values);
  }

  private static double[] speeds(Work work, Blas blas, ExecutorService threads, int tasks) {
    work.check(work.run(blas));
    if (work.operations() < 1e10) {
      rounds(work, blas, threads, tasks, 1, WARM_UP_NANOS);
    }
    return rounds(work, blas, threads, tasks, FEWEST_ROUNDS, TIMED_NANOS);
  }

  /** The GFLOP/s of each round, in ascending order. */
  private static double[] rounds(
      Work work, Blas blas, ExecutorService threads, int tasks, int fewest, long nanos) {
    List<Double> speeds = new ArrayList<>();
    for (long end = System.nanoTime() + nanos;
        speeds.size() < fewest || System.nanoTime() < end; ) {
      long start = System.nanoTime();
      IntStream.range(0, tasks)
          .mapToObj(_ -> CompletableFuture.runAsync(() -> work.run(blas), threads))
          .toList()
          .forEach(CompletableFuture::join);
      speeds.add(work.operations() * tasks / (System.nanoTime() - start));
    }
    return speeds.stream().mapToDouble(Double::doubleValue).sorted().toArray();
  }

  private static double median(double[] sorted) {
    return sorted[sorted.length / 2];
  }

  private static String describe(double[] sorted) {
    return "%.1f (%.0f to %.0f)".formatted(median(sorted), sorted[0], sorted[sorted.length - 1]);
  }
}
