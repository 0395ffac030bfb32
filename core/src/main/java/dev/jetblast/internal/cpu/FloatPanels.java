package dev.jetblast.internal.cpu;

import static dev.jetblast.internal.cpu.FloatKernels.LANES;
import static dev.jetblast.internal.cpu.FloatKernels.SPECIES;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.FloatVector;

/** The packed product in float. {@link DoublePanels} is the twin. */
final class FloatPanels implements Panels {
  private static final int STRIP_ROWS = 2 * LANES;

  private final float[] a = new float[MOST_ROWS * MOST_DEPTH];
  private final float[] b = new float[MOST_COLUMNS * MOST_DEPTH];
  private final float[] sums = new float[PITCH * MOST_COLUMNS];
  private final float[] tile = new float[STRIP_ROWS * STRIP_COLUMNS];

  @Override
  public int stripRows() {
    return STRIP_ROWS;
  }

  @Override
  public void set(boolean left, int index, double value) {
    (left ? a : b)[index] = (float) value;
  }

  @Override
  public double sum(int index) {
    return sums[index];
  }

  /** Eight accumulators: with twelve, the JIT spills on machines with sixteen vector registers. */
  @Override
  public void multiply(int aStart, int bStart, int depth, int sumStart, boolean first) {
    float[] a = this.a;
    float[] b = this.b;
    FloatVector top0 = FloatVector.zero(SPECIES);
    FloatVector top1 = top0;
    FloatVector top2 = top0;
    FloatVector top3 = top0;
    FloatVector bottom0 = top0;
    FloatVector bottom1 = top0;
    FloatVector bottom2 = top0;
    FloatVector bottom3 = top0;
    for (int step = 0; step < depth; step++) {
      FloatVector top = FloatVector.fromArray(SPECIES, a, aStart + step * STRIP_ROWS);
      FloatVector bottom = FloatVector.fromArray(SPECIES, a, aStart + step * STRIP_ROWS + LANES);
      FloatVector factor = FloatVector.broadcast(SPECIES, b[bStart + step * STRIP_COLUMNS]);
      top0 = top.fma(factor, top0);
      bottom0 = bottom.fma(factor, bottom0);
      factor = FloatVector.broadcast(SPECIES, b[bStart + step * STRIP_COLUMNS + 1]);
      top1 = top.fma(factor, top1);
      bottom1 = bottom.fma(factor, bottom1);
      factor = FloatVector.broadcast(SPECIES, b[bStart + step * STRIP_COLUMNS + 2]);
      top2 = top.fma(factor, top2);
      bottom2 = bottom.fma(factor, bottom2);
      factor = FloatVector.broadcast(SPECIES, b[bStart + step * STRIP_COLUMNS + 3]);
      top3 = top.fma(factor, top3);
      bottom3 = bottom.fma(factor, bottom3);
    }
    // A call that is not inlined would box the accumulators, so they leave through an array.
    float[] tile = this.tile;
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
      FloatVector product = FloatVector.fromArray(SPECIES, tile, part * LANES);
      if (first) {
        product.intoArray(sums, index);
      } else {
        product.add(FloatVector.fromArray(SPECIES, sums, index)).intoArray(sums, index);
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
    if (source.precision().isNarrow()) {
      Panels.super.packStrip(left, target, source, start, sideStride, depthStride, side, depth);
    } else if (left && sideStride == 1 && side == STRIP_ROWS) {
      for (int step = 0; step < depth; step++) {
        FloatKernels.load(data, start + step * depthStride)
            .intoArray(a, target + step * STRIP_ROWS);
        FloatKernels.load(data, start + step * depthStride + LANES)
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
      float[] block,
      int target,
      int width,
      MemorySegment data,
      long start,
      long stride,
      int depth) {
    for (int step = 0; step < depth; step++) {
      block[target + step * width] = FloatKernels.get(data, start + step * stride);
    }
  }

  @Override
  public int finishRows(
      int sumStart, int rows, double alpha, double beta, Operand target, long start) {
    if (target.precision().isNarrow()) {
      return 0;
    }
    MemorySegment data = target.data();
    int end = SPECIES.loopBound(rows);
    for (int row = 0; row < end; row += LANES) {
      FloatVector result = FloatVector.fromArray(SPECIES, sums, sumStart + row).mul((float) alpha);
      if (beta == 0) {
        FloatKernels.store(result, data, start + row);
      } else {
        FloatKernels.store(
            FloatKernels.load(data, start + row).mul((float) beta).add(result), data, start + row);
      }
    }
    return end;
  }
}
