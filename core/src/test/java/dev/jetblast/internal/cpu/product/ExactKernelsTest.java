package dev.jetblast.internal.cpu.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.internal.cpu.GuardedMemory;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.CopyLoop;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Scale;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExactKernelsTest {
  private final Random random = new Random(1);

  @BeforeEach
  void needsMachineCode() {
    assumeTrue(Kernels.TARGET.isMachineCode());
  }

  @Test
  void anExactKernelGivesTheBitsOfTheGeneralOnesAndStaysInItsOperands() {

    for (int turn = 0; turn < (Boolean.getBoolean("jetblast.long") ? 4000 : 160); turn++) {
      Precision type =
          List.of(Precision.F32, Precision.F64, Precision.C32, Precision.C64).get(turn % 4);
      int rows = random.nextInt(1, random.nextBoolean() ? 18 : 80);
      int columns = random.nextInt(1, 30);
      int depth = random.nextInt(1, random.nextBoolean() ? 14 : 40);
      int items = random.nextInt(1, 4);
      Block a = block(type, rows, depth, items);
      Block b =
          random.nextBoolean()
              ? block(type, depth, columns, items).conjugated()
              : block(type, columns, depth, items).transposed();
      Block general = block(type, rows, columns, items);
      Block exact = block(type, rows, columns, items);
      exact.data().copyFrom(general.data());
      Scalar alpha = Scalar.of(0.7, type.isComplex() ? random.nextInt(2) : 0);
      Scalar beta = Scalar.of(random.nextInt(3), 0);

      Structure structure =
          random.nextInt(3) > 0
              ? Structure.DENSE
              : Structure.DENSE
                  .triangle(random.nextBoolean())
                  .as(random.nextBoolean() ? Structure.Kind.HERMITIAN : Structure.Kind.PLAIN);

      new Multiplication(alpha, a, b, beta, general, rows, columns, depth, items, structure, 0)
          .run(Tile.full(type).height(), false);
      if (random.nextInt(2) == 0) {
        Block byRows = block(type, depth, rows, items).transposed();
        CopyLoop.copy(Scalar.ONE, a, byRows, rows, depth, items);
        a = byRows;
      }
      Multiplication product =
          new Multiplication(alpha, a, b, beta, exact, rows, columns, depth, items, structure, 0);
      long room = ExactKernels.scratchElements(type, rows, depth) * type.bytes();
      ExactKernels.run(
          Kernels.compile(ExactKernels.shapeOf(product)),
          product,
          GuardedMemory.allocate(room, true));

      assertThat(exact.data().mismatch(general.data())).as("%s", product).isEqualTo(-1);
    }
  }

  private Block block(Precision type, long rows, long columns, long items) {
    long elements = rows * columns * items;
    MemorySegment data = GuardedMemory.allocate(elements * type.bytes(), random.nextBoolean());
    for (long index = 0; index < elements * type.components(); index++) {
      type.store(data, index, random.nextGaussian());
    }
    return new Block(data, type, 0, 1, rows, rows * columns, false);
  }

  @Test
  void shapesThatPassByGetNoKernelAndOneThatStaysDoes() {
    for (int index = 0; index < 100_000; index++) {
      assertThat(ExactKernels.find(shape(index), 100)).isNull();
    }
    long calls =
        Stream.generate(() -> ExactKernels.find(shape(-1), 100) == null)
            .takeWhile(none -> none)
            .limit(20_000)
            .count();
    assertThat(calls).isBetween(1000L, 10_000L);
  }

  @Test
  void kernelsThatLoseTheirSlotAreFreed() throws InterruptedException {
    for (int index = 0; index < 2 * ExactKernels.MOST_ALIVE; index++) {
      ExactKernels.find(shape(200_000 + index), Integer.MAX_VALUE);
      assertThat(ExactKernels.alive()).isLessThanOrEqualTo(ExactKernels.MOST_ALIVE);
    }
    for (int wait = 0; wait < 500 && ExactKernels.alive() > ExactKernels.MOST_ALIVE / 2; wait++) {
      System.gc();
      Thread.sleep(20);
    }
    assertThat(ExactKernels.alive()).isBetween(1, ExactKernels.MOST_ALIVE / 2);
  }

  private static ExactProductLoop shape(int index) {
    var style =
        new Multiplication.Style(Precision.F32, false, false, Scale.REAL, Scale.ZERO, Stored.ALL);
    return new ExactProductLoop(
        style,
        2,
        1,
        1,
        2 + index / 1000,
        1,
        1,
        3 + index % 1000,
        ExactProductLoop.Reading.COLUMNS,
        false);
  }
}
