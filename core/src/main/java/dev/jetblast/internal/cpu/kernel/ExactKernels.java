package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Kernel;
import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Rations the kernels for exact shapes. A shape gets one when the calls that it has had would have
 * repaid writing it, so no sequence of shapes costs much more than the general kernels would.
 */
final class ExactKernels {
  private static final int SLOTS = 512;

  /** Kernels that have lost their slot count until the garbage collector has found them. */
  static final int MOST_ALIVE = 2 * SLOTS;

  /** What a shape has to earn, in the nanoseconds that its kernel would have saved. */
  private static final long PRICE = 400_000;

  private static final long SAVED_BY_CALL = 40;

  /** Races only miscount. A kernel's fields are final, so any thread that sees it may run it. */
  private static final class Entry {
    final long sizes;
    final long strides;
    long credit;
    @Nullable Kernel kernel;

    Entry(long sizes, long strides) {
      this.sizes = sizes;
      this.strides = strides;
    }

    boolean is(long otherSizes, long otherStrides) {
      return sizes == otherSizes && strides == otherStrides;
    }
  }

  private static final @Nullable Entry[] TABLE = new Entry[SLOTS];
  private static final AtomicInteger ALIVE = new AtomicInteger();

  /** Started with the first kernel. */
  private static final class Collected {
    static final Cleaner CLEANER = Cleaner.create();
  }

  private ExactKernels() {}

  static int alive() {
    return ALIVE.get();
  }

  /** Runs a product if its shape has a kernel, and says whether it did. */
  static boolean run(Multiplication product) {
    Block b = product.b();
    long strides = aLine(product) | b.rowStep() | b.columnStep() | product.c().columnStep();
    if (!Kernels.TARGET.isMachineCode()
        || strides >>> ExactProductLoop.STRIDE_BITS != 0
        || product.depth() > ExactProductLoop.MOST_DEPTH) {
      return false;
    }
    long perItem = 4 + product.rows() * product.columns() * (product.depth() + 8) / 256;
    Kernel kernel = find(shapeOf(product), SAVED_BY_CALL + product.items() * perItem);
    if (kernel != null) {
      run(kernel, product);
    }
    return kernel != null;
  }

  private static long aLine(Multiplication product) {
    return product.isTurned() ? product.a().rowStep() : product.a().columnStep();
  }

  static ExactProductLoop shapeOf(Multiplication product) {
    long itemStride = product.c().itemStride();
    return new ExactProductLoop(
        product.exactStyle(),
        (int) product.rows(),
        (int) product.columns(),
        (int) product.depth(),
        aLine(product),
        product.b().rowStep(),
        product.b().columnStep(),
        product.c().columnStep(),
        product.isTurned(),
        product.items() > 1
            && itemStride > 0
            && itemStride <= 2 * product.rows() * product.columns());
  }

  static void run(Kernel kernel, Multiplication product) {
    Block a = product.a();
    Block b = product.b();
    Block c = product.c();
    long[] numbers = {
      a.position(),
      b.position(),
      c.position(),
      product.items(),
      a.itemStep(),
      b.itemStep(),
      c.itemStep(),
      Kernel.factor(product.alpha().real()),
      Kernel.factor(product.alpha().imaginary()),
      Kernel.factor(product.beta().real()),
      Kernel.factor(product.beta().imaginary())
    };
    kernel.run(a.data(), b.data(), c.data(), numbers);
  }

  /** A shape may have either of two slots. It takes one over when it has worn its credit down. */
  static @Nullable Kernel find(ExactProductLoop shape, long saving) {
    long sizes = shape.sizes();
    long strides = shape.strides();
    int slot =
        Key.hash(Key.hash(sizes, Integer.SIZE) + strides, Integer.numberOfTrailingZeros(SLOTS));
    Entry one = TABLE[slot];
    Entry other = TABLE[slot ^ 1];
    Entry own =
        one != null && one.is(sizes, strides)
            ? one
            : other != null && other.is(sizes, strides) ? other : null;
    if (own == null) {
      boolean takesOther = one != null && (other == null || other.credit < one.credit);
      Entry weaker = takesOther ? other : one;
      if (weaker != null && weaker.credit > saving) {
        weaker.credit -= saving;
        return null;
      }
      own = new Entry(sizes, strides);
      TABLE[takesOther ? slot ^ 1 : slot] = own;
    }
    if (own.credit < PRICE) {
      own.credit = Math.min(PRICE, own.credit + saving);
    }
    Kernel kernel = own.kernel;
    return kernel == null && own.credit >= PRICE ? compile(own, shape) : kernel;
  }

  private static synchronized @Nullable Kernel compile(Entry entry, ExactProductLoop shape) {
    if (entry.kernel == null && ALIVE.get() < MOST_ALIVE) {
      Kernel kernel = Kernels.compile(shape);
      ALIVE.incrementAndGet();
      Collected.CLEANER.register(kernel, ALIVE::decrementAndGet);
      entry.kernel = kernel;
    } else if (entry.kernel == null) {
      entry.credit = 0;
    }
    return entry.kernel;
  }
}
