package dev.jetblast.internal.cpu.copy;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Mapping;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.Workers;
import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.MemorySegment;

/** Converts runs of host memory from one type to another, for any device. */
public final class Conversions {
  private Conversions() {}

  /**
   * Converts all of the source into the start of the target, rounding once, on this thread. A
   * complex type counts as its components. The two must not overlap.
   */
  public static void convert(
      MemorySegment source, Precision from, MemorySegment target, Precision to) {
    long components = source.byteSize() / from.real().bytes();
    MemorySegment filled = target.asSlice(0, components * to.real().bytes());
    if (filled.isReadOnly()) {
      throw new IllegalArgumentException("the target of a conversion is read-only");
    }
    if (components > 0) {
      Pieces.map(
          Workers.ALONE,
          Mapping.MOVE,
          new Block(source, from.real(), 0, 1, 0, 0, false),
          new Block(filled, to.real(), 0, 1, 0, 0, false),
          components,
          1);
    }
  }
}
