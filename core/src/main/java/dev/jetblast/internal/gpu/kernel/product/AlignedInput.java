package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Builtins;
import dev.jetblast.internal.operation.Copy;
import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Gemm.Multiplication;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A GEMM input in a layout that TMA, {@code wgmma} and wide loads accept: the original, or else a
 * copy in workspace. Each input is given with k rows, so {@code a} comes transposed.
 *
 * @param lines the column-major view that TMA reads; for 3xTF32 each item is two, its high and low
 *     parts
 */
record AlignedInput(View view, View lines, @Nullable Memory workspace) implements AutoCloseable {
  /** The most workspace for each input. */
  private static final long MAX_BYTES = 512L << 20;

  private static final int LINE_BYTES = 128;

  /** How often the product must use each element for a copy to pay off. */
  private static final int MIN_USES = 64;

  /** TMA needs lines aligned to 16 bytes, and items at a constant stride that is not negative. */
  static boolean isAddressable(View view) {
    View lines = Alignment.columnMajor(view);
    int widest = Alignment.widest(view.precision());
    return Alignment.ofColumnStarts(lines) == widest
        && lines.columnStride() % widest == 0
        && !(view.batch() instanceof Batch.Listed)
        && view.batch().stride() >= 0
        && view.batch().stride() % widest == 0;
  }

  /** Whether the kernel gets this input K-major, which {@code wgmma} requires for TF32. */
  static boolean kMajor(View input) {
    return input.rowStride() == 1 || input.precision() == Precision.F32;
  }

  /** Whether each input can be used in place, or is worth a copy. */
  static boolean bothSuit(Gemm operation) {
    return suits(operation.a().transposed(), operation.multiplication(), operation.c().columns())
        && suits(operation.b(), operation.multiplication(), operation.c().rows());
  }

  /** The bytes of the copy; 0 if the input is usable in place. */
  static long copiedBytes(View input, Multiplication multiplication) {
    long elements = input.rows() * input.columns() * input.count() * planes(multiplication);
    return isUsableInPlace(input, multiplication) ? 0 : elements * input.precision().bytes();
  }

  static boolean suits(View input, Multiplication multiplication, long uses) {
    View lines = wantedLines(input);
    return isUsableInPlace(input, multiplication)
        || (uses >= MIN_USES
            && (double) leadingDimension(lines)
                    * lines.columns()
                    * input.count()
                    * planes(multiplication)
                    * input.precision().bytes()
                <= MAX_BYTES);
  }

  static AlignedInput inPlace(View input) {
    return new AlignedInput(input, wantedLines(input), null);
  }

  static AlignedInput of(View input, Multiplication multiplication, Executor executor) {
    if (isUsableInPlace(input, multiplication)) {
      return inPlace(input);
    }
    View lines = wantedLines(input);
    long count = input.count();
    long size = leadingDimension(lines) * lines.columns();
    int planes = planes(multiplication);
    Memory memory = executor.workspace(count * planes * size * input.precision().bytes());
    try {
      View first =
          View.dense(
              memory,
              input.precision(),
              0,
              lines.rows(),
              lines.columns(),
              1,
              leadingDimension(lines));
      View copy = first.with(new Batch.Strided(count, count > 1 ? planes * size : 0));
      executor.run(new Copy(Scalar.ONE, lines, copy));
      if (planes == 2) {
        View high = copy.reshaped(0, size, 1, 1, size);
        View low = copy.reshaped(size, size, 1, 1, size);
        executor.run(
            new Elementwise(Builtins.SPLIT, high.precision(), List.of(high), List.of(high, low)));
      }
      return new AlignedInput(
          kMajor(input) ? copy : copy.transposed(),
          first.with(new Batch.Strided(count * planes, size)),
          memory);
    } catch (RuntimeException failure) {
      memory.close();
      throw failure;
    }
  }

  static int planes(Multiplication multiplication) {
    return multiplication == Multiplication.SPLIT_IN_TWO ? 2 : 1;
  }

  private static boolean isUsableInPlace(View input, Multiplication multiplication) {
    return planes(multiplication) == 1
        && wantedLines(input).rowStride() == 1
        && isAddressable(input);
  }

  private static View wantedLines(View input) {
    return kMajor(input) ? input : input.transposed();
  }

  private static long leadingDimension(View lines) {
    int multiple = LINE_BYTES / lines.precision().bytes();
    return Math.ceilDiv(lines.rows(), multiple) * multiple;
  }

  @Override
  public void close() {
    if (workspace != null) {
      workspace.close();
    }
  }
}
