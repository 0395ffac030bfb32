package dev.jetblast.internal.routine.solver;

import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Expression;
import dev.jetblast.internal.operation.HostData;
import dev.jetblast.internal.operation.Items;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reduce;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.Copies;
import dev.jetblast.internal.routine.Formulas;
import dev.jetblast.internal.routine.Products;
import dev.jetblast.internal.routine.Sides;
import dev.jetblast.internal.routine.Triangles;
import dev.jetblast.internal.routine.check.Extents;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;

/**
 * The operations that the blocked methods are made of, on equally many items in every operand. It
 * holds their workspace until it is closed.
 */
final class Steps implements AutoCloseable {
  private static final int LINE_BYTES = 64;

  /** Columns a multiple of this apart would compete for a few sets of a cache. */
  private static final int CONFLICTING_BYTES = 1024;

  private static final long LARGEST_ROUNDED_BYTES = 32 << 20;

  private static final Structure IDENTITY = new Structure(0, 0, Structure.Kind.UNIT_DIAGONAL, 0, 0);

  /** A blocked method, on the operands of some items. */
  interface Method {
    void run(Steps steps, List<View> operands);
  }

  final Executor executor;
  final long count;
  private final List<Memory> taken = new ArrayList<>();

  private Steps(Executor executor, long count) {
    this.executor = executor;
    this.count = count;
  }

  /**
   * Runs a method on as many items at a time as suit the device and its workspace.
   *
   * @param operands the first has every item
   * @param bytes about the workspace for an item
   */
  static void onItems(
      Executor executor, List<View> operands, long bytes, double multiplyAdds, Method method) {
    executor.inPieces(
        new Items(operands, operands.getFirst().count(), bytes, multiplyAdds),
        (queue, piece) -> {
          try (Steps steps = new Steps(queue, piece.getFirst().count())) {
            method.run(steps, piece);
          }
        });
  }

  /** Steps on the same items, whose workspace can be closed before this one. */
  Steps nested() {
    return new Steps(executor, count);
  }

  /** The elements for each item that one of a method's few pieces of workspace may have. */
  long room(Precision precision) {
    return executor.workspaceShare() / 4 / precision.bytes() / count;
  }

  /** A column-major matrix for each item, with undefined contents and aligned columns. */
  View take(Precision precision, long rows, long columns) {
    long line = LINE_BYTES / precision.bytes();
    long leading = rows < line ? Math.max(1, rows) : Math.ceilDiv(rows, line) * line;
    leading += leading * precision.bytes() % CONFLICTING_BYTES == 0 ? line : 0;
    return takeCompact(precision, leading, columns).block(0, 0, rows, columns);
  }

  /** A column-major matrix for each item, with undefined contents and no gaps. */
  View takeCompact(Precision precision, long rows, long columns) {
    long length = Math.multiplyExact(Math.multiplyExact(rows, columns), count);
    long bytes = Extents.bytes(precision, Math.max(1, length));
    // A queue's pool keeps only so many sizes, and freeing a block would wait for the device.
    boolean small = bytes <= Math.min(LARGEST_ROUNDED_BYTES, executor.workspaceShare() / 16);
    taken.add(executor.workspace(small ? Long.highestOneBit(2 * bytes - 1) : bytes));
    View item = View.compact(taken.getLast(), precision, rows, columns);
    return count == 1 ? item : item.with(new Batch.Strided(count, rows * columns));
  }

  /** A real row for each item. */
  View takeRow(View like, long length) {
    return takeCompact(like.precision().real(), length, 1).transposed();
  }

  @Override
  public void close() {
    for (int index = taken.size() - 1; index >= 0; index--) {
      taken.get(index).close();
    }
  }

  /** Writes a source out in full, and pads it with zeros. */
  void copy(View source, View target) {
    Copies.copy(executor, Scalar.ONE, source, target);
  }

  void clear(View target) {
    Copies.copy(executor, Scalar.ZERO, target, target);
  }

  void setIdentity(View target) {
    copy(target.with(IDENTITY), target);
  }

  void multiply(View a, View b, View c) {
    Products.multiply(executor, Scalar.ONE, a, b, Scalar.ZERO, c);
  }

  void subtractProduct(View a, View b, View c) {
    Products.multiply(executor, Scalar.MINUS_ONE, a, b, Scalar.ONE, c);
  }

  void solve(View triangle, View b) {
    if (!b.isEmpty()) {
      Triangles.applyRecursively(executor, true, Scalar.ONE, triangle, b);
    }
  }

  /** Sets each element of an output. An input's side of 1 repeats. */
  void map(Expression formula, View output, Argument... inputs) {
    Precision arithmetic = arithmetic(output, inputs);
    Formulas.run(
        executor,
        new Elementwise(formula, arithmetic, broadcast(formula, output, inputs), List.of(output)));
  }

  /** Reduces each column of a formula's result, which has the shape of its first input. */
  void reduce(Reduce.Kind kind, Expression formula, View results, View first, Argument... others) {
    if (results.isEmpty()) {
      return;
    }
    Argument[] inputs = new Argument[1 + others.length];
    inputs[0] = first;
    System.arraycopy(others, 0, inputs, 1, others.length);
    Precision arithmetic = arithmetic(results, inputs);
    Sides sides = new Sides(broadcast(formula, first, inputs), List.of(results)).joinItems();
    executor.run(
        new Reduce(
            kind,
            formula,
            arithmetic,
            sides.inputs(),
            first.rows(),
            0,
            sides.outputs().getFirst()));
  }

  private Precision arithmetic(View output, Argument[] inputs) {
    if (output.precision() == Precision.INDEX) {
      // The host makes indices only from doubles.
      return executor.hasDoubles() ? Precision.F64 : Precision.F32;
    }
    for (Argument input : inputs) {
      if (input instanceof View view && view.isComplex()) {
        return view.precision();
      }
    }
    return output.precision();
  }

  private static List<Argument> broadcast(Expression formula, View shape, Argument[] inputs) {
    List<Argument> all = new ArrayList<>(formula.inputs());
    for (Argument input : inputs) {
      all.add(
          input instanceof View view
              ? Sides.broadcast(view, shape.rows(), shape.columns())
              : input);
    }
    all.addAll(formula.implicit());
    return all;
  }

  /** Waits for the real numbers of some workspace that has no gaps. */
  double[] read(View compact) {
    int length = Math.toIntExact(compact.rows() * compact.columns() * count);
    MemorySegment stored = hostArray(compact.precision(), length);
    executor.read(compact.memory(), 0, HostData.of(stored));
    double[] values = new double[length];
    Arrays.setAll(values, index -> compact.precision().load(stored, index));
    return values;
  }

  /** Sets the elements of real vectors, item after item. */
  void write(IntToDoubleFunction values, View vectors) {
    Precision real = vectors.precision();
    int length = Math.toIntExact(vectors.rows() * count);
    MemorySegment stored = hostArray(real, length);
    for (int index = 0; index < length; index++) {
      real.store(stored, index, values.applyAsDouble(index));
    }
    try (Steps own = nested()) {
      View compact = own.takeCompact(real, vectors.rows(), 1);
      executor.write(HostData.of(stored), compact.memory(), 0);
      copy(compact, vectors);
    }
  }

  /** Sets one index for each item. */
  void writeIndices(IntToLongFunction values, View indices) {
    long[] all = new long[Math.toIntExact(count)];
    Arrays.setAll(all, values);
    executor.write(
        HostData.of(MemorySegment.ofArray(all)), indices.memory(), indices.offset() * Long.BYTES);
  }

  static MemorySegment hostArray(Precision real, int length) {
    return real.isDouble()
        ? MemorySegment.ofArray(new double[length])
        : MemorySegment.ofArray(new float[length]);
  }

  /** Some rows of a matrix, from one up to another. */
  static View rows(View a, long first, long end) {
    return a.block(first, 0, end - first, a.columns());
  }

  static View columns(View a, long first, long end) {
    return a.block(0, first, a.rows(), end - first);
  }

  /** All that lies below and to the right of an element, with it. */
  static View trailing(View a, long row, long column) {
    return a.block(row, column, a.rows() - row, a.columns() - column);
  }

  static View upper(View a) {
    return a.with(Structure.DENSE.triangle(false));
  }

  static View unitLower(View a) {
    return a.with(Structure.DENSE.triangle(true).as(Structure.Kind.UNIT_DIAGONAL));
  }
}
