package dev.jetblast.conformance;

import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.Layout.COLUMN_MAJOR;
import static dev.jetblast.conformance.HugeOperands.x;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.Internals;
import dev.jetblast.MatrixBatch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** Vectors, matrices and batches of more than 2^31 elements, or 2^32 on a GPU that holds them. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
abstract class HugeCases {
  private final List<String> failures = new ArrayList<>();
  HugeOperands operands;
  Blas blas;
  DeviceBuffer<ElementType> x;
  DeviceBuffer<ElementType> z;
  long size;

  /** The memory that the cases need for each element of one operand. */
  abstract long bytesPerElement(ElementType type);

  abstract void runCases();

  @OnEveryDevice
  void inSixteenBits(Device device) {
    runAll(device, F16);
  }

  @OnEveryDevice
  void inSinglePrecision(Device device) {
    runAll(device, F32);
  }

  private void runAll(Device device, ElementType type) {
    assumeTrue(type.toString().matches(System.getProperty("jetblast.types", ".*")));
    long fitting = device.memoryBytes() / bytesPerElement(type);
    size =
        (1L << Integer.getInteger("jetblast.bits", device.isGpu() && fitting > 1L << 32 ? 32 : 31))
            + (1 << 21);
    assumeTrue(size < fitting, "too little memory");
    try (Blas queue = device.open()) {
      blas = queue;
      assumeTrue(size * type.bytes() < largestBuffer(), "the driver allows no such buffer");
      operands = new HugeOperands(blas, type, size + (1 << 21));
      x = operands.x;
      z = operands.z;
      runCases();
    }
    assertThat(failures).isEmpty();
  }

  /** Drivers for processors hold to their stated limit, which NVIDIA's does not. */
  private long largestBuffer() {
    return blas.device().backend() == Backend.OPENCL && !blas.device().isGpu()
        ? Internals.gpu(blas).context().driver().traits().largestAllocation()
        : Long.MAX_VALUE;
  }

  /** Filling the operands takes longer than most cases, so one failure does not end the run. */
  void check(String name, Runnable body) {
    long start = System.nanoTime();
    try {
      body.run();
    } catch (AssertionError | RuntimeException failure) {
      failures.add(name + ": " + failure);
      System.out.println("FAILED " + failures.getLast());
    }
    System.out.printf(
        "%s %s, %d elements, %s: %.1f s%n",
        blas.device().id(), x.type(), size, name, (System.nanoTime() - start) / 1e9);
  }

  void check(String name, long length, Runnable call, LongToDoubleFunction wanted) {
    check(
        name,
        () -> {
          operands.prepare(length);
          call.run();
          operands.expect(z, length, wanted);
        });
  }

  void repeats(String name, long count, int outputLength, LongConsumer call) {
    check(name, () -> operands.expectRepeats(count, outputLength, call));
  }

  static double sum(long terms, LongToDoubleFunction term) {
    return LongStream.range(0, terms).mapToDouble(term).sum();
  }

  long squareSide() {
    return (long) Math.sqrt((double) size) / 8 * 8 + 8;
  }

  static MatrixBatch<ElementType> squares(DeviceBuffer<ElementType> buffer, long count, int side) {
    return buffer.asBatch(COLUMN_MAJOR, count, side, side);
  }
}
