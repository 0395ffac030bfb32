package dev.jetblast.internal.spectrum;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import dev.jetblast.internal.operation.HostData;
import dev.jetblast.internal.operation.HostLoop;
import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.MemorySegment;

/**
 * The {@link MergeTrees#columns} of a level as the source of an upload. They are computed straight
 * into the transfer's memory, piece by piece, so the host never holds them all.
 *
 * @param first the element that this piece begins with
 */
public record LevelData(
    MergeTrees trees,
    int level,
    boolean left,
    Precision real,
    HostLoop loop,
    long first,
    long bytes)
    implements HostData {
  private static final double ELEMENT_NANOS = 2;

  @Override
  public MemorySegment segment() {
    return MemorySegment.NULL;
  }

  @Override
  public HostData slice(long byteOffset, long bytes) {
    return new LevelData(trees, level, left, real, loop, first + byteOffset / real.bytes(), bytes);
  }

  @Override
  public void copyTo(MemorySegment stored) {
    long firstColumn = first / trees.side();
    loop.split(
        Math.ceilDiv(end(), trees.side()) - firstColumn,
        ELEMENT_NANOS * trees.side(),
        (from, to) -> {
          float[] room = new float[real.isDouble() ? 0 : trees.side()];
          trees.columns(
              level,
              left,
              firstColumn + from,
              firstColumn + to,
              (elements, column) -> store(elements, column * trees.side(), room, stored));
        });
  }

  private long end() {
    return first + bytes / real.bytes();
  }

  /** A piece may begin and end within a column. */
  private void store(double[] column, long start, float[] room, MemorySegment stored) {
    int top = (int) Math.max(0, first - start);
    int rows = (int) Math.min(column.length, end() - start) - top;
    long offset = (start + top - first) * real.bytes();
    if (real.isDouble()) {
      MemorySegment.copy(column, top, stored, JAVA_DOUBLE_UNALIGNED, offset, rows);
      return;
    }
    for (int row = 0; row < column.length; row++) {
      room[row] = (float) column[row];
    }
    MemorySegment.copy(room, top, stored, JAVA_FLOAT_UNALIGNED, offset, rows);
  }

  @Override
  public void copyFrom(MemorySegment stored) {
    throw new UnsupportedOperationException("the vectors can only be uploaded");
  }
}
