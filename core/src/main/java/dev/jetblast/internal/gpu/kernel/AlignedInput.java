package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Copy;
import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Gemm.Multiplication;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An input as TMA, {@code wgmma} and wide loads can take it, which may be a copy in workspace.
 * Inputs are given as {@code b} is, with the depth down the columns.
 *
 * @param lines what TMA reads; each item of a split input is two, its leading pieces and the rest
 */
record AlignedInput(View view, View lines, @Nullable Memory workspace) implements AutoCloseable {
  /** The most workspace for each input. */
  private static final long MOST_BYTES = 512L << 20;

  private static final int LINE_BYTES = 128;

  /** The fewest uses of each element that repay its copy. */
  private static final int FEWEST_USES = 256;

  /** TMA needs 16-byte aligned lines, and items at one rising step. */
  static boolean isAddressable(View view) {
    View lines = Alignment.inLines(view);
    int widest = Alignment.widest(view.precision());
    return Alignment.ofColumnStarts(lines) == widest
        && lines.columnStride() % widest == 0
        && !(view.batch() instanceof Batch.Listed)
        && view.batch().stride() >= 0
        && view.batch().stride() % widest == 0;
  }

  /** Whether the lines that the kernel gets run along the depth, as those of TF32 must. */
  static boolean alongDepth(View input) {
    return input.rowStride() == 1 || !input.precision().isNarrow();
  }

  /** Whether each input serves as it lies or repays a copy. */
  static boolean bothSuit(Gemm operation) {
    return suits(operation.a().transposed(), operation.multiplication(), operation.c().columns())
        && suits(operation.b(), operation.multiplication(), operation.c().rows());
  }

  private static boolean suits(View input, Multiplication multiplication, long uses) {
    View lines = wantedLines(input);
    return servesAsItLies(input, multiplication)
        || (uses >= FEWEST_USES
            && (double) lineStep(lines)
                    * lines.columns()
                    * input.count()
                    * planes(multiplication)
                    * input.precision().bytes()
                <= MOST_BYTES);
  }

  static AlignedInput of(View input, Multiplication multiplication, Executor executor) {
    View lines = wantedLines(input);
    if (servesAsItLies(input, multiplication)) {
      return new AlignedInput(input, lines, null);
    }
    long count = input.count();
    long size = lineStep(lines) * lines.columns();
    int planes = planes(multiplication);
    Memory memory = executor.workspace(count * planes * size * input.precision().bytes());
    try {
      View first =
          View.dense(
              memory, input.precision(), 0, lines.rows(), lines.columns(), 1, lineStep(lines));
      View copy = first.with(new Batch.Strided(count, count > 1 ? planes * size : 0));
      executor.run(new Copy(Scalar.ONE, lines, copy));
      if (planes == 2) {
        View leading = copy.reshaped(0, size, 1, 1, size);
        View rest = copy.reshaped(size, size, 1, 1, size);
        executor.run(new Elementwise(Elementwise.Formula.SPLIT, List.of(), leading, rest, rest));
      }
      return new AlignedInput(
          alongDepth(input) ? copy : copy.transposed(),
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

  private static boolean servesAsItLies(View input, Multiplication multiplication) {
    return planes(multiplication) == 1
        && wantedLines(input).rowStride() == 1
        && isAddressable(input);
  }

  private static View wantedLines(View input) {
    return alongDepth(input) ? input : input.transposed();
  }

  private static long lineStep(View lines) {
    int grain = LINE_BYTES / lines.precision().bytes();
    return Math.ceilDiv(lines.rows(), grain) * grain;
  }

  @Override
  public void close() {
    if (workspace != null) {
      workspace.close();
    }
  }
}
