package dev.jetblast.netlib.internal;

import static dev.jetblast.netlib.internal.Elements.get;
import static dev.jetblast.netlib.internal.Elements.segment;
import static dev.jetblast.netlib.internal.Elements.set;

import dev.jetblast.ElementType;
import dev.jetblast.internal.standin.SmallKernels;

/**
 * Takes the calls that end sooner than views of their arrays are made, which is about 100 ns: in
 * plain loops, or else in {@link SmallKernels}. A method says whether it took its call. It leaves
 * those whose arrays are too short or may overlap.
 */
final class SmallCalls {
  /** Up to this length a plain loop beats the call of a kernel. */
  private static final int LONGEST_BEFORE_KERNEL = 8;

  private static final int LONGEST_LOOP = 128;

  /** Longer vectors gain from aligned access and from other threads. */
  private static final int LONGEST_VECTOR = 2048;

  /** Shorter columns share vectors, so that in a kernel each waits for the last one's store. */
  private static final int LARGEST_PACKED_LOOP = 14;

  // Larger calls of level 2 take long enough to share among threads.
  private static final int LARGEST_PACKED = 256;
  private static final int MOST_GEMV_PRODUCTS = 256 * 256;
  private static final int MOST_GEMM_PRODUCTS = 1000;

  private final SmallKernels kernels;

  SmallCalls(ElementType type) {
    kernels = new SmallKernels(type);
  }

  boolean axpy(int n, double alpha, Object x, int ox, int incx, Object y, int oy, int incy) {
    if (x == y || !takes(n, x, ox, incx, y, oy, incy)) {
      return false;
    }
    if (suitsKernel(n, incx, incy)) {
      kernels.axpy(n, alpha, segment(x), ox, segment(y), oy);
      return true;
    }
    for (int index = 0; index < n; index++, ox += incx, oy += incy) {
      set(y, oy, get(y, oy) + alpha * get(x, ox));
    }
    return true;
  }

  /** The vectors must be such as it {@link #takes}. */
  double dot(int n, Object x, int ox, int incx, Object y, int oy, int incy) {
    if (suitsKernel(n, incx, incy)) {
      return kernels.dot(n, segment(x), ox, segment(y), oy);
    }
    double sum = 0;
    for (int index = 0; index < n; index++, ox += incx, oy += incy) {
      sum += get(x, ox) * get(y, oy);
    }
    return sum;
  }

  static boolean copy(int n, Object x, int ox, int incx, Object y, int oy, int incy) {
    if (x == y || !takes(n, x, ox, incx, y, oy, incy)) {
      return false;
    }
    if (incx == 1 && incy == 1) {
      System.arraycopy(x, ox, y, oy, n);
      return true;
    }
    for (int index = 0; index < n; index++, ox += incx, oy += incy) {
      set(y, oy, get(x, ox));
    }
    return true;
  }

  static boolean scal(int n, double alpha, Object x, int ox, int incx) {
    if (n > LONGEST_LOOP || !holds(x, ox, 1, n, incx)) {
      return false;
    }
    for (int index = 0; index < n; index++, ox += incx) {
      set(x, ox, alpha * get(x, ox));
    }
    return true;
  }

  static boolean takes(int n, Object x, int ox, int incx, Object y, int oy, int incy) {
    return (n <= LONGEST_LOOP || suitsKernel(n, incx, incy))
        && holds(x, ox, 1, n, incx)
        && holds(y, oy, 1, n, incy);
  }

  private static boolean suitsKernel(int n, int incx, int incy) {
    return n > LONGEST_BEFORE_KERNEL
        && n <= LONGEST_VECTOR
        && incx == 1
        && incy == 1
        && SmallKernels.AVAILABLE;
  }

  boolean spr(boolean lower, int n, double alpha, Object x, int ox, int incx, Object a, int oa) {
    boolean taken =
        n <= LARGEST_PACKED
            && alpha != 0
            && incx == 1
            && x != a
            && holds(x, ox, n, 1, 0)
            && holds(a, oa, n * (n + 1) / 2, 1, 0)
            && SmallKernels.AVAILABLE;
    if (taken && n <= LARGEST_PACKED_LOOP) {
      for (int column = 0; column < n; column++) {
        double factor = alpha * get(x, ox + column);
        for (int row = lower ? column : 0, end = lower ? n : column + 1; row < end; row++, oa++) {
          set(a, oa, get(a, oa) + factor * get(x, ox + row));
        }
      }
    } else if (taken) {
      kernels.spr(lower, n, alpha, segment(x), ox, segment(a), oa);
    }
    return taken;
  }

  /** The sizes are those of the matrix once it is transposed. */
  boolean gemv(
      boolean transposed,
      int m,
      int k,
      double alpha,
      Object a,
      int oa,
      int lda,
      Object x,
      int ox,
      int incx,
      double beta,
      Object y,
      int oy,
      int incy) {
    return (long) m * k <= MOST_GEMV_PRODUCTS
        && incy == 1
        && holds(x, ox, 1, k, incx)
        && product(transposed, m, 1, k, alpha, a, oa, lda, x, ox, incx, 0, beta, y, oy, m);
  }

  boolean gemm(
      boolean aTransposed,
      boolean bTransposed,
      int m,
      int n,
      int k,
      double alpha,
      Object a,
      int oa,
      int lda,
      Object b,
      int ob,
      int ldb,
      double beta,
      Object c,
      int oc,
      int ldc) {
    // A transposed a takes a horizontal sum for each element.
    return (double) m * n * (aTransposed ? 3.0 * Math.max(k, 8) : k) <= MOST_GEMM_PRODUCTS
        && k > 0
        && holds(b, ob, bTransposed ? n : k, bTransposed ? k : n, ldb)
        && product(
            aTransposed,
            m,
            n,
            k,
            alpha,
            a,
            oa,
            lda,
            b,
            ob,
            bTransposed ? ldb : 1,
            bTransposed ? 1 : ldb,
            beta,
            c,
            oc,
            ldc);
  }

  private boolean product(
      boolean transposed,
      int m,
      int n,
      int k,
      double alpha,
      Object a,
      int oa,
      int lda,
      Object b,
      int ob,
      int bRow,
      int bColumn,
      double beta,
      Object c,
      int oc,
      int ldc) {
    boolean taken =
        alpha != 0
            && a != c
            && b != c
            && (bRow == 1 || !transposed)
            && holds(a, oa, transposed ? k : m, transposed ? m : k, lda)
            && holds(c, oc, m, n, ldc)
            && SmallKernels.AVAILABLE;
    if (taken) {
      kernels.product(
          transposed,
          m,
          n,
          k,
          alpha,
          segment(a),
          oa,
          lda,
          segment(b),
          ob,
          bRow,
          bColumn,
          beta,
          segment(c),
          oc,
          ldc);
    }
    return taken;
  }

  /** Whether an array has so many lines of a length, which lie a step apart in ascending order. */
  static boolean holds(Object array, int offset, int length, int lines, int step) {
    return (offset | step) >= 0 && offset + (lines - 1L) * step + length <= Elements.length(array);
  }
}
