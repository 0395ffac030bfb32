package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.View;
import java.util.Optional;

/**
 * The loops over a run of adjacent elements that the level-2 routines are made of. They use the
 * Vector API for F32 and F64. An instance serves one thread.
 */
final class ColumnLoops {
  private final Operand matrix;
  private final Optional<Kernels> kernels;
  private final Value element = new Value();
  private final Value other = new Value();

  /** The vectors that go with the matrix are in its arithmetic type, without gaps. */
  ColumnLoops(Operand matrix) {
    this.matrix = matrix;
    kernels =
        matrix.precision().isComplex() ? Optional.empty() : Kernels.forStorage(matrix.precision());
  }

  /** Adds a multiple of part of a column to the same rows of a vector. */
  void addTo(Operand vector, long vectorStart, Value factor, long column, long from, long to) {
    long start = matrix.view().position(0, column);
    if (kernels.isPresent()) {
      kernels
          .get()
          .axpy(
              Math.max(0, to - from),
              factor.real,
              matrix.data(),
              start + from,
              vector.data(),
              vectorStart + from);
      return;
    }
    for (long row = from; row < to; row++) {
      vector.store(
          vectorStart + row,
          vector
              .load(vectorStart + row, other)
              .addProduct(factor, matrix.load(start + row, element)));
    }
  }

  /**
   * Whether columns can be taken four at a time. The four come from the four quarters of a range,
   * so that the processor's prefetcher sees long streams.
   */
  boolean takesFour() {
    return kernels.isPresent() && matrix.view().structure().isDense();
  }

  /** As {@link #addTo}, for {@code 4 * quarter} columns, each with its own factor. */
  void addQuarters(
      Operand vector,
      long vectorStart,
      Operand factors,
      long first,
      long quarter,
      long from,
      long to) {
    long step = quarter * matrix.view().columnStride();
    for (long column = first; column < first + quarter; column++) {
      long start = matrix.view().position(from, column);
      kernels
          .orElseThrow()
          .addFourColumns(
              to - from,
              matrix.data(),
              start,
              step,
              factors.data(),
              column,
              quarter,
              vector.data(),
              vectorStart + from);
    }
  }

  /** Adds the products of a vector with {@code 4 * quarter} whole columns to the sums. */
  void dotQuarters(Operand vector, long first, long quarter, Operand sums) {
    View view = matrix.view();
    long step = quarter * view.columnStride();
    for (long column = first; column < first + quarter; column++) {
      kernels
          .orElseThrow()
          .dotFourColumns(
              view.rows(),
              matrix.data(),
              view.position(0, column),
              step,
              vector.data(),
              sums.data(),
              column,
              quarter);
    }
  }

  /** Sums part of a column times the same rows of a vector. */
  Value dot(Operand vector, long column, long from, long to, Value into) {
    long start = matrix.view().position(0, column);
    if (kernels.isPresent()) {
      return into.set(
          kernels
              .get()
              .dot(Math.max(0, to - from), matrix.data(), start + from, vector.data(), from),
          0);
    }
    into.set(0, 0);
    for (long row = from; row < to; row++) {
      into.addProduct(matrix.load(start + row, element), vector.load(row, other));
    }
    return into;
  }

  /** Adds a multiple of a vector to part of a column; says whether it could. */
  boolean addFrom(Operand vector, Value factor, long column, long from, long to) {
    if (kernels.isPresent()) {
      kernels
          .get()
          .axpy(
              Math.max(0, to - from),
              factor.real,
              vector.data(),
              from,
              matrix.data(),
              matrix.view().position(from, column));
    }
    return kernels.isPresent();
  }
}
