package dev.jetblast.netlib.internal;

import static dev.jetblast.netlib.internal.Elements.get;
import static dev.jetblast.netlib.internal.Elements.holds;
import static dev.jetblast.netlib.internal.Elements.kernels;
import static dev.jetblast.netlib.internal.Elements.set;

import dev.jetblast.internal.standin.SmallKernels;

/**
 * Takes the calls of level 1 that end sooner than views of their arrays are made, which is about
 * 100 ns: in plain loops, or else in {@link SmallKernels}. A method says whether it took its call.
 * It leaves those whose arrays are too short or may overlap.
 */
final class SmallVectors {
  /** Up to this length a plain loop beats the call of a kernel. */
  private static final int LONGEST_BEFORE_KERNEL = 16;

  private static final int LONGEST_LOOP = 128;

  /** Longer vectors gain from aligned access and from other threads. */
  private static final int LONGEST_VECTOR = 2048;

  private SmallVectors() {}

  static boolean axpy(int n, double alpha, Object x, int ox, int incx, Object y, int oy, int incy) {
    if (x == y || !takes(n, x, ox, incx, y, oy, incy)) {
      return false;
    }
    if (suitsKernel(n, incx, incy)) {
      kernels(x).axpy(n, alpha, x, ox, y, oy);
      return true;
    }
    for (int index = 0; index < n; index++, ox += incx, oy += incy) {
      set(y, oy, get(y, oy) + alpha * get(x, ox));
    }
    return true;
  }

  /** The vectors must be such as it {@link #takes}. */
  static double dot(int n, Object x, int ox, int incx, Object y, int oy, int incy) {
    if (suitsKernel(n, incx, incy)) {
      return kernels(x).dot(n, x, ox, y, oy);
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
}
