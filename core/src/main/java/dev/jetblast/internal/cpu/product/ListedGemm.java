package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Scratch;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;

/**
 * Small products at listed offsets. Their kernel is found once for a run of items, because finding
 * it takes longer than such a product.
 */
final class ListedGemm {
  private ListedGemm() {}

  /**
   * Runs items that share their factors, if one kernel takes them where they lie, and says whether
   * it did.
   *
   * @param model the first of them
   */
  static boolean run(Product model, Gemm gemm, long first, long count, Call call) {
    if (!isDirect(model)) {
      return false;
    }
    Multiplication product = model.multiplication(model.a(), model.b(), model.c());
    Kernel kernel = ExactKernels.earnedBy(product, count);
    if (kernel == null) {
      return false;
    }
    Precision precision = model.precision();
    long room = ExactKernels.scratchElements(precision, model.rows(), model.depth());
    long[] numbers = ExactKernels.numbers(product);
    MemorySegment wrapped = MemorySegment.ofArray(numbers);
    try (Scratch scratch = Scratch.take(call, precision, room)) {
      for (long item = first; item < first + count; item++) {
        numbers[0] = position(gemm.a(), item);
        numbers[1] = position(gemm.b(), item);
        numbers[2] = position(gemm.c(), item);
        kernel.runWrapped(
            model.a().data(), model.b().data(), model.c().data(), scratch.data(), numbers, wrapped);
      }
    }
    return true;
  }

  /** A single row is left to {@link SmallGemm}, which may fill the vector lanes with it. */
  private static boolean isDirect(Product product) {
    return product.isPlain()
        && product.a().precision() == product.precision()
        && (product.a().rowStride() == 1 || product.a().columnStride() == 1)
        && !product.alpha().isZero()
        && product.depth() > 0
        && product.rows() > 1;
  }

  private static long position(View view, long item) {
    return (view.offset() + view.batch().start(item)) * view.precision().components();
  }
}
