package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.copy.CpuCopy;
import dev.jetblast.internal.cpu.formula.CpuFormula;
import dev.jetblast.internal.cpu.kernel.Band;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.CopyLoop;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Mapping;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.Scratch;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import org.jspecify.annotations.Nullable;

/** A {@link Gemm} on evenly spaced items, with factors that are known. */
record Product(
    Scalar alpha,
    Block a,
    Block b,
    Scalar beta,
    Block c,
    Structure structure,
    @Nullable CpuFormula epilogue,
    long rows,
    long columns,
    long depth,
    long items) {

  /** One plain product. */
  Product(
      Scalar alpha, Block a, Block b, Scalar beta, Block c, long rows, long columns, long depth) {
    this(alpha, a, b, beta, c, Structure.DENSE, null, rows, columns, depth, 1);
  }

  /** About the time that one core takes for a product. */
  static double nanos(Precision precision, long rows, long columns, long depth) {
    int elements = Kernels.elements(precision.arithmetic());
    double vectors = (double) ((rows + elements - 1) >> Integer.numberOfTrailingZeros(elements));
    return 10 + 0.2 * vectors * precision.components() * columns * (depth + 8.0);
  }

  double nanos() {
    return nanos(precision(), rows, columns, depth);
  }

  /** About the time that one core takes to pack the inputs and to pass over c. */
  double movingNanos() {
    return Pieces.nanos(precision())
        * ((double) (rows + columns) * depth + (double) rows * columns / 2);
  }

  /**
   * About the time for one of many items in a call of a kernel, which have no start of their own.
   */
  double nanosInRun() {
    return (nanos() - nanos(precision(), rows, columns, 0)) + movingNanos();
  }

  /** Some of the items. */
  Product items(long first, long count) {
    return count == items
        ? this
        : new Product(
            alpha,
            a.at(0, 0, first),
            b.at(0, 0, first),
            beta,
            c.at(0, 0, first),
            structure,
            epilogue == null ? null : epilogue.at(0, 0, first),
            rows,
            columns,
            depth,
            count);
  }

  /** The type of the sums. */
  Precision precision() {
    return c.precision().arithmetic();
  }

  /** Whether a kernel can add its sums to c itself. If not, they go through {@link #finish}. */
  boolean isPlain() {
    return !c.precision().isNarrow()
        && epilogue == null
        && (c.rowStride() == 1 || rows == 1)
        && (structure.isDense() || (Kernels.TARGET.isMachineCode() && beta.imaginary() == 0));
  }

  /** The fastest for a single item. */
  GemmMethod method() {
    if (alpha.isZero()) {
      return GemmMethod.COLUMNS;
    }
    boolean direct = isPlain() && structure.isDense() && a.precision() == precision();
    return GemmMethod.cheapest(
        precision(),
        rows,
        columns,
        depth,
        a.rowStride(),
        a.columnStride(),
        b.rowStride(),
        b.columnStride(),
        direct);
  }

  /** What a kernel need write of the sums, be they in c or on their way to it. */
  Structure structureOfSums() {
    if (isPlain()) {
      return structure;
    }
    return Kernels.TARGET.isMachineCode() ? structure.as(Structure.Kind.PLAIN) : Structure.DENSE;
  }

  /** What a kernel does with these inputs. The sums are c itself if it {@link #isPlain}. */
  Multiplication multiplication(Block left, Block right, Block sums) {
    boolean plain = isPlain();
    return new Multiplication(
        plain ? alpha : Scalar.ONE,
        left,
        right,
        plain ? beta : Scalar.ZERO,
        sums,
        rows,
        columns,
        depth,
        items,
        structureOfSums(),
        0);
  }

  /** The part of a block of c that is stored. */
  Band band(long row, long column) {
    return Band.stored(structure).from(row, column);
  }

  /** Turns the sums for a block of each item of c into that block. */
  void finish(Block sums, long row, long column, long height, long width) {
    if (epilogue != null) {
      finishWith(epilogue.at(row, column), sums, c.at(row, column), height, width);
      return;
    }
    if (beta.isZero() && structure.isDense() && c.rowStride() != 1 && c.columnStride() == 1) {
      CopyLoop.copy(
          alpha,
          sums.transposed(),
          c.at(row, column).transposed(),
          /* rows= */ width,
          /* columns= */ height,
          items);
      return;
    }
    long first = Math.max(row, column);
    boolean realDiagonal = structure.isHermitian() && c.precision().isComplex();
    long length = realDiagonal ? Math.min(row + height, column + width) - first : 0;
    if (length > 0 && beta.imaginary() != 0) {
      CpuCopy.clear(c.at(first, first).diagonal().part(1), length, 1, items);
    }
    Mapping.of(Mapping.Kind.LINEAR, alpha, beta)
        .apply(sums, c.at(row, column), height, width, items, band(row, column));
    if (length > 0) {
      CpuCopy.clear(c.at(first, first).diagonal().part(1), length, 1, items);
    }
  }

  /** Applies the factors to the sums where they lie, and the epilogue on their way to c. */
  private void finishWith(CpuFormula formula, Block sums, Block target, long height, long width) {
    // Without a product there are no sums, and c itself may be too narrow to stand in for them.
    try (Scratch room =
        alpha.isZero() ? Scratch.take(formula.call(), precision(), height * width * items) : null) {
      Block values = room == null ? sums : room.block(precision(), height, height * width);
      if (!alpha.isOne() || !beta.isZero()) {
        Mapping.of(Mapping.Kind.LINEAR, /* alpha= */ beta, /* beta= */ alpha)
            .apply(target, values, height, width, items);
      }
      formula.with(0, values).with(-1, target).run(height, width, items);
    }
  }

  /** The transposed equation, in which the columns of c need not be runs. */
  Product transposed() {
    return new Product(
        alpha,
        b.transposed(),
        a.transposed(),
        beta,
        c.transposed(),
        structure.transposed(),
        epilogue == null ? null : epilogue.transposed(),
        columns,
        rows,
        depth,
        items);
  }
}
