package dev.jetblast.internal.cpu;

import static dev.jetblast.internal.cpu.DoubleKernels.LANES;
import static dev.jetblast.internal.cpu.DoubleKernels.SPECIES;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.DoubleVector;

/** The packed product in double. {@link FloatPanels} is the twin. */
final class DoublePanels implements Panels {
  private static final int STRIP_ROWS = 2 * LANES;

  private final double[] a = new double[MOST_ROWS * MOST_DEPTH];
  private final double[] b = new double[MOST_COLUMNS * MOST_DEPTH];
  private final double[] sums = new double[PITCH * MOST_COLUMNS];
  private final double[] tile = new double[STRIP_ROWS * STRIP_COLUMNS];

  @Override
  public int stripRows() {
    return STRIP_ROWS;
  }

  @Override
  public void set(boolean left, int index, double value) {
    (left ? a : b)[index] = value;
  }

  @Override
  public double sum(int index) {
    return sums[index];
  }

  /** Eight accumulators: with twelve, the JIT spills on machines with sixteen vector registers. */
  @Override
  public void multiply(int aStart, int bStart, int depth, int sumStart, boolean first) {
    double[] a = this.a;
    double[] b = this.b;
    DoubleVector top0 = DoubleVector.zero(SPECIES);
    DoubleVector top1 = top0;
    DoubleVector top2 = top0;
    DoubleVector top3 = top0;
    DoubleVector bottom0 = top0;
    DoubleVector bottom1 = top0;
    DoubleVector bottom2 = top0;
    DoubleVector bottom3 = top0;
    for (int step = 0; step < depth; step++) {
      DoubleVector top = DoubleVector.fromArray(SPECIES, a, aStart + step * STRIP_ROWS);
      DoubleVector bottom = DoubleVector.fromArray(SPECIES, a, aStart + step * STRIP_ROWS + LANES);
      DoubleVector factor = DoubleVector.broadcast(SPECIES, b[bStart + step * STRIP_COLUMNS]);
      top0 = top.fma(factor, top0);
      bottom0 = bottom.fma(factor, bottom0);
      factor = DoubleVector.broadcast(SPECIES, b[bStart + step * STRIP_COLUMNS + 1]);
      top1 = top.fma(factor, top1);
      bottom1 = bottom.fma(factor, bottom1);
      factor = DoubleVector.broadcast(SPECIES, b[bStart + step * STRIP_COLUMNS + 2]);
      top2 = top.fma(factor, top2);
      bottom2 = bottom.fma(factor, bottom2);
      factor = DoubleVector.broadcast(SPECIES, b[bStart + step * STRIP_COLUMNS + 3]);
      top3 = top.fma(factor, top3);
      bottom3 = bottom.fma(factor, bottom3);
    }
    // A call that is not inlined would box the accumulators, so they leave through an array.
    double[] tile = this.tile;
    top0.intoArray(tile, 0);
    bottom0.intoArray(tile, LANES);
    top1.intoArray(tile, 2 * LANES);
    bottom1.intoArray(tile, 3 * LANES);
    top2.intoArray(tile, 4 * LANES);
    bottom2.intoArray(tile, 5 * LANES);
    top3.intoArray(tile, 6 * LANES);
    bottom3.intoArray(tile, 7 * LANES);
    addTile(sumStart, first);
  }

  private void addTile(int sumStart, boolean first) {
    for (int part = 0; part < 2 * STRIP_COLUMNS; part++) {
      int index = sumStart + (part >> 1) * PITCH + (part & 1) * LANES;
      DoubleVector product = DoubleVector.fromArray(SPECIES, tile, part * LANES);
      if (first) {
        product.intoArray(sums, index);
      } else {
        product.add(DoubleVector.fromArray(SPECIES, sums, index)).intoArray(sums, index);
      }
    }
  }

  @Override
  public void packStrip(
      boolean left,
      int target,
      Operand source,
      long start,
      long sideStride,
      long depthStride,
      int side,
      int depth) {
    MemorySegment data = source.data();
    if (left && sideStride == 1 && side == STRIP_ROWS) {
      for (int step = 0; step < depth; step++) {
        DoubleKernels.load(data, start + step * depthStride)
            .intoArray(a, target + step * STRIP_ROWS);
        DoubleKernels.load(data, start + step * depthStride + LANES)
            .intoArray(a, target + step * STRIP_ROWS + LANES);
      }
    } else {
      for (int index = 0; index < side; index++) {
        packLine(
            left ? a : b,
            target + index,
            left ? STRIP_ROWS : STRIP_COLUMNS,
            data,
            start + index * sideStride,
            depthStride,
            depth);
      }
    }
  }

  private static void packLine(
      double[] block,
      int target,
      int width,
      MemorySegment data,
      long start,
      long stride,
      int depth) {
    for (int step = 0; step < depth; step++) {
      block[target + step * width] = DoubleKernels.get(data, start + step * stride);
    }
  }

  @Override
  public int finishRows(
      int sumStart, int rows, double alpha, double beta, Operand target, long start) {
    MemorySegment data = target.data();
    int end = SPECIES.loopBound(rows);
    for (int row = 0; row < end; row += LANES) {
      DoubleVector result = DoubleVector.fromArray(SPECIES, sums, sumStart + row).mul(alpha);
      if (beta == 0) {
        DoubleKernels.store(result, data, start + row);
      } else {
        DoubleKernels.store(
            DoubleKernels.load(data, start + row).mul(beta).add(result), data, start + row);
      }
    }
    return end;
  }
}
