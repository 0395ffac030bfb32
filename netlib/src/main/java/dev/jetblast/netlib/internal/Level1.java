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

  private final ArrayCalls calls;
  private final SmallCalls small;

  Level1(ArrayCalls calls, SmallCalls small) {
    this.calls = calls;
    this.small = small;
  }

  public void axpy(int n, double alpha, Object x, int ox, int incx, Object y, int oy, int incy) {
    if (n > 0 && alpha != 0 && !small.axpy(n, alpha, x, ox, incx, y, oy, incy)) {
      calls.run(
          vector(x, ox, incx, n),
          vector(y, oy, incy, n),
          (blas, in, out) -> blas.axpy(alpha, in.asVector(blas), out.asVector(blas)));
    }
  }

  public void copy(int n, Object x, int ox, int incx, Object y, int oy, int incy) {
    if (n > 0 && !SmallCalls.copy(n, x, ox, incx, y, oy, incy)) {
      calls.run(
          vector(x, ox, incx, n),
          vector(y, oy, incy, n),
          (blas, in, out) -> blas.copy(in.asVector(blas), out.asVector(blas)));
    }
  }

  public void scal(int n, double alpha, Object x, int ox, int incx) {
    if (n <= 0 || incx <= 0 || alpha == 1 || SmallCalls.scal(n, alpha, x, ox, incx)) {
      return;
    }
    Blas blas = calls.host();
    DeviceVector<ElementType> vector = vector(x, ox, incx, n).asVector(blas);
    if (alpha == 0) {
      Conventions.scaleByZero(blas, vector);
    } else {
      blas.scal(alpha, vector);
    }
  }

  public void swap(int n, Object x, int ox, int incx, Object y, int oy, int incy) {
    if (n > 0) {
      calls.runOnPair(
          vector(x, ox, incx, n),
          vector(y, oy, incy, n),
          (blas, one, other) -> blas.swap(one.asVector(blas), other.asVector(blas)));
    }
  }

  public void rot(
      int n, Object x, int ox, int incx, Object y, int oy, int incy, double c, double s) {
    if (n > 0) {
      calls.runOnPair(
          vector(x, ox, incx, n),
          vector(y, oy, incy, n),
          (blas, one, other) -> blas.rot(one.asVector(blas), other.asVector(blas), c, s));
    }
  }

  public void rotm(
      int n, Object x, int ox, int incx, Object y, int oy, int incy, Object param, int op) {
    if (n <= 0) {
      return;
    }
    Operand given = vector(param, op, 1, ROTATION_ENTRIES);
    double[] entries = new double[ROTATION_ENTRIES];
    Arrays.setAll(entries, index -> Elements.get(param, given.offset() + index));
    Givens.ModifiedRotation h = Conventions.rotation(entries);
    calls.runOnPair(
        vector(x, ox, incx, n),
        vector(y, oy, incy, n),
        (blas, one, other) -> blas.rotm(one.asVector(blas), other.asVector(blas), h));
  }

  public double dot(int n, Object x, int ox, int incx, Object y, int oy, int incy) {
    if (n <= 0) {
      return 0;
    }
    if (SmallCalls.takes(n, x, ox, incx, y, oy, incy)) {
      return small.dot(n, x, ox, incx, y, oy, incy);
    }
    Blas blas = calls.host();
    return blas.dot(vector(x, ox, incx, n).asVector(blas), vector(y, oy, incy, n).asVector(blas));
  }

  /** Unlike the reference, netlib leaves out the start if there are no elements. */
  public double sdsdot(
      int n, double start, Object x, int ox, int incx, Object y, int oy, int incy) {
    return n <= 0
        ? 0
        : calls
            .host()
            .sdsdot((float) start, floats(vector(x, ox, incx, n)), floats(vector(y, oy, incy, n)));
  }

  private DeviceVector<F32> floats(Operand x) {
    return calls.host().wrap((float[]) x.array()).asVector(x.offset(), x.lines(), x.step());
  }

  public double nrm2(int n, Object x, int ox, int incx) {
    Blas blas = calls.host();
    return n <= 0 || incx <= 0 ? 0 : blas.nrm2(vector(x, ox, incx, n).asVector(blas));
  }

  public double asum(int n, Object x, int ox, int incx) {
    Blas blas = calls.host();
    return n <= 0 || incx <= 0 ? 0 : blas.asum(vector(x, ox, incx, n).asVector(blas));
  }

  /** netlib counts from 0, and gives -1 if there is no element. */
  public int iamax(int n, Object x, int ox, int incx) {
    if (n <= 0 || incx <= 0) {
      return -1;
    }
    Blas blas = calls.host();
    return n == 1 ? 0 : (int) blas.iamax(vector(x, ox, incx, n).asVector(blas));
  }

  public void drotg(doubleW a, doubleW b, doubleW c, doubleW s) {
    Givens.Rotation rotation = Givens.rotg(a.val, b.val);
    a.val = rotation.r();
    b.val = rotation.z();
    c.val = rotation.c();
    s.val = rotation.s();
  }

  public void srotg(floatW a, floatW b, floatW c, floatW s) {
    Givens.Rotation rotation = Givens.rotg(a.val, b.val);
    a.val = (float) rotation.r();
    b.val = (float) rotation.z();
    c.val = (float) rotation.c();
    s.val = (float) rotation.s();
  }

  public void drotmg(doubleW d1, doubleW d2, doubleW x1, double y1, Object param, int op) {
    Givens.WeightedRotation result = rotmg(d1.val, d2.val, x1.val, y1, param, op);
    d1.val = result.d1();
    d2.val = result.d2();
    x1.val = result.x1();
  }

  public void srotmg(floatW d1, floatW d2, floatW x1, double y1, Object param, int op) {
    Givens.WeightedRotation result = rotmg(d1.val, d2.val, x1.val, y1, param, op);
    d1.val = (float) result.d1();
    d2.val = (float) result.d2();
    x1.val = (float) result.x1();
  }

  private static Givens.WeightedRotation rotmg(
      double d1, double d2, double x1, double y1, Object param, int op) {
    Operand entries = vector(param, op, 1, ROTATION_ENTRIES);
    Givens.WeightedRotation result = Givens.rotmg(d1, d2, x1, y1);
    Conventions.store(
        result.rotation(), (index, value) -> Elements.set(param, entries.offset() + index, value));
    return result;
  }

  /** Whether the second begins with the first, in either case. */
  public boolean lsame(@Nullable String prefix, String text) {
    return prefix != null && text.regionMatches(true, 0, prefix, 0, prefix.length());
  }
}
