package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.kernel.MappingLoop.Extent;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import java.lang.foreign.MemorySegment;

/** The copies and sums of blocks that other routines are made of. Only y is written. */
public record Mapping(Kind kind, Scalar alpha, Scalar beta) {
  public static final Mapping MOVE = of(Kind.MOVE, Scalar.ONE, Scalar.ZERO);
  public static final Mapping CLEAR = of(Kind.LINEAR, Scalar.ZERO, Scalar.ZERO);
  public static final Mapping ADD = of(Kind.LINEAR, Scalar.ONE, Scalar.ONE);

  /** From this many elements on, the JDK's copy repays its call. */
  private static final int SHORTEST_BULK_COPY = 64;

  /** What is done with each element. */
  public enum Kind {
    /** {@code y = x}. Within one type, and without a conjugate, every bit is kept. */
    MOVE,
    /** {@code y = alpha x + beta y}. */
    LINEAR
  }

  public static Mapping of(Kind kind, Scalar alpha, Scalar beta) {
    return new Mapping(kind, alpha, beta);
  }

  /** {@code y = alpha x}. */
  public static Mapping copy(Scalar alpha) {
    return alpha.isOne() ? MOVE : of(Kind.LINEAR, alpha, Scalar.ZERO);
  }

  public void apply(Block x, Block y, long rows, long columns, long items) {
    apply(x, y, rows, columns, items, Band.ALL);
  }

  /** Takes the elements in order. The types of x and y may differ. */
  public void apply(Block x, Block y, long rows, long columns, long items, Band band) {
    boolean strided = rows == 1 || x.rowStride() != 1 || y.rowStride() != 1;
    boolean banded = !band.covers(rows, columns);
    boolean keepsBits = x.precision() == y.precision() && !x.conjugate();
    Kind exact = kind == Kind.MOVE && !keepsBits ? Kind.LINEAR : kind;
    boolean isSlow = !Kernels.TARGET.isMachineCode();
    if (exact == Kind.MOVE && isSlow && !strided && !banded && rows >= SHORTEST_BULK_COPY) {
      copyColumns(x, y, rows, columns, items);
      return;
    }
    if (y.precision().isNarrow()
        && exact == Kind.MOVE
        && columns == 1
        && items == 1
        && !strided
        && !banded
        && moveInPairs(x, y, rows)) {
      return;
    }
    MappingLoop loop =
        new MappingLoop(
            exact,
            x.precision(),
            y.precision(),
            Scale.of(alpha),
            Scale.of(beta),
            x.conjugate(),
            strided,
            banded ? Extent.BANDS : columns == 1 && items == 1 ? Extent.COLUMN : Extent.BLOCKS);
    loop.run(this, x, y, rows, columns, items, band);
  }

  /** Moves runs of 16-bit elements as half as many of F32, if both begin at an even one. */
  private boolean moveInPairs(Block x, Block y, long rows) {
    if (((x.start() | y.start()) & 1) == 1 || !Kernels.TARGET.isMachineCode()) {
      return false;
    }
    apply(
        new Block(x.data(), Precision.F32, x.start() / 2, 1, 0, 0, false),
        new Block(y.data(), Precision.F32, y.start() / 2, 1, 0, 0, false),
        rows / 2,
        1,
        1);
    if (rows % 2 == 1) {
      apply(x.at(rows - 1, 0), y.at(rows - 1, 0), 1, 1, 1);
    }
    return true;
  }

  private static void copyColumns(Block x, Block y, long rows, long columns, long items) {
    int bytes = y.precision().bytes();
    for (long item = 0; item < items; item++) {
      for (long column = 0; column < columns; column++) {
        long from = x.at(0, column, item).start() * bytes;
        long to = y.at(0, column, item).start() * bytes;
        MemorySegment.copy(x.data(), from, y.data(), to, rows * bytes);
      }
    }
  }
}
