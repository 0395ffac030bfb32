package dev.jetblast.netlib.internal;

import static dev.jetblast.netlib.internal.Arguments.letter;
import static dev.jetblast.netlib.internal.Elements.get;
import static dev.jetblast.netlib.internal.Elements.holds;
import static dev.jetblast.netlib.internal.Elements.kernels;
import static dev.jetblast.netlib.internal.Elements.set;

import dev.jetblast.internal.standin.SmallKernels;

/**
 * Takes the calls of levels 2 and 3 that end sooner than views of their arrays are made. A method
 * says whether it took its call. It leaves any that has a bad argument or may overlap.
 */
final class SmallMatrices {
  /** Up to this size a plain loop beats the call of a kernel. */
  private static final int LARGEST_PACKED_LOOP = 8;

  // Larger calls of level 2 take long enough to share among threads. Two threads save so little of
  // a packed update that it has to be longer.
  private static final int LARGEST_PACKED =
      Runtime.getRuntime().availableProcessors() > 2 ? 256 : 512;
  private static final int MOST_GEMV_PRODUCTS = 448 * 448;

  /** A kernel should end within a millisecond. Its bits are those of a call that threads share. */
  private static final int LARGEST_PACKED_ALONE = 1024;

  // Other products repay their way to kernels for their exact shape, and the objects on that way.
  private static final int MOST_GEMM_PRODUCTS = 20 * 20 * 20;
  private static final int LARGEST_GEMM_SIDE = 48;

  private static final int MOST_TRANSPOSED = LARGEST_GEMM_SIDE * LARGEST_GEMM_SIDE;

  private static final ThreadLocal<float[]> FLOATS =
      ThreadLocal.withInitial(() -> new float[MOST_TRANSPOSED]);
  private static final ThreadLocal<double[]> DOUBLES =
      ThreadLocal.withInitial(() -> new double[MOST_TRANSPOSED]);

  private SmallMatrices() {}

  public static boolean spr(
      String uplo, int n, double alpha, Object x, int ox, int incx, Object a, int oa) {
    boolean lower = letter(uplo) == 'L';
    boolean taken =
        (lower || letter(uplo) == 'U')
            && n > 0
            && (n <= LARGEST_PACKED || (n <= LARGEST_PACKED_ALONE && Callers.areSeveral()))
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
      kernels(a).spr(lower, n, alpha, x, ox, a, oa);
    }
    return taken;
  }

  public static boolean gemv(
      String trans,
      int m,
      int n,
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
    boolean transposed = letter(trans) == 'T';
    int outputs = transposed ? n : m;
    int terms = transposed ? m : n;
    boolean taken =
        (transposed ? incx == 1 : letter(trans) == 'N' && incx > 0)
            && incy == 1
            && (long) m * n <= MOST_GEMV_PRODUCTS
            && isMatrix(a, oa, lda, m, n)
            && holds(x, ox, 1, terms, incx)
            && holds(y, oy, outputs, 1, 0)
            && suitsKernel(alpha, a, x, y);
    if (taken) {
      kernels(y)
          .product(
              transposed, outputs, 1, terms, alpha, a, oa, lda, x, ox, incx, 0, beta, y, oy, 0);
    }
    return taken;
  }

  public static boolean gemm(
      String transa,
      String transb,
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
    boolean aTransposed = letter(transa) == 'T';
    boolean bTransposed = letter(transb) == 'T';
    boolean taken =
        ((double) m * n * k <= MOST_GEMM_PRODUCTS
                || Math.max(Math.max(m, n), k) <= LARGEST_GEMM_SIDE)
            && (aTransposed ? (long) m * k <= MOST_TRANSPOSED : letter(transa) == 'N')
            && (bTransposed || letter(transb) == 'N')
            && isMatrix(a, oa, lda, aTransposed ? k : m, aTransposed ? m : k)
            && isMatrix(b, ob, ldb, bTransposed ? n : k, bTransposed ? k : n)
            && isMatrix(c, oc, ldc, m, n)
            && suitsKernel(alpha, a, b, c);
    if (taken) {
      // Dot products would need a horizontal sum for each element of c.
      Object plain = aTransposed ? transpose(a, oa, lda, m, k) : a;
      kernels(c)
          .product(
              false,
              m,
              n,
              k,
              alpha,
              plain,
              aTransposed ? 0 : oa,
              aTransposed ? m : lda,
              b,
              ob,
              bTransposed ? ldb : 1,
              bTransposed ? 1 : ldb,
              beta,
              c,
              oc,
              ldc);
    }
    return taken;
  }

  /** This thread's array with the transpose, which has so many rows and columns. */
  private static Object transpose(Object a, int oa, int lda, int rows, int columns) {
    Object copy = a instanceof double[] ? DOUBLES.get() : FLOATS.get();
    // Starting a loop costs more than its few turns, so each takes two columns. An odd one is
    // copied twice.
    for (int column = 0; column < columns; column += 2) {
      int next = Math.min(column + 1, columns - 1);
      for (int row = 0, line = oa; row < rows; row++, line += lda) {
        set(copy, column * rows + row, get(a, line + column));
        set(copy, next * rows + row, get(a, line + next));
      }
    }
    return copy;
  }

  private static boolean isMatrix(Object array, int offset, int step, int rows, int columns) {
    return rows > 0 && columns > 0 && step >= rows && holds(array, offset, rows, columns, step);
  }

  private static boolean suitsKernel(double alpha, Object first, Object second, Object output) {
    return alpha != 0 && first != output && second != output && SmallKernels.AVAILABLE;
  }
}
