package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.CopyLoop;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Scratch;
import dev.jetblast.internal.cpu.runtime.Workers;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;

/**
 * Products that fit the nearest caches, several items in a call. The kernel reads and writes them
 * where they lie, and only an operand that it cannot take goes through scratch.
 */
final class SmallGemm {
  private static final int MOST_DEPTH = 2048;
  private static final int MOST_SIDE = 2047;
  private static final int MOST_MULTIPLICATIONS = 80 * 80 * 80;
  private static final int MOST_BYTES_OF_A = 48 << 10;
  private static final int MOST_BYTES_OF_THIN_A = 128 << 10;

  /**
   * Where the kernels are JVM classes, packing repays as soon as a product is this wide and deep.
   */
  private static final int MOST_PORTABLE_SIDE = 40;

  /** Items that go through scratch are taken so many bytes at a time. */
  private static final int STAGED_BYTES = 12 << 10;

  /** A shorter product loses more by moving its operands to other cores than it gains. */
  static final double LEAST_SHARED_NANOS = 14_000;

  /** Threads take whole tiles, of so many columns. */
  private static final int SHARED_COLUMNS = 6;

  private SmallGemm() {}

  static boolean takes(Product product) {
    long side = Math.max(product.rows(), product.columns());
    // Few rows read a in order, and few columns only once, so it may be in the second-level cache.
    boolean thin =
        product.rows() <= Kernels.elements(product.precision())
            || product.columns() <= SHARED_COLUMNS;
    if (!Kernels.TARGET.isMachineCode()
        && !thin
        && Math.min(side, product.depth()) > MOST_PORTABLE_SIDE) {
      return false;
    }
    long mostOfA = thin && !stagesA(product) ? MOST_BYTES_OF_THIN_A : MOST_BYTES_OF_A;
    return side <= MOST_SIDE
        && product.depth() <= MOST_DEPTH
        && (product.rows() * product.depth() * product.precision().bytes() <= mostOfA
            || (thin && !Kernels.TARGET.isMachineCode()))
        && product.rows() * product.columns() * (product.depth() + 8) <= MOST_MULTIPLICATIONS;
  }

  /** Threads are faster if each packs its own copy of a than if all fetch one from another core. */
  static boolean wouldShareCopy(Product product) {
    return stagesA(product) && repaysSharing(product);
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

  /** Computes a run of a batch's items on this thread. */
  static void runItems(Product product, Call call) {
    boolean direct =
        product.isPlain()
            && product.a().precision() == product.precision()
            && !product.alpha().isZero();
    long done =
        direct ? product.multiplication(product.a(), product.b(), product.c()).runTiny() : 0;
    if (done < product.items()) {
      run(product.items(done, product.items() - done), call, Workers.ALONE);
    }
  }

  static void run(Product product, Call call, Workers workers) {
    if (product.rows() == 1
        && product.columns() > 1
        && product.c().columnStride() == 1
        && product.b().columnStride() == 1) {
      // Transposed, the single row fills the vector lanes, not just one of them.
      run(product.transposed(), call, workers);
      return;
    }
    if (product.alpha().isZero() || product.depth() == 0) {
      product.finish(product.c(), 0, 0, product.rows(), product.columns());
      return;
    }
    long staged = stagedElements(product);
    if (staged == 0) {
      multiply(product, product.a(), product.b(), product.c(), workers);
    } else if (isShared(product, workers) || !runTransposing(product, call)) {
      long items = product.items();
      long most =
          items == 1 ? 1 : Math.max(1, STAGED_BYTES / (staged * product.precision().bytes()));
      for (long first = 0; first < items; first += most) {
        runStaged(product.items(first, Math.min(most, items - first)), staged, call, workers);
      }
    }
  }

  /** Takes a product that is plain but for a transposed a, if it has a kernel for its shape. */
  private static boolean runTransposing(Product product, Call call) {
    Precision precision = product.precision();
    if (!product.isPlain()
        || product.a().precision() != precision
        || product.a().columnStride() != 1) {
      return false;
    }
    long room = ExactKernels.scratchElements(precision, product.rows(), product.depth());
    try (Scratch scratch = Scratch.take(call, precision, room)) {
      return product
          .multiplication(product.a(), product.b(), product.c())
          .runTransposing(scratch.data());
    }
  }

  /** Takes one plain product if a single kernel is at hand for it, and says whether it did. */
  static boolean runDirectly(Scalar alpha, View a, View b, Scalar beta, View c, Call call) {
    Precision precision = c.precision();
    if (precision.isNarrow()
        || a.precision() != precision
        || alpha.perItem() != null
        || beta.perItem() != null
        || (a.rowStride() != 1 && c.rows() > 1 && a.columnStride() != 1)) {
      return false;
    }
    boolean direct = c.structure().isDense() && (c.rowStride() == 1 || c.rows() == 1);
    GemmMethod method =
        GemmMethod.cheapest(
            precision,
            c.rows(),
            c.columns(),
            a.columns(),
            a.rowStride(),
            a.columnStride(),
            b.rowStride(),
            b.columnStride(),
            direct);
    ThinKernels kernels =
        switch (method) {
          case ROWS -> ThinKernels.ROWS;
          case STEPS -> ThinKernels.STEPS;
          case DOTS ->
              direct && b.rowStride() == 1 && a.columns() <= GemmMethod.MOST_DEPTH
                  ? ThinKernels.DOTS
                  : null;
          default -> null;
        };
    if (kernels == null || alpha.isZero()) {
      // Other methods sum in other orders, and a call must give the same bits each time.
      return method == GemmMethod.COLUMNS && ExactKernels.runIfKnown(alpha, a, b, beta, c, call);
    }
    kernels.run(alpha, a, b, beta, c, call);
    return true;
  }

  private static void runStaged(Product product, long staged, Call call, Workers workers) {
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
      multiply(product, a, b, sums, workers);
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

  private static boolean isShared(Product product, Workers workers) {
    return workers.threads() > 1 && repaysSharing(product);
  }

  private static boolean repaysSharing(Product product) {
    return product.nanos() >= LEAST_SHARED_NANOS && product.columns() > SHARED_COLUMNS;
  }

  /** Every kernel gives the same bits, so threads can share the columns in any way. */
  private static void multiply(Product product, Block a, Block b, Block sums, Workers workers) {
    Multiplication whole = product.multiplication(a, b, sums);
    if (!isShared(product, workers)) {
      whole.run();
      return;
    }
    long groups = Math.ceilDiv(whole.columns(), SHARED_COLUMNS);
    workers.split(
        groups,
        product.nanos() / groups,
        (from, to) -> whole.columns(from * SHARED_COLUMNS, to * SHARED_COLUMNS).run());
  }
}
