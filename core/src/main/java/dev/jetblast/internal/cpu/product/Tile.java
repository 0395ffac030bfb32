package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.operation.Precision;

/**
 * The part of c whose sums a product kernel keeps in registers.
 *
 * @param lanes those of a vector
 * @param vectors how many lie in a column
 * @param lastLanes how many of the last vector's count: a power of two, or {@link Span#MASKED}
 */
public record Tile(int lanes, int vectors, int lastLanes, int columns) {
  /** The sums of a real tile take this many registers for each vector of a column. */
  private static final int REAL_COLUMNS = 6;

  /** The largest tile. Its sums fill three quarters of the registers. */
  public static Tile full(Precision precision) {
    Precision arithmetic = precision.arithmetic();
    int lanes = Kernels.lanes(arithmetic);
    boolean scalarPairs = precision.isComplex() && Kernels.TARGET.vectorBytes(false) == 0;
    int vectors = scalarPairs ? 1 : (Kernels.TARGET.registers() + 1) / 8;
    return new Tile(lanes, vectors, lanes, REAL_COLUMNS / precision.components());
  }

  /** The components of a column, if none is masked. */
  public int height() {
    return (vectors - 1) * lanes + lastLanes;
  }

  /**
   * The tile with which to go on, where so many components of each column are left.
   *
   * @param total all components of a column; short ones take narrower vectors
   */
  public Tile forRows(long left, long total) {
    if (!Kernels.TARGET.isMachineCode()) {
      return forRowsOfClass(left);
    }
    int narrowed = (int) Math.min(lanes, Long.highestOneBit(2 * total - 1));
    if (left >= height()) {
      return this;
    }
    int last = (int) (left - 1) % narrowed + 1;
    int count = (int) Math.ceilDiv(left, narrowed);
    return new Tile(narrowed, count, Integer.bitCount(last) == 1 ? last : Span.MASKED, columns);
  }

  /** Each JVM class has to warm up, so there are few, with up to two vectors in a column. */
  private Tile forRowsOfClass(long left) {
    int width = columns * 2 / 3;
    if (left >= 2L * lanes) {
      return new Tile(lanes, 2, lanes, width);
    } else if (Kernels.TARGET.masksTails(false) && Long.bitCount(left) > 1) {
      return new Tile(lanes, left > lanes ? 2 : 1, Span.MASKED, width);
    }
    int fitting = (int) Long.highestOneBit(left);
    return new Tile(fitting, 1, fitting, width);
  }

  /** The tile with which to go on, where so many columns are left. */
  Tile forColumns(long left) {
    if (left >= columns) {
      return this;
    }
    return withColumns(Kernels.TARGET.isMachineCode() ? left : Long.highestOneBit(left));
  }

  /** How many such tiles to take where so many components are left. */
  public long count(long left) {
    return lastLanes == Span.MASKED ? 1 : left / height();
  }

  /** How many components those tiles cover. */
  long covered(long left) {
    return lastLanes == Span.MASKED ? left : count(left) * height();
  }

  /** One vector of a column. */
  public Span span(Code code, int vector) {
    return new Span(code.integer((long) vector * lanes), vector == vectors - 1 ? lastLanes : lanes);
  }

  Tile withColumns(long count) {
    return new Tile(lanes, vectors, lastLanes, (int) count);
  }
}
