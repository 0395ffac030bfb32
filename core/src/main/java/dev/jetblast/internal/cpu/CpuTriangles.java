package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.Structure.Kind;
import dev.jetblast.internal.operation.TriangleBlock;
import dev.jetblast.internal.operation.View;
import java.util.Arrays;

/** Substitution and multiplication with small triangles on the host. */
final class CpuTriangles {
  /** The columns of b that are worked on side by side, in loops that the JIT vectorises. */
  private static final int STRIP = 64;

  private final TriangleBlock block;
  private final Operand a;
  private final Operand b;
  private final int size;
  private final boolean complex;
  private final double[][] reals;
  private final double[][] imaginaries;

  /** One item's triangle as a lower one: an upper one is taken from its far corner. */
  private final Value[][] lower;

  /** An instance serves one thread. */
  private CpuTriangles(TriangleBlock block, Operand a, Operand b) {
    this.block = block;
    this.a = a;
    this.b = b;
    size = (int) block.a().rows();
    complex = b.precision().isComplex();
    int width = (int) Math.min(STRIP, block.b().columns());
    reals = new double[size][width];
    imaginaries = new double[size][width];
    lower = new Value[size][size];
    for (Value[] row : lower) {
      Arrays.setAll(row, _ -> new Value());
    }
  }

  static void run(TriangleBlock block) {
    Operand a = new Operand(block.a());
    Operand b = new Operand(block.b());
    long size = block.a().rows();
    long strips = Math.ceilDiv(block.b().columns(), STRIP);
    Workers.split(
        strips * block.b().count(),
        Math.min(STRIP, block.b().columns() + size) * (8.0 + size / 4.0) * size,
        (from, to) -> {
          CpuTriangles triangle = new CpuTriangles(block, a, b);
          for (long strip = from; strip < to; strip++) {
            if (strip == from || strip % strips == 0) {
              triangle.load(strip / strips);
            }
            triangle.applyToStrip(strip / strips, strip % strips * STRIP);
          }
        });
  }

  private int actual(int index) {
    return block.a().structure().isLower() ? index : size - 1 - index;
  }

  private void load(long item) {
    for (int row = 0; row < size; row++) {
      for (int column = 0; column <= row; column++) {
        a.element(item, actual(row), actual(column), lower[row][column]);
      }
    }
  }

  private void applyToStrip(long item, long first) {
    Value alpha = new Factor(block.alpha()).of(0, new Value());
    Value value = new Value();
    View view = b.view();
    long itemStart = view.batch().start(item);
    int width = (int) Math.min(STRIP, view.columns() - first);
    for (int row = 0; row < size; row++) {
      long start = itemStart + view.position(actual(row), first);
      for (int column = 0; column < width; column++) {
        b.load(start + column * view.columnStride(), value).scale(alpha);
        reals[row][column] = value.real;
        imaginaries[row][column] = value.imaginary;
      }
    }
    // A solve needs the earlier rows finished, a product needs them untouched.
    for (int step = 0; step < size; step++) {
      int row = block.solve() ? step : size - 1 - step;
      finishRow(row, width);
      long start = itemStart + view.position(actual(row), first);
      for (int column = 0; column < width; column++) {
        b.store(
            start + column * view.columnStride(),
            value.set(reals[row][column], imaginaries[row][column]));
      }
    }
  }

  private void finishRow(int row, int width) {
    double sign = block.solve() ? -1 : 1;
    if (!block.solve()) {
      applyDiagonal(reals[row], imaginaries[row], lower[row][row], width);
    }
    for (int earlier = 0; earlier < row; earlier++) {
      Value element = lower[row][earlier];
      addMultiple(reals[row], sign * element.real, reals[earlier], width);
      if (complex) {
        addMultiple(reals[row], -sign * element.imaginary, imaginaries[earlier], width);
        addMultiple(imaginaries[row], sign * element.real, imaginaries[earlier], width);
        addMultiple(imaginaries[row], sign * element.imaginary, reals[earlier], width);
      }
    }
    if (block.solve()) {
      applyDiagonal(reals[row], imaginaries[row], lower[row][row], width);
    }
  }

  private void applyDiagonal(double[] reals, double[] imaginaries, Value diagonal, int width) {
    if (block.a().structure().kind() == Kind.UNIT_DIAGONAL) {
      return;
    }
    Value value = new Value();
    for (int column = 0; column < width; column++) {
      value.set(reals[column], imaginaries[column]);
      if (block.solve()) {
        value.divide(diagonal);
      } else {
        value.multiply(diagonal);
      }
      reals[column] = value.real;
      imaginaries[column] = value.imaginary;
    }
  }

  private static void addMultiple(double[] target, double factor, double[] source, int width) {
    for (int index = 0; index < width; index++) {
      target[index] += factor * source[index];
    }
  }
}
