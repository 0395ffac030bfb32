package dev.jetblast.internal.routine.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.internal.cpu.CpuExecutor;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.OffsetTable;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The overlap check against marking every byte. */
class OverlapTest {
  private final CpuExecutor executor = new CpuExecutor();
  private final Memory memory = executor.wrap(MemorySegment.ofArray(new long[1024]));

  private View dense(Random random) {
    Precision precision = random.nextInt(4) == 0 ? Precision.F64 : Precision.F32;
    int rows = random.nextInt(1, 4);
    int columns = random.nextInt(1, 4);
    View one =
        random.nextInt(3) == 0
            ? Extents.vector(
                memory, precision, random.nextInt(60, 90), rows, random.nextInt(-9, 10))
            : Extents.matrix(
                memory,
                precision,
                random.nextBoolean(),
                random.nextInt(60, 90),
                rows,
                columns,
                3 + 3 * random.nextInt(4));
    int count = random.nextInt(1, 5);
    return switch (random.nextInt(3)) {
      case 0 -> one;
      case 1 -> BatchExtents.batch(one, new Batch.Strided(count, random.nextInt(-20, 21)));
      default -> BatchExtents.batch(one, new Batch.Listed(table(random, count)));
    };
  }

  private OffsetTable table(Random random, int count) {
    return random.nextBoolean()
        ? new OffsetTable(random.ints(count, 0, 40).toArray(), false, executor)
        : new OffsetTable(OffsetTable.split(random.longs(count, 0, 40).toArray()), true, executor);
  }

  private View structured(Random random) {
    int size = random.nextInt(1, 7);
    int offset = random.nextInt(50, 100);
    boolean rowMajor = random.nextBoolean();
    View view =
        switch (random.nextInt(3)) {
          case 0 ->
              Extents.triangle(
                  Extents.matrix(memory, Precision.F32, rowMajor, offset, size, size, 6),
                  random.nextBoolean());
          case 1 ->
              Extents.packed(memory, Precision.F32, rowMajor, offset, size, random.nextBoolean());
          default ->
              Extents.band(
                  memory,
                  Precision.F32,
                  rowMajor,
                  offset,
                  size,
                  random.nextInt(1, 7),
                  random.nextInt(3),
                  random.nextInt(3),
                  6);
        };
    boolean unit =
        (view.structure().isPacked() || view.structure().isInFullStorage()) && random.nextBoolean();
    return unit ? view.with(view.structure().as(Structure.Kind.UNIT_DIAGONAL)) : view;
  }

  private static BitSet bytes(View view, long item) {
    BitSet bytes = new BitSet();
    int size = view.precision().bytes();
    for (int row = 0; row < view.rows(); row++) {
      for (int column = 0; column < view.columns(); column++) {
        if (view.structure().meets(row, column, 1, 1)
            && (row != column || view.structure().kind() != Structure.Kind.UNIT_DIAGONAL)) {
          int start = (int) (view.item(item).position(row, column) * size);
          bytes.set(start, start + size);
        }
      }
    }
    return bytes;
  }

  private static void check(
      Optional<Overlap.Collision> collision, View first, View second, boolean sameView) {
    boolean shared = false;
    for (int item = 0; item < first.count(); item++) {
      for (int other = sameView ? item + 1 : 0; other < second.count(); other++) {
        shared |= bytes(first, item).intersects(bytes(second, other));
      }
    }
    assertThat(collision.isPresent()).as("%s and %s", first, second).isEqualTo(shared);
    if (collision.isPresent() && second.structure().isDense() && first.structure().isDense()) {
      assertThat(
              bytes(first, collision.get().item())
                  .intersects(bytes(second, collision.get().otherItem())))
          .isTrue();
    }
  }

  @Test
  void itemsOfOneBatch() {
    Random random = new Random(1);
    for (int turn = 0; turn < 5000; turn++) {
      View view = dense(random);
      check(Overlap.within(view), view, view, true);
      // A table of offsets remembers the first answer.
      check(Overlap.within(view), view, view, true);
    }
  }

  @Test
  void twoViews() {
    Random random = new Random(2);
    for (int turn = 0; turn < 10_000; turn++) {
      View first = random.nextInt(3) == 0 ? structured(random) : dense(random);
      View second = dense(random);
      check(Overlap.between(first, second), first, second, false);
      check(Overlap.between(second, first), second, first, false);
    }
  }
}
