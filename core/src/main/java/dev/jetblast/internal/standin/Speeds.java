package dev.jetblast.internal.standin;

import dev.jetblast.Blas;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.ElementType;
import dev.jetblast.Layout;
import dev.jetblast.MatrixBatch;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * How fast a GPU exchanges memory with the host, and multiplies matrices of one type. They are
 * measured, since in double precision many GPUs are slower than the host.
 */
record Speeds(double bytesPerSecond, double operationsPerSecond) {
  /**
   * Faster than any GPU. A call that would not gain at these speeds is no reason to look for one.
   */
  static final Speeds UPPER_BOUND = new Speeds(60e9, Double.POSITIVE_INFINITY);

  private static final double ROUND_TRIP_SECONDS = 100e-6;
  private static final int SIZE = 1024;
  private static final int ROUNDS = 3;

  /** Measures the speeds. Arithmetic that is left out counts as free. */
  interface Benchmark {
    Speeds measure(Blas blas, ElementType type, boolean withArithmetic);
  }

  /** The time of a call that moves so many bytes, there and back together. */
  double seconds(double operations, double bytes) {
    return ROUND_TRIP_SECONDS + bytes / bytesPerSecond + operations / operationsPerSecond;
  }

  static Speeds measure(Blas blas, ElementType type, boolean withArithmetic) {
    try (Arena arena = Arena.ofConfined();
        DeviceBuffer<ElementType> buffer = blas.allocate(type, 3L * SIZE * SIZE)) {
      MemorySegment host = arena.allocate(buffer.length() * type.bytes());
      double transfer =
          shortestSeconds(
              () -> {
                buffer.write(0, host);
                buffer.read(0, host);
              });
      double bytesPerSecond = 2 * (double) host.byteSize() / transfer;
      if (!withArithmetic) {
        return new Speeds(bytesPerSecond, Double.POSITIVE_INFINITY);
      }
      MatrixBatch<ElementType> three = buffer.asBatch(Layout.COLUMN_MAJOR, 3, SIZE, SIZE);
      DeviceMatrix<ElementType> c = three.item(2);
      double product =
          shortestSeconds(
              () -> {
                blas.gemm(1, three.item(0), three.item(1), 0, c);
                blas.finish();
              });
      double operations = 2.0 * SIZE * SIZE * SIZE * (type.isComplex() ? 4 : 1);
      return new Speeds(bytesPerSecond, operations / product);
    }
  }

  /** The best of several rounds, since the first includes compiling. */
  private static double shortestSeconds(Runnable action) {
    long shortest = Long.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      action.run();
      shortest = Math.min(shortest, System.nanoTime() - start);
    }
    return (double) shortest / 1e9;
  }
}
