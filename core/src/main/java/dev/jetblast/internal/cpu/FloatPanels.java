package dev.jetblast.internal.cpu;

import static dev.jetblast.internal.cpu.FloatKernels.LANES;
import static dev.jetblast.internal.cpu.FloatKernels.ORDER;
import static dev.jetblast.internal.cpu.FloatKernels.SPECIES;
import static java.lang.Float.BYTES;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static jdk.incubator.vector.FloatVector.fromMemorySegment;

import java.lang.foreign.MemorySegment;
import jdk.incubator.vector.FloatVector;

/** The packed product in float. {@link DoublePanels} is the twin. */
final class FloatPanels implements Panels {
  private static final int STRIP_ROWS = 2 * LANES;

  /** The sums take three quarters of the registers, of which 512-bit vectors come with 32. */
  private static final boolean WIDE = SPECIES.vectorBitSize() >= 512;

  private static final int STRIP_COLUMNS = WIDE ? 12 : 6;

  private static final int TILE = STRIP_ROWS * STRIP_COLUMNS;
  private static final int A_STRIP = STRIP_ROWS * MOST_DEPTH;
  private static final int B_STRIP = STRIP_COLUMNS * LINE;

  /**
   * Arrays are not aligned, so a 512-bit vector straddles two lines of the cache, which is slow
   * unless both are near. Java has no prefetch; a plain read this far ahead fetches them.
   */
  private static final int AHEAD = WIDE ? 4 * STRIP_ROWS : 0;

  // With an array for each strip, the innermost loop spends fewer instructions on addresses.
  private final float[][] a = new float[MOST_ROWS / STRIP_ROWS][A_STRIP + AHEAD];
  private final float[][] b = new float[MOST_COLUMNS / STRIP_COLUMNS][B_STRIP];
  private final float[] sums = new float[MOST_ROWS * MOST_COLUMNS];
  private final float[] tile = new float[TILE];

  @SuppressWarnings("UnusedVariable") // Storing it keeps the JIT from dropping the reads ahead.
  private int readAhead;

  @Override
  public int stripRows() {
    return STRIP_ROWS;
  }

  @Override
  public int stripColumns() {
    return STRIP_COLUMNS;
  }

  @Override
  public double get(boolean left, int index) {
    return strip(left, index)[place(left, index)];
  }

  @Override
  public void set(boolean left, int index, double value) {
    strip(left, index)[place(left, index)] = (float) value;
  }

  private float[] strip(boolean left, int index) {
    return left ? a[index / A_STRIP] : b[index / B_STRIP];
  }

  private static int place(boolean left, int index) {
    return left ? index % A_STRIP : index % B_STRIP;
  }

  @Override
  public double sum(int row, int column) {
    return sums[placeOfSum(row, column)];
  }

  /** The sums of two strips lie together, in the order in which they are needed. */
  private static int placeOfSum(int row, int column) {
    int inStrip = column % STRIP_COLUMNS;
    return (column - inStrip) * MOST_ROWS
        + row / STRIP_ROWS * TILE
        + inStrip * STRIP_ROWS
        + row % STRIP_ROWS;
  }

  /**
   * The JIT moves all loads to the start of a basic block, and then has too few registers for the
   * sums. The exits within the loop are never taken; they cut its body into blocks that fit.
   */
  @Override
  public void multiply(int row, int column, int depth, boolean first) {
    float[] a = this.a[row / STRIP_ROWS];
    float[] b = this.b[column / STRIP_COLUMNS];
    FloatVector top0 = FloatVector.zero(SPECIES);
    FloatVector top1 = top0;
    FloatVector top2 = top0;
    FloatVector top3 = top0;
    FloatVector top4 = top0;
    FloatVector top5 = top0;
    FloatVector top6 = top0;
    FloatVector top7 = top0;
    FloatVector top8 = top0;
    FloatVector top9 = top0;
    FloatVector top10 = top0;
    FloatVector top11 = top0;
    FloatVector bottom0 = top0;
    FloatVector bottom1 = top0;
    FloatVector bottom2 = top0;
    FloatVector bottom3 = top0;
    FloatVector bottom4 = top0;
    FloatVector bottom5 = top0;
    FloatVector bottom6 = top0;
    FloatVector bottom7 = top0;
    FloatVector bottom8 = top0;
    FloatVector bottom9 = top0;
    FloatVector bottom10 = top0;
    FloatVector bottom11 = top0;
    int bits = 0;
    for (int step = 0; step < depth; step++) {
      if (WIDE) {
        bits ^= Float.floatToRawIntBits(a[step * STRIP_ROWS + AHEAD]);
        bits ^= Float.floatToRawIntBits(a[step * STRIP_ROWS + AHEAD + LANES]);
      }
      FloatVector top = FloatVector.fromArray(SPECIES, a, step * STRIP_ROWS);
      FloatVector bottom = FloatVector.fromArray(SPECIES, a, step * STRIP_ROWS + LANES);
      FloatVector factor = FloatVector.broadcast(SPECIES, b[step]);
      top0 = top.fma(factor, top0);
      bottom0 = bottom.fma(factor, bottom0);
      factor = FloatVector.broadcast(SPECIES, b[step + LINE]);
      top1 = top.fma(factor, top1);
      bottom1 = bottom.fma(factor, bottom1);
      if (!WIDE && step == a.length) {
        break;
      }
      factor = FloatVector.broadcast(SPECIES, b[step + 2 * LINE]);
      top2 = top.fma(factor, top2);
      bottom2 = bottom.fma(factor, bottom2);
      factor = FloatVector.broadcast(SPECIES, b[step + 3 * LINE]);
      top3 = top.fma(factor, top3);
      bottom3 = bottom.fma(factor, bottom3);
      if (step == b.length) {
        break;
      }
      factor = FloatVector.broadcast(SPECIES, b[step + 4 * LINE]);
      top4 = top.fma(factor, top4);
      bottom4 = bottom.fma(factor, bottom4);
      factor = FloatVector.broadcast(SPECIES, b[step + 5 * LINE]);
      top5 = top.fma(factor, top5);
      bottom5 = bottom.fma(factor, bottom5);
      if (WIDE) {
        factor = FloatVector.broadcast(SPECIES, b[step + 6 * LINE]);
        top6 = top.fma(factor, top6);
        bottom6 = bottom.fma(factor, bottom6);
        factor = FloatVector.broadcast(SPECIES, b[step + 7 * LINE]);
        top7 = top.fma(factor, top7);
        bottom7 = bottom.fma(factor, bottom7);
        if (step == a.length) {
          break;
        }
        factor = FloatVector.broadcast(SPECIES, b[step + 8 * LINE]);
        top8 = top.fma(factor, top8);
        bottom8 = bottom.fma(factor, bottom8);
        factor = FloatVector.broadcast(SPECIES, b[step + 9 * LINE]);
        top9 = top.fma(factor, top9);
        bottom9 = bottom.fma(factor, bottom9);
        factor = FloatVector.broadcast(SPECIES, b[step + 10 * LINE]);
        top10 = top.fma(factor, top10);
        bottom10 = bottom.fma(factor, bottom10);
        factor = FloatVector.broadcast(SPECIES, b[step + 11 * LINE]);
        top11 = top.fma(factor, top11);
        bottom11 = bottom.fma(factor, bottom11);
      }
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
    top4.intoArray(tile, 8 * LANES);
    bottom4.intoArray(tile, 9 * LANES);
    top5.intoArray(tile, 10 * LANES);
    bottom5.intoArray(tile, 11 * LANES);
    if (WIDE) {
      readAhead = bits;
      top6.intoArray(tile, 12 * LANES);
      bottom6.intoArray(tile, 13 * LANES);
      top7.intoArray(tile, 14 * LANES);
      bottom7.intoArray(tile, 15 * LANES);
      top8.intoArray(tile, 16 * LANES);
      bottom8.intoArray(tile, 17 * LANES);
      top9.intoArray(tile, 18 * LANES);
      bottom9.intoArray(tile, 19 * LANES);
      top10.intoArray(tile, 20 * LANES);
      bottom10.intoArray(tile, 21 * LANES);
      top11.intoArray(tile, 22 * LANES);
      bottom11.intoArray(tile, 23 * LANES);
    }
    addTile(column * MOST_ROWS + row * STRIP_COLUMNS, first);
  }

  private void addTile(int sumStart, boolean first) {
    for (int part = 0; part < TILE; part += LANES) {
      int index = sumStart + part;
      FloatVector product = FloatVector.fromArray(SPECIES, tile, part);
      if (first) {
        product.intoArray(sums, index);
      } else {
        product.add(FloatVector.fromArray(SPECIES, sums, index)).intoArray(sums, index);
      }
    }
  }

  @Override
  public void packLine(
      boolean left, int target, int targetStep, Operand source, long start, long step, int count) {
    if (source.precision().isNarrow()) {
      Panels.super.packLine(left, target, targetStep, source, start, step, count);
    } else if (targetStep == 1 && step == 1) {
      MemorySegment.copy(
          source.data(),
          JAVA_FLOAT_UNALIGNED,
          start * BYTES,
          strip(left, target),
          place(left, target),
          count);
    } else {
      gather(
          strip(left, target), place(left, target), targetStep, source.data(), start, step, count);
    }
  }

  private static void gather(
      float[] block,
      int target,
      int targetStep,
      MemorySegment data,
      long start,
      long step,
      int count) {
    for (int index = 0; index < count; index++) {
      block[target + index * targetStep] = FloatKernels.get(data, start + index * step);
    }
  }

  @Override
  public void packRuns(
      int target, int targetStep, Operand source, long start, long step, int count) {
    if (source.precision().isNarrow()) {
      Panels.super.packRuns(target, targetStep, source, start, step, count);
      return;
    }
    MemorySegment data = source.data();
    float[] strip = strip(true, target);
    int first = place(true, target);
    for (int index = 0; index < count; index++) {
      fromMemorySegment(SPECIES, data, (start + index * step) * BYTES, ORDER)
          .intoArray(strip, first + index * targetStep);
      fromMemorySegment(SPECIES, data, (start + index * step + LANES) * BYTES, ORDER)
          .intoArray(strip, first + index * targetStep + LANES);
    }
  }

  @Override
  public int finishRows(
      int firstRow, int column, int rows, double alpha, double beta, Operand target, long start) {
    if (target.precision().isNarrow()) {
      return 0;
    }
    MemorySegment data = target.data();
    int sumStart = placeOfSum(firstRow, column);
    int end = SPECIES.loopBound(rows);
    for (int row = 0; row < end; row += LANES) {
      int index = sumStart + (row & -STRIP_ROWS) * STRIP_COLUMNS + (row & LANES);
      FloatVector result = FloatVector.fromArray(SPECIES, sums, index).mul((float) alpha);
      if (beta == 0) {
        result.intoMemorySegment(data, (start + row) * BYTES, ORDER);
      } else {
        fromMemorySegment(SPECIES, data, (start + row) * BYTES, ORDER)
            .mul((float) beta)
            .add(result)
            .intoMemorySegment(data, (start + row) * BYTES, ORDER);
      }
    }
    return end;
  }
}
