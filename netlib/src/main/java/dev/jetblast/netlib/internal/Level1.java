package dev.jetblast.netlib.internal;

import static dev.jetblast.netlib.internal.Operand.vector;

import dev.jetblast.Blas;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import dev.jetblast.F32;
import dev.jetblast.Givens;
import dev.jetblast.internal.standin.Conventions;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.netlib.util.doubleW;
import org.netlib.util.floatW;

/** The routines on vectors, in the form that {@link Adapter} calls. None has a bad argument. */
final class Level1 {
  private static final int ROTATION_ENTRIES = 5;

  private Level1() {}

  public static void axpy(
      int n, double alpha, Object x, int ox, int incx, Object y, int oy, int incy) {
    if (n > 0 && alpha != 0 && !SmallVectors.axpy(n, alpha, x, ox, incx, y, oy, incy)) {
      ArrayCalls.run(
          vector(x, ox, incx, n),
          vector(y, oy, incy, n),
          (blas, in, out) -> blas.axpy(alpha, in.asVector(blas), out.asVector(blas)));
    }
  }

  public static void copy(int n, Object x, int ox, int incx, Object y, int oy, int incy) {
    if (n > 0 && !SmallVectors.copy(n, x, ox, incx, y, oy, incy)) {
      ArrayCalls.run(
          vector(x, ox, incx, n),
          vector(y, oy, incy, n),
          (blas, in, out) -> blas.copy(in.asVector(blas), out.asVector(blas)));
    }
  }

  public static void scal(int n, double alpha, Object x, int ox, int incx) {
    if (n <= 0 || incx <= 0 || alpha == 1 || SmallVectors.scal(n, alpha, x, ox, incx)) {
      return;
    }
    Blas blas = ArrayCalls.host();
    DeviceVector<ElementType> vector = vector(x, ox, incx, n).asVector(blas);
    if (alpha == 0) {
      Conventions.scaleByZero(blas, vector);
    } else {
      blas.scal(alpha, vector);
    }
  }

  public static void swap(int n, Object x, int ox, int incx, Object y, int oy, int incy) {
    if (n > 0) {
      ArrayCalls.runOnPair(
          vector(x, ox, incx, n),
          vector(y, oy, incy, n),
          (blas, one, other) -> blas.swap(one.asVector(blas), other.asVector(blas)));
    }
  }

  public static void rot(
      int n, Object x, int ox, int incx, Object y, int oy, int incy, double c, double s) {
    if (n > 0) {
      ArrayCalls.runOnPair(
          vector(x, ox, incx, n),
          vector(y, oy, incy, n),
          (blas, one, other) -> blas.rot(one.asVector(blas), other.asVector(blas), c, s));
    }
  }

  public static void rotm(
      int n, Object x, int ox, int incx, Object y, int oy, int incy, Object param, int op) {
    if (n <= 0) {
      return;
    }
    Operand given = vector(param, op, 1, ROTATION_ENTRIES).inBounds();
    double[] entries = new double[ROTATION_ENTRIES];
    Arrays.setAll(entries, index -> Elements.get(param, given.offset() + index));
    Givens.ModifiedRotation h = Conventions.rotation(entries);
    ArrayCalls.runOnPair(
        vector(x, ox, incx, n),
        vector(y, oy, incy, n),
        (blas, one, other) -> blas.rotm(one.asVector(blas), other.asVector(blas), h));
  }

  public static double dot(int n, Object x, int ox, int incx, Object y, int oy, int incy) {
    if (n <= 0) {
      return 0;
    }
    if (SmallVectors.takes(n, x, ox, incx, y, oy, incy)) {
      return SmallVectors.dot(n, x, ox, incx, y, oy, incy);
    }
    Blas blas = ArrayCalls.host();
    return blas.dot(vector(x, ox, incx, n).asVector(blas), vector(y, oy, incy, n).asVector(blas));
  }

  /** Unlike the reference, netlib leaves out the start if there are no elements. */
  public static double sdsdot(
      int n, double start, Object x, int ox, int incx, Object y, int oy, int incy) {
    return n <= 0
        ? 0
        : ArrayCalls.host()
            .sdsdot((float) start, floats(vector(x, ox, incx, n)), floats(vector(y, oy, incy, n)));
  }

  private static DeviceVector<F32> floats(Operand x) {
    return ArrayCalls.host()
        .wrap((float[]) x.inBounds().array())
        .asVector(x.offset(), x.lines(), x.step());
  }

  public static double nrm2(int n, Object x, int ox, int incx) {
    Blas blas = ArrayCalls.host();
    return n <= 0 || incx <= 0 ? 0 : blas.nrm2(vector(x, ox, incx, n).asVector(blas));
  }

  public static double asum(int n, Object x, int ox, int incx) {
    Blas blas = ArrayCalls.host();
    return n <= 0 || incx <= 0 ? 0 : blas.asum(vector(x, ox, incx, n).asVector(blas));
  }

  /** netlib counts from 0, and gives -1 if there is no element. */
  public static int iamax(int n, Object x, int ox, int incx) {
    if (n <= 0 || incx <= 0) {
      return -1;
    }
    Blas blas = ArrayCalls.host();
    return n == 1 ? 0 : (int) blas.iamax(vector(x, ox, incx, n).asVector(blas));
  }

  public static void drotg(doubleW a, doubleW b, doubleW c, doubleW s) {
    Givens.Rotation rotation = Givens.rotg(a.val, b.val);
    a.val = rotation.r();
    b.val = rotation.z();
    c.val = rotation.c();
    s.val = rotation.s();
  }

  public static void srotg(floatW a, floatW b, floatW c, floatW s) {
    Givens.Rotation rotation = Givens.rotg(a.val, b.val);
    a.val = (float) rotation.r();
    b.val = (float) rotation.z();
    c.val = (float) rotation.c();
    s.val = (float) rotation.s();
  }

  public static void drotmg(doubleW d1, doubleW d2, doubleW x1, double y1, Object param, int op) {
    Givens.WeightedRotation result = rotmg(d1.val, d2.val, x1.val, y1, param, op);
    d1.val = result.d1();
    d2.val = result.d2();
    x1.val = result.x1();
  }

  public static void srotmg(floatW d1, floatW d2, floatW x1, double y1, Object param, int op) {
    Givens.WeightedRotation result = rotmg(d1.val, d2.val, x1.val, y1, param, op);
    d1.val = (float) result.d1();
    d2.val = (float) result.d2();
    x1.val = (float) result.x1();
  }

  private static Givens.WeightedRotation rotmg(
      double d1, double d2, double x1, double y1, Object param, int op) {
    Operand entries = vector(param, op, 1, ROTATION_ENTRIES).inBounds();
    Givens.WeightedRotation result = Givens.rotmg(d1, d2, x1, y1);
    Conventions.store(
        result.rotation(), (index, value) -> Elements.set(param, entries.offset() + index, value));
    return result;
  }

  /** Whether the second begins with the first, in either case. */
  public static boolean lsame(@Nullable String prefix, String text) {
    return prefix != null && text.regionMatches(true, 0, prefix, 0, prefix.length());
  }
}
