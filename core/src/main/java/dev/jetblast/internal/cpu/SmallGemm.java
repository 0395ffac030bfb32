package dev.jetblast.internal.cpu;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.CopyLoop;
import dev.jetblast.internal.cpu.kernel.ExactKernels;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Multiplication;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;

/**
 * Products that fit the nearest caches, several items in a call. The kernel reads and writes them
 * where they lie, and only an operand that it cannot take goes through scratch.
 */
final class SmallGemm {
  private static final int MOST_DEPTH = 1023;
  private static final int MOST_SIDE = 1024;
  private static final int MOST_MULTIPLICATIONS = 80 * 80 * 80;
  private static final int MOST_BYTES_OF_A = 48 << 10;

  /** Where the kernels are JVM classes, packed products are the faster ones sooner. */
  private static final int MOST_PORTABLE_SIDE = 40;

  /** Items that go through scratch are taken so many bytes at a time. */
  private static final int STAGED_BYTES = 12 << 10;

  private SmallGemm() {}

  static boolean takes(Product product) {
    long side = Math.max(product.rows(), product.columns());
    if (!Kernels.TARGET.isMachineCode()) {
      return Math.max(side, product.depth()) <= MOST_PORTABLE_SIDE;
    }
    long elementsOfA = product.rows() * product.depth();
    return side <= MOST_SIDE
        && product.depth() <= MOST_DEPTH
        && elementsOfA * product.precision().bytes() <= MOST_BYTES_OF_A
        && product.rows() * product.columns() * (product.depth() + 8) <= MOST_MULTIPLICATIONS;
  }

  private static long stagedElements(Product product) {
    return (stagesA(product) ? product.rows() * product.depth() : 0)
        + (stagesB(product) ? product.depth() * product.columns() : 0)
        + (product.isPlain() ? 0 : product.rows() * product.columns());
  }

  private static boolean stagesA(Product product) {
    return product.a().precision().isNarrow()
        || (product.a().rowStride() != 1 && product.rows() > 1);
  }

  private static boolean stagesB(Product product) {
    return product.b().precision().isNarrow();
  }

  static void run(Product product, Call call) {
    if (product.rows() == 1
        && product.columns() > 1
        && product.c().columnStride() == 1
        && product.b().columnStride() == 1) {
      // The lanes then hold the row, and not just one element.
      run(product.transposed(), call);
      return;
    }
    if (product.alpha().isZero() || product.depth() == 0) {
      product.finish(product.c(), 0, 0, product.rows(), product.columns());
      return;
    }
    long staged = stagedElements(product);
    if (staged == 0) {
      multiplication(product, product.a(), product.b(), product.c()).run();
    } else if (!runTurned(product, call)) {
      long items = product.items();
      long most =
          items == 1 ? 1 : Math.max(1, STAGED_BYTES / (staged * product.precision().bytes()));
      for (long first = 0; first < items; first += most) {
        runStaged(product.items(first, Math.min(most, items - first)), staged, call);
      }
    }
  }

  /** Takes a product that is plain but for a transposed a, if it has a kernel for its shape. */
  private static boolean runTurned(Product product, Call call) {
    Precision precision = product.precision();
    if (!product.isPlain()
        || product.a().precision() != precision
        || product.a().columnStride() != 1) {
      return false;
    }
    long room = ExactKernels.scratchElements(precision, product.rows(), product.depth());
    try (Scratch scratch = Scratch.take(call, precision, room)) {
      return multiplication(product, product.a(), product.b(), product.c())
          .runTurned(scratch.data());
    }
  }

  /** Takes one plain product if its shape already has a kernel, and says whether it did. */
  static boolean runIfKnown(Scalar alpha, View a, View b, Scalar beta, View c, Call call) {
    Precision precision = c.precision();
    boolean aTransposed = a.rowStride() != 1 && c.rows() > 1;
    if (a.precision() != precision
        || alpha.perItem() != null
        || beta.perItem() != null
        || (aTransposed && a.columnStride() != 1)
        || CpuGemm.repaysTransposing(
            precision, b.columnStride(), c.rows(), c.columns(), a.columns())
        || DotGemm.repays(precision, aTransposed, c.rows(), c.columns(), a.columns())) {
      return false;
    }
    return ExactKernels.runIfKnown(alpha, a, b, beta, c, call);
  }

  private static void runStaged(Product product, long staged, Call call) {
    long rows = product.rows();
    long columns = product.columns();
    long depth = product.depth();
    long items = product.items();
    Precision precision = product.precision();
    try (Scratch scratch = Scratch.take(call, precision, items * staged)) {
      Block free = scratch.vector(precision);
      Block a = product.a();
      Block b = product.b();
      if (stagesA(product)) {
        a = stage(a, free, rows, depth, items);
        free = free.at(items * rows * depth, 0);
      }
      if (stagesB(product)) {
        b =
            b.rowStride() == 1
                ? stage(b, free, depth, columns, items)
                : stage(b.transposed(), free, columns, depth, items).transposed();
        free = free.at(items * depth * columns, 0);
      }
      Block sums = product.isPlain() ? product.c() : free.withStrides(1, rows, rows * columns);
      multiplication(product, a, b, sums).run();
      if (!product.isPlain()) {
        product.finish(sums, 0, 0, rows, columns);
      }
    }
  }

  /** Copies items into column-major ones without gaps. */
  private static Block stage(Block source, Block free, long rows, long columns, long items) {
    boolean shared = source.itemStride() == 0;
    Block copy = free.withStrides(1, rows, shared ? 0 : rows * columns);
    CopyLoop.copy(Scalar.ONE, source, copy, rows, columns, shared ? 1 : items);
    return copy;
  }

  private static Multiplication multiplication(Product product, Block a, Block b, Block sums) {
    boolean plain = product.isPlain();
    return new Multiplication(
        plain ? product.alpha() : Scalar.ONE,
        a,
        b,
        plain ? product.beta() : Scalar.ZERO,
        sums,
        product.rows(),
        product.columns(),
        product.depth(),
        product.items(),
        product.structureOfSums(),
        0);
  }
}
