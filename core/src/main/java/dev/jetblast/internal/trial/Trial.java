package dev.jetblast.internal.trial;

import dev.jetblast.BandMatrix;
import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import dev.jetblast.F32;
import dev.jetblast.IndexBuffer;
import dev.jetblast.Layout;
import dev.jetblast.MatrixBatch;
import dev.jetblast.MatrixOperand;
import dev.jetblast.Triangle;
import dev.jetblast.TriangularMatrix;
import dev.jetblast.TriangularOperand;
import dev.jetblast.VectorOperand;
import dev.jetblast.internal.trial.Call.Form;
import dev.jetblast.internal.trial.Operand.Extent;
import dev.jetblast.internal.trial.Values.Part;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** A call with its operands on a queue, which it closes. For one thread. */
public final class Trial<T extends ElementType> implements AutoCloseable {
  static final Part WHOLE = (_, _) -> true;
  static final Part LOWER = (row, column) -> row >= column;

  /** A whole number of the widest loads in every type. */
  private static final long GAP = 8;

  /** Elements after the last, which show a write past the end. */
  private static final long GUARD = 64;

  /** An operand and the view of it, or of its first item. */
  record Viewed<T extends ElementType, V>(Operand<T> operand, V view) {
    Values values() {
      return operand.values;
    }

    void becomes(Values result) {
      operand.becomes(result);
    }
  }

  final Blas blas;
  final Call call;
  final T type;

  /** The factor of the product; complex where the type is. */
  final Complex alpha;

  /** The factor of the output. */
  final Complex beta;

  private final Layout layout;
  private final long gap;
  private final long guard;
  private final Arena arena = Arena.ofConfined();
  private final List<Operand<?>> operands = new ArrayList<>();
  private final List<Runnable> restorers = new ArrayList<>();
  private final List<Supplier<Optional<String>>> otherFaults = new ArrayList<>();
  private int seeds;
  private boolean needsItsValues;
  private Runnable action = () -> {};

  private Trial(Blas blas, Call call, T type, long guard) {
    this.guard = guard;
    this.blas = blas;
    this.call = call;
    this.type = type;
    alpha = new Complex(2, type.isComplex() ? -1 : 0);
    beta = new Complex(call.has(Form.ADDING) ? -1 : 0, 0);
    layout = call.has(Form.ROW_MAJOR) ? Layout.ROW_MAJOR : Layout.COLUMN_MAJOR;
    gap = call.has(Form.PADDED) ? GAP : 0;
  }

  /** Allocates the operands, but works out none of their elements yet. */
  public static Trial<?> of(Blas blas, Call call) {
    return withGuard(blas, call, GUARD);
  }

  /** As {@link #of}, but buffers end with their last element, for tools that watch past it. */
  public static Trial<?> unguarded(Blas blas, Call call) {
    return withGuard(blas, call, 0);
  }

  private static Trial<?> withGuard(Blas blas, Call call, long guard) {
    Trial<?> trial = new Trial<>(blas, call, call.type(), guard);
    try {
      call.routine().setUp().accept(trial);
      return trial;
    } catch (RuntimeException failure) {
      trial.close();
      throw failure;
    }
  }

  /** Makes the call on exact inputs, and describes the first fault in any buffer. */
  public Optional<String> check() {
    operands.forEach(operand -> operand.reset(arena));
    action.run();
    for (int index = 0; index < operands.size(); index++) {
      Optional<String> fault = operands.get(index).firstFault(arena);
      if (fault.isPresent()) {
        return Optional.of("in operand " + (index + 1) + ", " + fault.get());
      }
    }
    return otherFaults.stream().flatMap(fault -> fault.get().stream()).findFirst();
  }

  /** Fills the operands for calls whose results nobody reads. */
  public void prepareForTiming() {
    for (Operand<?> operand : operands) {
      if (!needsItsValues) {
        operand.fillWithNoise(arena);
        continue;
      }
      operand.reset(arena);
      if (operand.isOutput()) {
        restorers.add(operand.restorer(blas));
      }
    }
  }

  /** Queues the call so many times, and waits. */
  public void repeat(long times) {
    for (long done = 0; done < times; done++) {
      restorers.forEach(Runnable::run);
      action.run();
    }
    blas.finish();
  }

  @Override
  public void close() {
    try (arena) {
      blas.close();
    }
  }

  void runs(Runnable routine) {
    action = routine;
  }

  /** For a routine that would soon work on infinities if it were given its own output. */
  void runsInPlace(Runnable routine) {
    needsItsValues = true;
    action = routine;
  }

  /** For a routine that returns a number, which may be off by a share of the one wanted. */
  void returns(Supplier<Complex> routine, Supplier<Complex> wanted, double tolerance) {
    Complex[] returned = {Values.ZERO};
    action = () -> returned[0] = routine.get();
    otherFaults.add(
        () -> {
          Complex right = wanted.get();
          Complex error = Values.sum(returned[0], new Complex(-right.real(), -right.imaginary()));
          return Math.hypot(error.real(), error.imaginary()) <= tolerance * Math.abs(right.real())
              ? Optional.empty()
              : Optional.of("it returned " + returned[0] + ", not " + right);
        });
  }

  /** For indices that the routine writes, item after item. */
  void expects(IndexBuffer indices, LongFunction<LongStream> ofItem) {
    otherFaults.add(
        () -> {
          long[] wanted = LongStream.range(0, call.batch()).flatMap(ofItem).toArray();
          long[] actual = indices.toArray();
          int place = Arrays.mismatch(actual, wanted);
          return place < 0
              ? Optional.empty()
              : Optional.of(
                  "index "
                      + place
                      + " of "
                      + wanted.length
                      + " is "
                      + actual[place]
                      + ", not "
                      + wanted[place]);
        });
  }

  /** This trial, for a routine that takes no other type. */
  @SuppressWarnings("unchecked")
  Trial<F32> inF32() {
    return (Trial<F32>) this;
  }

  /** Other values each time. */
  Values random() {
    return Values.random(seeds++, type.isComplex());
  }

  /** What an output starts with: NaN unless beta keeps it. */
  Values kept(Values values) {
    return call.has(Form.ADDING) ? values : Values.UNREAD;
  }

  /** Expects alpha times a product, plus beta times what the output held. */
  void updates(Viewed<?, ?> output, Values product) {
    output.becomes(product.scaled(alpha).plus(output.values().scaled(beta)));
  }

  Viewed<T, DeviceVector<T>> vector(long length, Values values) {
    return vector(type, length, values);
  }

  <S extends ElementType> Viewed<S, DeviceVector<S>> vector(S of, long length, Values values) {
    Operand<S> operand = allocate(of, length, 1, length, (row, _) -> row, values);
    return new Viewed<>(operand, operand.buffer.asVector(0, length, 1));
  }

  Viewed<T, DeviceMatrix<T>> matrix(long rows, long columns, Values values) {
    return matrix(rows, columns, false, WHOLE, values);
  }

  /** A matrix of which only a part holds numbers. */
  Viewed<T, DeviceMatrix<T>> matrix(
      long rows, long columns, boolean transposed, Part part, Values values) {
    return matrix(type, rows, columns, transposed, part, values);
  }

  <S extends ElementType> Viewed<S, DeviceMatrix<S>> matrix(
      S of, long rows, long columns, boolean transposed, Part part, Values values) {
    boolean byRows = (layout == Layout.ROW_MAJOR) != transposed;
    long step = (byRows ? columns : rows) + gap;
    Operand<S> operand =
        allocate(
            of,
            rows,
            columns,
            Math.multiplyExact(step, byRows ? rows : columns),
            (row, column) ->
                !part.holds(row, column) ? -1 : byRows ? row * step + column : row + column * step,
            values);
    return new Viewed<>(
        operand,
        operand.buffer.asMatrix(
            byRows ? Layout.ROW_MAJOR : Layout.COLUMN_MAJOR, 0, rows, columns, step));
  }

  static Part band(long below, long above) {
    return (row, column) -> row - column <= below && column - row <= above;
  }

  Viewed<T, BandMatrix<T>> band(long rows, long columns, long below, long above, Values values) {
    long step = below + above + 1 + gap;
    Part part = band(below, above);
    Operand<T> operand =
        allocate(
            type,
            rows,
            columns,
            step * columns,
            (row, column) -> part.holds(row, column) ? above + row - column + column * step : -1,
            values);
    return new Viewed<>(
        operand, operand.buffer.asBand(Layout.COLUMN_MAJOR, 0, rows, columns, below, above, step));
  }

  Viewed<T, TriangularMatrix<T>> packedLower(long size, Values values) {
    Operand<T> operand =
        allocate(
            type,
            size,
            size,
            size * (size + 1) / 2,
            (row, column) -> row < column ? -1 : row + column * (2 * size - column - 1) / 2,
            values);
    return new Viewed<>(
        operand, operand.buffer.asPacked(Layout.COLUMN_MAJOR, 0, size, Triangle.LOWER));
  }

  /** All items of a matrix. */
  <S extends ElementType> MatrixOperand<S> matrices(Viewed<S, DeviceMatrix<S>> matrix) {
    Extent extent = matrix.operand.extent;
    return call.has(Form.LISTED)
        ? matrix.view.batch(blas.offsets(starts(extent)))
        : extent.count() == 1 ? matrix.view : matrix.view.batch(extent.count(), extent.stride());
  }

  /** The lower triangles of all items. */
  TriangularOperand<T> triangles(Viewed<T, DeviceMatrix<T>> matrix) {
    return matrices(matrix) instanceof MatrixBatch<T> batch
        ? batch.triangular(Triangle.LOWER)
        : matrix.view.triangular(Triangle.LOWER);
  }

  /** All items of a vector. */
  <S extends ElementType> VectorOperand<S> vectors(Viewed<S, DeviceVector<S>> vector) {
    Extent extent = vector.operand.extent;
    return call.has(Form.LISTED)
        ? vector.view.batch(blas.offsets(starts(extent)))
        : extent.count() == 1 ? vector.view : vector.view.batch(extent.count(), extent.stride());
  }

  private static long[] starts(Extent extent) {
    return LongStream.range(0, extent.count()).map(item -> item * extent.stride()).toArray();
  }

  private <S extends ElementType> Operand<S> allocate(
      S of, long rows, long columns, long itemLength, Operand.Placement placement, Values values) {
    long stride = itemLength + gap;
    DeviceBuffer<S> buffer = blas.allocate(of, Math.multiplyExact(stride, call.batch()) + guard);
    Operand<S> operand =
        new Operand<>(buffer, new Extent(rows, columns, call.batch(), stride, placement), values);
    operands.add(operand);
    return operand;
  }
}
