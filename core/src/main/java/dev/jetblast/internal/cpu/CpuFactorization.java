package dev.jetblast.internal.cpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.internal.operation.Factorization;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;

/**
 * LU and Cholesky on the host. A thread takes one item at a time and factors it in double, in an
 * array for each column, whose loops the JIT vectorises.
 */
final class CpuFactorization {
  private final Operand a;
  private final boolean cholesky;
  private final boolean complex;
  private final int side;
  private final double[][] reals;
  private final double[][] imaginaries;
  private final long[] pivots;
  private final Value divisor = new Value();
  private final Value value = new Value();

  private CpuFactorization(Operand a, boolean cholesky) {
    this.a = a;
    this.cholesky = cholesky;
    complex = a.precision().isComplex();
    side = (int) a.view().rows();
    reals = new double[side][side];
    imaginaries = new double[side][complex ? side : 0];
    pivots = new long[side];
  }

  static void run(Factorization operation) {
    Operand a = new Operand(operation.a());
    Memory pivotMemory = operation.pivots();
    MemorySegment pivots = pivotMemory == null ? null : ((HostMemory) pivotMemory).shared();
    MemorySegment status = ((HostMemory) operation.status()).shared();
    int side = operation.side();
    Workers.split(
        a.view().count(),
        (8 + side / 8.0) * side * side,
        (from, to) -> {
          CpuFactorization matrix = new CpuFactorization(a, operation.isCholesky());
          for (long item = from; item < to; item++) {
            status.setAtIndex(JAVA_LONG, item, matrix.factor(item));
            if (pivots != null) {
              MemorySegment.copy(
                  matrix.pivots, 0, pivots, JAVA_LONG, item * side * Long.BYTES, side);
            }
          }
        });
  }

  /** Returns the item's status. */
  private long factor(long item) {
    View view = a.view();
    long start = a.start(item);
    for (int column = 0; column < side; column++) {
      for (int row = cholesky ? column : 0; row < side; row++) {
        set(
            row,
            column,
            a.load(start + row * view.rowStride() + column * view.columnStride(), value));
      }
    }
    long status = 0;
    for (int step = 0; step < side; step++) {
      boolean sound = cholesky ? takeRoot(step) : takePivot(step);
      status = status == 0 && !sound ? step + 1 : status;
      eliminate(step);
    }
    for (int column = 0; column < side; column++) {
      for (int row = cholesky ? column : 0; row < side; row++) {
        a.store(
            start + row * view.rowStride() + column * view.columnStride(), get(row, column, value));
      }
    }
    return status;
  }

  /** Sets the divisor of a Cholesky step, and says whether there is one. */
  private boolean takeRoot(int step) {
    boolean positive = reals[step][step] > 0;
    set(step, step, divisor.set(positive ? Math.sqrt(reals[step][step]) : Double.NaN, 0));
    return positive;
  }

  /** Swaps the pivot of an LU step into place as its divisor, and says whether it is not zero. */
  private boolean takePivot(int step) {
    int best = step;
    double largest = -1;
    for (int row = step; row < side; row++) {
      get(row, step, value);
      double size = Math.abs(value.real) + Math.abs(value.imaginary);
      if (size > largest || (Double.isNaN(size) && largest < Double.POSITIVE_INFINITY)) {
        largest = Double.isNaN(size) ? Double.POSITIVE_INFINITY : size;
        best = row;
      }
    }
    pivots[step] = best;
    for (int column = 0; best != step && column < side; column++) {
      get(best, column, divisor);
      set(best, column, get(step, column, value));
      set(step, column, divisor);
    }
    if (get(step, step, divisor).isZero()) {
      divisor.set(1, 0);
      return false;
    }
    // The status speaks of the factor as it is stored, where a tiny pivot may have become zero.
    return a.precision().isDouble() || (float) divisor.real != 0 || (float) divisor.imaginary != 0;
  }

  private void eliminate(int step) {
    for (int row = step + 1; row < side; row++) {
      set(row, step, get(row, step, value).divide(divisor));
    }
    for (int column = step + 1; column < side; column++) {
      int first = cholesky ? column : step + 1;
      if (cholesky) {
        get(/* row= */ column, step, value).set(value.real, -value.imaginary);
      } else {
        get(step, column, value);
      }
      subtractMultiple(reals[column], value.real, reals[step], first);
      if (complex) {
        subtractMultiple(reals[column], -value.imaginary, imaginaries[step], first);
        subtractMultiple(imaginaries[column], value.real, imaginaries[step], first);
        subtractMultiple(imaginaries[column], value.imaginary, reals[step], first);
      }
    }
  }

  private static void subtractMultiple(double[] target, double factor, double[] source, int first) {
    for (int row = first; row < target.length; row++) {
      target[row] -= factor * source[row];
    }
  }

  private Value get(int row, int column, Value into) {
    return into.set(reals[column][row], complex ? imaginaries[column][row] : 0);
  }

  private void set(int row, int column, Value element) {
    reals[column][row] = element.real;
    if (complex) {
      imaginaries[column][row] = element.imaginary;
    }
  }
}
