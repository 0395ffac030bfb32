package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.nio.ByteOrder;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** Small products in float. {@link DoubleSmallProducts} is the twin. */
final class FloatSmallProducts implements SmallProducts {
  private static final VectorSpecies<Float> SPECIES =
      VectorSpecies.of(
          float.class, VectorShape.forBitSize(SmallProducts.bitsOf(MethodHandles.lookup())));
  private static final int LANES = SPECIES.length();
  private static final ByteOrder ORDER = ByteOrder.nativeOrder();

  @Override
  public void multiply(GemmOperands operands, long from, long to) {
    View c = operands.c().view();
    int rows = (int) c.rows();
    int columns = (int) c.columns();
    int depth = (int) operands.a().view().columns();
    long aStep = operands.a().view().columnStride();
    long bStep = operands.b().view().rowStride();
    long bColumnStep = operands.b().view().columnStride();
    float[] sums = new float[4 * LANES];
    for (long item = from; item < to; item++) {
      float alpha = (float) operands.alpha().realOf(item);
      float beta = (float) operands.beta().realOf(item);
      long aStart = operands.a().start(item);
      long bStart = operands.b().start(item);
      long cStart = operands.c().start(item);
      for (int column = 0; column < columns; column += 4) {
        int width = Math.min(4, columns - column);
        for (int next = 0; next < rows; next += LANES) {
          // The last vector steps back to end at the last row, overlapping rows that are done.
          int row = Math.min(next, rows - LANES);
          sum(
              operands.a().data(),
              aStart + row,
              aStep,
              operands.b().data(),
              bStart + column * bColumnStep,
              bStep,
              bColumnStep,
              width,
              alpha == 0 ? 0 : depth,
              sums);
          finish(
              sums,
              width,
              next - row,
              alpha,
              beta,
              operands.c().data(),
              cStart + row + column * c.columnStride(),
              c.columnStride());
        }
      }
    }
  }

  private static void sum(
      MemorySegment a,
      long aStart,
      long aStep,
      MemorySegment b,
      long bStart,
      long bStep,
      long bColumnStep,
      int width,
      int depth,
      float[] sums) {
    // Missing columns repeat the first.
    long second = width > 1 ? bColumnStep : 0;
    long third = width > 2 ? 2 * bColumnStep : 0;
    long fourth = width > 3 ? 3 * bColumnStep : 0;
    FloatVector sum0 = FloatVector.zero(SPECIES);
    FloatVector sum1 = sum0;
    FloatVector sum2 = sum0;
    FloatVector sum3 = sum0;
    for (int step = 0; step < depth; step++) {
      FloatVector left =
          FloatVector.fromMemorySegment(SPECIES, a, (aStart + step * aStep) * Float.BYTES, ORDER);
      long at = bStart + step * bStep;
      sum0 = left.fma(FloatVector.broadcast(SPECIES, FloatKernels.get(b, at)), sum0);
      sum1 = left.fma(FloatVector.broadcast(SPECIES, FloatKernels.get(b, at + second)), sum1);
      sum2 = left.fma(FloatVector.broadcast(SPECIES, FloatKernels.get(b, at + third)), sum2);
      sum3 = left.fma(FloatVector.broadcast(SPECIES, FloatKernels.get(b, at + fourth)), sum3);
    }
    sum0.intoArray(sums, 0);
    sum1.intoArray(sums, LANES);
    sum2.intoArray(sums, 2 * LANES);
    sum3.intoArray(sums, 3 * LANES);
  }

  private static void finish(
      float[] sums,
      int width,
      int done,
      float alpha,
      float beta,
      MemorySegment c,
      long start,
      long columnStep) {
    for (int column = 0; column < width; column++) {
      long position = start + column * columnStep;
      if (beta == 0) {
        FloatVector.fromArray(SPECIES, sums, column * LANES)
            .mul(alpha)
            .intoMemorySegment(c, position * Float.BYTES, ORDER);
      } else if (done == 0) {
        FloatVector.fromArray(SPECIES, sums, column * LANES)
            .mul(alpha)
            .add(FloatVector.fromMemorySegment(SPECIES, c, position * Float.BYTES, ORDER).mul(beta))
            .intoMemorySegment(c, position * Float.BYTES, ORDER);
      } else {
        for (int lane = done; lane < LANES; lane++) {
          float old = FloatKernels.get(c, position + lane);
          FloatKernels.set(c, position + lane, sums[column * LANES + lane] * alpha + old * beta);
        }
      }
    }
  }
}
