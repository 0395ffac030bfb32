package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Scale;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import java.lang.foreign.MemorySegment;

/**
 * {@code c = alpha a b + beta c} for each item, on operands in the type of the sums. The columns of
 * a and c are runs, alpha is not zero, and the factors are the same for all items.
 *
 * <p>Every kernel sums an element in the order of the depth, so all give the same bits.
 *
 * @param structure that of c. A triangle needs machine code, and a Hermitian one a real beta.
 * @param diagonal the row in which the diagonal of a triangle meets the first column
 */
record Multiplication(
    Scalar alpha,
    Block a,
    Block b,
    Scalar beta,
    Block c,
    long rows,
    long columns,
    long depth,
    long items,
    Structure structure,
    long diagonal) {

  /** With a dense c. */
  Multiplication(
      Scalar alpha,
      Block a,
      Block b,
      Scalar beta,
      Block c,
      long rows,
      long columns,
      long depth,
      long items) {
    this(alpha, a, b, beta, c, rows, columns, depth, items, Structure.DENSE, 0);
  }

  /** The distance in components between the columns of a packed b, which is no power of two. */
  static final int PACKED_COLUMN = 256 + 16;

  /** The product for the columns of c from a first to an end, as far as there are any. */
  Multiplication columns(long first, long end) {
    long count = Math.min(end, columns) - first;
    return new Multiplication(
        alpha,
        a,
        b.at(0, first),
        beta,
        c.at(0, first),
        rows,
        count,
        depth,
        items,
        structure,
        structure.isDense() ? 0 : diagonal + first);
  }

  /**
   * Multiplies operands where they lie, with a kernel for their exact shape if it has earned one.
   */
  void run() {
    if (!ExactKernels.run(this, MemorySegment.NULL)) {
      run(Tile.full(c.precision()).height(), false);
    }
  }

  /** Takes the first items if several fit a vector, and returns how many. a may be transposed. */
  long runTiny() {
    return TinyProductLoop.run(this);
  }

  /**
   * Takes an a whose rows are the runs, if the shape has earned a kernel, and says whether it did.
   *
   * @param scratch of {@link ExactKernels#scratchElements}
   */
  boolean runTransposing(MemorySegment scratch) {
    return ExactKernels.run(this, scratch);
  }

  /**
   * Covers c with grids of equal tiles: the largest first, and then those of the edges.
   *
   * @param stripStep the components from the rows of one full tile in a to those of the next
   * @param packed whether a is as {@link VectorPacking} leaves it, and the columns of b are runs
   */
  void run(long stripStep, boolean packed) {
    Tile full = Tile.full(c.precision());
    Style style = style();
    long height = rows * c.precision().components();
    long aStart = a.position();
    for (long top = 0; top < height; ) {
      long left = height - top;
      Tile down = packed && left >= full.height() ? full : full.forRows(left, height);
      long aTile = down.height() == full.height() ? stripStep : down.height();
      long count = down.count(left);
      for (long column = 0; column < columns; ) {
        Tile tile = down.forColumns(columns - column);
        long across = (columns - column) / tile.columns();
        long[] numbers = {
          aStart,
          b.position() + column * b.columnStep(),
          c.position() + column * c.columnStep() + top,
          items,
          a.itemStep(),
          b.itemStep(),
          c.itemStep(),
          Kernel.factor(alpha.real()),
          Kernel.factor(alpha.imaginary()),
          Kernel.factor(beta.real()),
          Kernel.factor(beta.imaginary()),
          a.columnStep(),
          aTile,
          b.rowStep(),
          b.columnStep(),
          c.columnStep(),
          depth,
          count,
          across,
          (diagonal + column) * c.precision().components() - top,
          left & (tile.lanes() - 1)
        };
        new ProductLoop(
                style, tile, packed ? full.height() : 0, packed && b.columnStep() == PACKED_COLUMN)
            .kernel()
            .run(a.data(), b.data(), c.data(), numbers);
        column += across * tile.columns();
      }
      aStart += count * aTile;
      top += down.lastLanes() == Span.MASKED ? left : count * down.height();
    }
  }

  /** All that a kernel knows beside the shape. */
  record Style(
      Precision precision,
      boolean conjugateA,
      boolean conjugateB,
      Scale alpha,
      Scale beta,
      Stored stored) {
    Key key() {
      return key(precision, conjugateA, conjugateB, alpha, beta, stored);
    }

    static Key key(
        Precision precision,
        boolean conjugateA,
        boolean conjugateB,
        Scale alpha,
        Scale beta,
        Stored stored) {
      int conjugates = (conjugateA ? 2 : 0) + (conjugateB ? 1 : 0);
      return Key.EMPTY.and(precision).and(conjugates).and(alpha).and(beta).and(stored);
    }
  }

  /** A factor of 1 is then left out, which does not change the bits. */
  Style exactStyle() {
    return style(Scale.of(alpha), Scale.of(beta));
  }

  Style style() {
    return style(Scale.general(alpha), beta.isZero() ? Scale.ZERO : Scale.general(beta));
  }

  private Style style(Scale forSums, Scale forC) {
    return new Style(
        c.precision(),
        a.conjugate(),
        b.conjugate(),
        forSums,
        forC,
        Stored.of(structure, c.precision()));
  }
}
