package dev.jetblast.internal.cpu;

import dev.jetblast.internal.cpu.kernel.FewRowsLoop;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Multiplication;
import dev.jetblast.internal.operation.Precision;

/** A product with so few rows that several steps of the depth should share a vector. */
final class FewRowsGemm {
  /** A lane takes its sum through the whole depth, and the errors of like terms pile up. */
  private static final int MOST_DEPTH = 4096;

  /** What a kernel for the exact shape would save outside its loops. */
  private static final int SETUP_HALF_CYCLES = 400;

  /** The columns that a thread takes at least. */
  private static final int GROUP = 8;

  private FewRowsGemm() {}

  /** Whether the shape would take longer with a step in each vector. */
  static boolean repays(Precision precision, long rows, long columns, long depth) {
    int steps = FewRowsLoop.steps(precision, Math.min(rows, Kernels.lanes(precision)));
    // In half cycles. A step of the depth waits for the one before, however few its columns.
    return steps > 1
        && rows > 1
        && depth <= MOST_DEPTH
        && !precision.isComplex()
        && depth * Math.max(columns, 8) > SETUP_HALF_CYCLES + columns * (depth / steps + 10);
  }

  /** Computes a single item if it suits, and says whether it did. */
  static boolean run(Product product, Workers workers) {
    Precision precision = product.precision();
    if (product.a().columnStride() != product.rows()
        || product.a().rowStride() != 1
        || product.b().rowStride() != 1
        || !repays(precision, product.rows(), product.columns(), product.depth())
        || product.a().precision() != precision
        || !product.isPlain()
        || !product.structure().isDense()
        || product.alpha().isZero()
        || !Kernels.TARGET.isMachineCode()) {
      return false;
    }
    Multiplication whole = product.multiplication(product.a(), product.b(), product.c());
    double nanos = Pieces.nanos(precision) / 2 * GROUP * product.depth();
    long groups = Math.ceilDiv(product.columns(), GROUP);
    if (!Workers.repaysSharing(groups * nanos)) {
      FewRowsLoop.run(whole);
      return true;
    }
    Pieces.forRuns(
        workers,
        groups,
        Long.MAX_VALUE,
        nanos,
        (first, count) -> FewRowsLoop.run(whole.columns(first * GROUP, (first + count) * GROUP)));
    return true;
  }
}
