package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.Workers;

/** Products whose columns would leave lanes empty. They take the time of one pass over b. */
final class FewRowsGemm {
  /** The columns that a thread takes at least where steps share a vector. */
  private static final int GROUP = 8;

  private FewRowsGemm() {}

  /** Computes a single item. */
  static void run(Product product, ThinKernels kernels, Workers workers) {
    Multiplication whole = product.multiplication(product.a(), product.b(), product.c());
    int group = kernels == ThinKernels.STEPS ? GROUP : 4 * Kernels.elements(product.precision());
    double nanos = Pieces.nanos(product.precision()) / 2 * group * product.depth();
    long groups = Math.ceilDiv(product.columns(), group);
    if (!Workers.repaysSharing(groups * nanos)) {
      kernels.run(whole);
      return;
    }
    Pieces.forRuns(
        workers,
        groups,
        Long.MAX_VALUE,
        nanos,
        (first, count) -> kernels.run(whole.columns(first * group, (first + count) * group)));
  }
}
