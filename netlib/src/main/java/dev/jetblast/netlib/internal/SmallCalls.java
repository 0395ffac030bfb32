package dev.jetblast.netlib.internal;

import static dev.jetblast.netlib.internal.Elements.get;
import static dev.jetblast.netlib.internal.Elements.set;

/**
 * Plain loops for calls that end sooner than a kernel is reached. Each says whether it took the
 * call. None takes an output that is in the same array as an input, or an alpha of zero.
 */
final class SmallCalls {
  static final int LONGEST_DOT = 128;

  private static final int LONGEST_VECTOR = 96;

  /** Above this many elements, other threads speed up a copy. */
  private static final int LONGEST_COPY = 1 << 15;

  private static final int MOST_PRODUCTS = 200;

  private SmallCalls() {}

  static boolean axpy(double alpha, Operand x, Operand y) {
    if (x.lines() > LONGEST_VECTOR || x.array() == y.array()) {
      return false;
    }
    addScaled(x.lines(), alpha, x.array(), x.first(), x.step(), y.array(), y.first(), y.step());
    return true;
  }

  static boolean copy(Operand x, Operand y) {
    int length = x.lines();
    if (x.step() == 1 && y.step() == 1 && length <= LONGEST_COPY) {
      System.arraycopy(x.array(), x.offset(), y.array(), y.offset(), length);
      return true;
    }
    if (length > LONGEST_VECTOR || x.array() == y.array()) {
      return false;
    }
    for (int index = 0; index < length; index++) {
      set(y.array(), y.first() + index * y.step(), get(x.array(), x.first() + index * x.step()));
    }
    return true;
  }

  static boolean scal(double alpha, Operand x) {
    if (x.lines() > LONGEST_VECTOR) {
      return false;
    }
    for (int index = 0, at = x.offset(); index < x.lines(); index++, at += x.step()) {
      set(x.array(), at, alpha * get(x.array(), at));
    }
    return true;
  }

  static double dot(Operand x, Operand y) {
    return dot(x.lines(), x.array(), x.first(), x.step(), y.array(), y.first(), y.step());
  }

  static boolean gemv(
      double alpha, Operand a, boolean transposed, Operand x, double beta, Operand y) {
    if ((long) x.lines() * y.lines() > MOST_PRODUCTS || !isPlain(alpha, a, x, y)) {
      return false;
    }
    multiply(
        y.lines(),
        x.lines(),
        alpha,
        a,
        transposed,
        x.array(),
        x.first(),
        x.step(),
        beta,
        y.array(),
        y.first(),
        y.step());
    return true;
  }

  static boolean gemm(
      double alpha,
      Operand a,
      boolean aTransposed,
      Operand b,
      boolean bTransposed,
      double beta,
      Operand c) {
    int rows = (int) c.shape().length();
    int depth = aTransposed ? (int) a.shape().length() : a.lines();
    if (depth == 0
        || (double) rows * c.lines() * depth > MOST_PRODUCTS
        || !isPlain(alpha, a, b, c)) {
      return false;
    }
    for (int column = 0; column < c.lines(); column++) {
      int first = b.offset() + column * (bTransposed ? 1 : b.step());
      multiply(
          rows,
          depth,
          alpha,
          a,
          aTransposed,
          b.array(),
          first,
          bTransposed ? b.step() : 1,
          beta,
          c.array(),
          c.offset() + column * c.step(),
          1);
    }
    return true;
  }

  /** {@code syr}, or {@code spr} if the matrix is packed. */
  static boolean syr(boolean lower, double alpha, Operand x, Operand a) {
    int size = x.lines();
    if (size * (size + 1L) / 2 > MOST_PRODUCTS || !isPlain(alpha, x, x, a)) {
      return false;
    }
    int packed = a.offset();
    for (int column = 0; column < size; column++) {
      int row = lower ? column : 0;
      int length = lower ? size - column : column + 1;
      double factor = alpha * get(x.array(), x.first() + column * x.step());
      int start = a.step() == 0 ? packed : a.offset() + column * a.step() + row;
      addScaled(
          length, factor, x.array(), x.first() + row * x.step(), x.step(), a.array(), start, 1);
      packed += length;
    }
    return true;
  }

  private static boolean isPlain(double alpha, Operand first, Operand second, Operand output) {
    return alpha != 0 && first.array() != output.array() && second.array() != output.array();
  }

  private static void multiply(
      int rows,
      int depth,
      double alpha,
      Operand a,
      boolean transposed,
      Object x,
      int ox,
      int incx,
      double beta,
      Object y,
      int oy,
      int incy) {
    int down = transposed ? a.step() : 1;
    int across = transposed ? 1 : a.step();
    for (int row = 0, at = oy; row < rows; row++, at += incy) {
      double sum = alpha * dot(depth, a.array(), a.offset() + row * down, across, x, ox, incx);
      set(y, at, beta == 0 ? sum : sum + beta * get(y, at));
    }
  }

  static void addScaled(
      int length, double alpha, Object x, int ox, int incx, Object y, int oy, int incy) {
    for (int index = 0; index < length; index++, ox += incx, oy += incy) {
      set(y, oy, get(y, oy) + alpha * get(x, ox));
    }
  }

  /** Two sums, so that each addition need not wait for the one before. */
  static double dot(int length, Object x, int ox, int incx, Object y, int oy, int incy) {
    double even = 0;
    double odd = 0;
    for (; length >= 2; length -= 2, ox += 2 * incx, oy += 2 * incy) {
      even += get(x, ox) * get(y, oy);
      odd += get(x, ox + incx) * get(y, oy + incy);
    }
    return length == 0 ? even + odd : even + odd + get(x, ox) * get(y, oy);
  }
}
