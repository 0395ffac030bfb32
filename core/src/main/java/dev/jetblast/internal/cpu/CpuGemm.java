package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import java.util.Optional;

/** Chooses how to multiply on the host. */
final class CpuGemm {
  /** Up to this side the inputs stay in the nearest cache as they lie, so packing only costs. */
  private static final int LARGEST_UNPACKED_SIDE = 40;

  /** Up to this many multiplications a plain loop is done before packing would have begun. */
  private static final int LARGEST_PLAIN_PRODUCT = 128;

  private CpuGemm() {}

  static void run(Gemm gemm, CpuExecutor executor) {
    GemmOperands operands = new GemmOperands(gemm);
    View c = gemm.c();
    double multiplications = (double) c.rows() * c.columns() * gemm.depth();
    Optional<SmallProducts> small = smallProducts(gemm);
    if (small.isPresent()) {
      Workers.split(
          c.count(),
          64 + multiplications / 4,
          (from, to) -> small.get().multiply(operands, from, to));
    } else if (multiplications <= LARGEST_PLAIN_PRODUCT) {
      Workers.split(
          c.count() * c.columns(),
          4.0 * c.rows() * (gemm.depth() + 1),
          (from, to) -> plain(operands, from, to));
    } else {
      new PackedGemm(operands, executor.blocking(gemm)).run();
    }
  }

  private static Optional<SmallProducts> smallProducts(Gemm gemm) {
    View c = gemm.c();
    Precision precision = c.precision();
    boolean suits =
        Math.max(Math.max(c.rows(), c.columns()), gemm.depth()) <= LARGEST_UNPACKED_SIDE
            && gemm.a().rowStride() == 1
            && c.structure().isDense()
            && !precision.isComplex()
            && !gemm.isWidened()
            && gemm.fusion().isNone();
    return suits
        ? Kernels.forStorage(precision).flatMap(kernels -> kernels.smallProducts(c.rows()))
        : Optional.empty();
  }

  /** Computes a range of the columns of all items. */
  private static void plain(GemmOperands operands, long from, long to) {
    View a = operands.a().view();
    View b = operands.b().view();
    View c = operands.c().view();
    Structure structure = c.structure();
    Value alpha = new Value();
    Value beta = new Value();
    Value left = new Value();
    Value right = new Value();
    Value sum = new Value();
    for (long unit = from; unit < to; unit++) {
      long item = unit / c.columns();
      long column = unit - item * c.columns();
      long depth = operands.alpha().of(item, alpha).isZero() ? 0 : a.columns();
      operands.beta().of(item, beta);
      long aStart = operands.a().start(item);
      long bStart = operands.b().start(item) + column * b.columnStride();
      for (long row = structure.firstRow(column); row < structure.endRow(column, c.rows()); row++) {
        sum.set(0, 0);
        for (long step = 0; step < depth; step++) {
          operands.a().load(aStart + row * a.rowStride() + step * a.columnStride(), left);
          sum.addProduct(left, operands.b().load(bStart + step * b.rowStride(), right));
        }
        operands.finish(item, row, column, alpha, sum, beta, left);
      }
    }
  }
}
