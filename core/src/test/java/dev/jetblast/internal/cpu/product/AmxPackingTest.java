package dev.jetblast.internal.cpu.product;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Packing needs no tile unit, so its layout is checked on every processor. */
class AmxPackingTest {
  @Test
  void aStripHoldsTwoDepthsInEachWordAndZerosAfterThem() {
    AmxPacking packing = new AmxPacking();
    int side = packing.rows();
    Random random = new Random(1);
    for (int turn = 0; turn < 40; turn++) {
      int rows = random.nextInt(1, 140);
      int depth = random.nextInt(2, 140);
      int rowStride = turn % 2 == 0 ? 1 : depth + 3;
      int columnStride = turn % 2 == 0 ? rows + 1 : 1;
      int length = (int) packing.length(depth);
      MemorySegment a = Arena.ofAuto().allocate(JAVA_SHORT, (rows + 1L) * (depth + 3));
      for (long index = 0; index < a.byteSize() / 2; index++) {
        a.setAtIndex(JAVA_SHORT, index, (short) random.nextInt(0x3000, 0x5000));
      }
      long stripWords = (long) side * length;
      MemorySegment packed =
          Arena.ofAuto().allocate(JAVA_INT, Math.ceilDiv(rows, side) * stripWords).fill((byte) -1);
      Block strips = new Block(packed, Precision.F32, 0, 1, side, stripWords, false);
      packing.packA(
          new Block(a, Precision.BF16, 0, rowStride, columnStride, 0, false), strips, rows, depth);

      int[] expected = new int[rows * 2 * length];
      int[] actual = new int[expected.length];
      for (int index = 0; index < expected.length; index++) {
        long row = index % rows;
        long column = index / rows;
        long word = strips.at(row % side, column / 2, row / side).start();
        actual[index] = packed.getAtIndex(JAVA_SHORT, 2 * word + column % 2);
        expected[index] =
            column < depth ? a.getAtIndex(JAVA_SHORT, row * rowStride + column * columnStride) : 0;
      }
      assertThat(Arrays.mismatch(actual, expected))
          .as("%dx%d, turn %d", rows, depth, turn)
          .isEqualTo(-1);
    }
  }
}
