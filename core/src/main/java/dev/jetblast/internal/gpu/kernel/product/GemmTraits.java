package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.gpu.kernel.formula.KernelEpilogue;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;

/**
 * What the tiled GEMM families know of a product at compile time.
 *
 * @param widened whether c is F32 while the inputs have 16 bits
 * @param maxBlockRows the rows of the largest tile that suits the product's size
 * @param maxBlockColumns its columns
 * @param splitK whether the tiles of the last wave may be split along k; see {@link TileSchedule}
 */
record GemmTraits(
    Precision precision,
    boolean widened,
    KernelEpilogue epilogue,
    boolean aKMajor,
    boolean bKMajor,
    int maxBlockRows,
    int maxBlockColumns,
    boolean splitK) {
  static GemmTraits of(Gemm operation, GemmPlan plan) {
    return new GemmTraits(
        operation.a().precision(),
        operation.isWidened(),
        KernelEpilogue.of(operation),
        operation.a().rowStride() != 1,
        operation.b().rowStride() == 1,
        plan.schedule().tile().rows(),
        plan.schedule().tile().columns(),
        plan.schedule().splits() > 1);
  }

  static long tiles(View c, int rows, int columns) {
    return Math.ceilDiv(c.rows(), rows) * Math.ceilDiv(c.columns(), columns) * c.count();
  }

  /** The type of c, as {@code epilogue.h} takes it. */
  static Constant resultType(Precision input, boolean widened) {
    return new Constant("resultPrecision", widened ? input.arithmetic() : input);
  }

  boolean admits(int blockRows, int blockColumns) {
    return blockRows <= maxBlockRows && blockColumns <= maxBlockColumns;
  }

  /** Adds the parameters of {@code gemm_common.h}, and returns the number of tiles. */
  static long addParameters(Gemm operation, int blockRows, int blockColumns, Launcher launcher) {
    View c = operation.c();
    launcher
        .int64("m", c.rows())
        .int64("n", c.columns())
        .int64("k", operation.depth())
        .int64("split_depth", operation.splitDepth())
        .int64("tiles_down", Math.ceilDiv(c.rows(), blockRows))
        .int64("tiles_across", Math.ceilDiv(c.columns(), blockColumns))
        .scalar("alpha", operation.alpha(), c.precision())
        .view("a", operation.a())
        .view("b", operation.b())
        .scalar("beta", operation.beta(), c.precision())
        .structuredView("c", c);
    KernelEpilogue.addArguments(operation, launcher);
    return tiles(c, blockRows, blockColumns);
  }
}
