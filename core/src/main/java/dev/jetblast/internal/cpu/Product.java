package dev.jetblast.internal.cpu;

import dev.jetblast.internal.cpu.kernel.Band;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Mapping;
import dev.jetblast.internal.operation.Fusion;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;

/**
 * A {@link Gemm} on evenly spaced items, with factors that are known.
 *
 * @param bias its rows or its columns repeat, so that it has the shape of c; without a bias, c
 */
record Product(
    Scalar alpha,
    Block a,
    Block b,
    Scalar beta,
    Block c,
    Structure structure,
    Fusion.Form fusion,
    Block bias,
    long rows,
    long columns,
    long depth,
    long items) {

  /** One plain product. */
  Product(
      Scalar alpha, Block a, Block b, Scalar beta, Block c, long rows, long columns, long depth) {
    this(alpha, a, b, beta, c, Structure.DENSE, Fusion.NONE.form(), c, rows, columns, depth, 1);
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
            fusion,
            bias.at(0, 0, first),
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
        && structure.isDense()
        && fusion.bias() == Fusion.Bias.NONE
        && fusion.activation() == Fusion.Function.NONE;
  }

  /** The part of a block of c that is stored. */
  Band band(long row, long column) {
    return Band.stored(structure).from(row, column);
  }

  /** Turns the sums for a block of each item of c into that block. */
  void finish(Block sums, long row, long column, long height, long width) {
    long first = Math.max(row, column);
    boolean realDiagonal = structure.isHermitian() && c.precision().isComplex();
    long length = realDiagonal ? Math.min(row + height, column + width) - first : 0;
    if (length > 0 && beta.imaginary() != 0) {
      CpuCopy.clear(c.at(first, first).diagonal().part(1), length, 1, items);
    }
    Mapping.linear(alpha, beta, fusion)
        .apply(
            sums, c.at(row, column), bias.at(row, column), height, width, items, band(row, column));
    if (length > 0) {
      CpuCopy.clear(c.at(first, first).diagonal().part(1), length, 1, items);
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
        new Fusion(fusion, null).transposed().form(),
        bias.transposed(),
        columns,
        rows,
        depth,
        items);
  }
}
