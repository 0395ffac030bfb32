package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.BriefCall;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Numbers;
import dev.jetblast.internal.cpu.kernel.Scale;
import dev.jetblast.internal.cpu.product.ExactProductLoop.Reading;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;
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

  /** With no more elements in c, scalar sums take less time than transposing a. */
  private static final int MOST_SCALAR_SUMS = 4;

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

    void earn(long saving) {
      if (credit < PRICE) {
        credit = Math.min(PRICE, credit + saving);
      }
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

  /**
   * Runs one product, whose c has columns that are runs, if its shape already has a kernel, and
   * says whether it did. A tiny product takes less time than making the objects of the longer way.
   */
  static boolean runIfKnown(Scalar alpha, View a, View b, Scalar beta, View c, BriefCall call) {
    Precision precision = c.precision();
    int components = precision.components();
    long rows = c.rows();
    long depth = a.columns();
    Reading reading = reading(precision, a.rowStride(), rows, c.columns());
    long aLine = (reading == Reading.COLUMNS ? a.columnStride() : a.rowStride()) * components;
    long bDepth = b.rowStride() * components;
    long bColumn = b.columnStride() * components;
    long cColumn = c.columnStride() * components;
    if (!fits(aLine | bDepth | bColumn | cColumn, rows | c.columns(), depth)) {
      return false;
    }
    Key style =
        Multiplication.Style.key(
            precision,
            a.conjugate(),
            b.conjugate(),
            Scale.of(alpha),
            Scale.of(beta),
            Stored.of(c.structure(), precision));
    Entry entry =
        known(
            ExactProductLoop.sizes(style, reading, false, rows, c.columns(), depth),
            ExactProductLoop.strides(aLine, bDepth, bColumn, cColumn));
    Kernel kernel = entry == null ? null : entry.kernel;
    if (entry == null || kernel == null) {
      return false;
    }
    entry.earn(SAVED_BY_CALL);
    Numbers numbers = call.numbers().and(a).and(b).and(c);
    MemorySegment scratch = MemorySegment.NULL;
    if (reading == Reading.ROWS) {
      scratch = call.scratch(precision, scratchElements(precision, rows, depth));
      numbers.and(0);
    }
    numbers.and(1).and(0).and(0).and(0).and(alpha).and(beta);
    call.run(
        kernel,
        call.segment(a.memory()),
        call.segment(b.memory()),
        call.segment(c.memory()),
        scratch);
    return true;
  }

  /** The room in which a kernel transposes a, whose columns it fills up to whole vectors. */
  static long scratchElements(Precision precision, long rows, long depth) {
    long vector = Math.min(Kernels.elements(precision), Long.highestOneBit(2 * rows - 1));
    return ((rows + vector - 1) & -vector) * depth;
  }

  /** Runs a product if its shape has earned a kernel, and says whether it did. */
  static boolean run(Multiplication product, MemorySegment scratch) {
    Kernel kernel = earnedBy(product, 1);
    if (kernel != null) {
      run(kernel, product, scratch);
    }
    return kernel != null;
  }

  /** Credits a shape with some calls, and returns its kernel if it has one by then. */
  static @Nullable Kernel earnedBy(Multiplication product, long calls) {
    Block b = product.b();
    long strides = aLine(product) | b.rowStep() | b.columnStep() | product.c().columnStep();
    if (!Kernels.TARGET.isMachineCode()
        || product.diagonal() != 0
        || !fits(strides, product.rows() | product.columns(), product.depth())) {
      return null;
    }
    long perItem = 4 + product.rows() * product.columns() * (product.depth() + 8) / 256;
    return find(shapeOf(product), calls * (SAVED_BY_CALL + product.items() * perItem));
  }

  /** The strides and the sides are each joined by a bitwise or. */
  private static boolean fits(long strides, long sides, long depth) {
    return strides >>> ExactProductLoop.STRIDE_BITS == 0
        && sides >>> ExactProductLoop.SIDE_BITS == 0
        && depth <= ExactProductLoop.MOST_DEPTH;
  }

  private static Reading reading(Precision precision, long aRowStride, long rows, long columns) {
    if (aRowStride == 1 || rows == 1) {
      return Reading.COLUMNS;
    }
    return !precision.isComplex() && rows * columns <= MOST_SCALAR_SUMS
        ? Reading.ELEMENTS
        : Reading.ROWS;
  }

  private static Reading reading(Multiplication product) {
    return reading(
        product.c().precision(), product.a().rowStride(), product.rows(), product.columns());
  }

  private static long aLine(Multiplication product) {
    return reading(product) == Reading.COLUMNS ? product.a().columnStep() : product.a().rowStep();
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
        reading(product),
        product.items() > 1
            && itemStride > 0
            && itemStride <= 2 * product.rows() * product.columns());
  }

  static void run(Kernel kernel, Multiplication product, MemorySegment scratch) {
    MemorySegment c = product.c().data();
    kernel.run(
        product.a().data(), product.b().data(), c, scratch, MemorySegment.NULL, numbers(product));
  }

  /** The arguments of a kernel, which begin with the positions of a, b and c. */
  static long[] numbers(Multiplication product) {
    Block a = product.a();
    Block b = product.b();
    Block c = product.c();
    Numbers numbers = new Numbers().and(a.position()).and(b.position()).and(c.position());
    if (reading(product) == Reading.ROWS) {
      numbers.and(0);
    }
    numbers.and(product.items()).and(a.itemStep()).and(b.itemStep()).and(c.itemStep());
    return numbers.and(product.alpha()).and(product.beta()).array();
  }

  private static int slot(long sizes, long strides) {
    return Key.hash(Key.hash(sizes, Integer.SIZE) + strides, Integer.numberOfTrailingZeros(SLOTS));
  }

  private static @Nullable Entry known(long sizes, long strides) {
    int slot = slot(sizes, strides);
    Entry one = TABLE[slot];
    if (one != null && one.is(sizes, strides)) {
      return one;
    }
    Entry other = TABLE[slot ^ 1];
    return other != null && other.is(sizes, strides) ? other : null;
  }

  /** A shape may have either of two slots. It takes one over when it has worn its credit down. */
  static @Nullable Kernel find(ExactProductLoop shape, long saving) {
    long sizes = shape.sizes();
    long strides = shape.strides();
    Entry own = known(sizes, strides);
    if (own == null) {
      int slot = slot(sizes, strides);
      Entry one = TABLE[slot];
      Entry other = TABLE[slot ^ 1];
      boolean takesOther = one != null && (other == null || other.credit < one.credit);
      Entry weaker = takesOther ? other : one;
      if (weaker != null && weaker.credit > saving) {
        weaker.credit -= saving;
        return null;
      }
      own = new Entry(sizes, strides);
      TABLE[takesOther ? slot ^ 1 : slot] = own;
    }
    own.earn(saving);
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
