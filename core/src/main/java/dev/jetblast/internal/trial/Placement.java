package dev.jetblast.internal.trial;

import dev.jetblast.BandMatrix;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.DeviceVector;
import dev.jetblast.Layout;
import dev.jetblast.MatrixBatch;
import dev.jetblast.MatrixOperand;
import dev.jetblast.Offsets;
import dev.jetblast.Triangle;
import dev.jetblast.TriangularOperand;
import dev.jetblast.VectorOperand;
import dev.jetblast.internal.trial.Arrangement.Spacing;
import dev.jetblast.internal.trial.MatrixShape.Kind;
import dev.jetblast.internal.trial.MatrixShape.Storage;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The position in a buffer of each element of a batch, worked out from the reference BLAS's
 * documentation of its storage formats, and the library's view of the same elements.
 */
public final class Placement {
  public final MatrixShape shape;
  public final Arrangement arrangement;

  /** The leading dimension, or the increment of a vector. */
  public final long leading;

  /** The items that are stored, which is 1 if one serves the whole batch. */
  public final long items;

  /** The elements from the first to the last of an item. */
  final long span;

  /** The distance between the starts of neighbouring items. */
  public final long step;

  private final long count;
  private final boolean byRows;
  private final long @Nullable [] order;

  /**
   * @param increment of a vector; a matrix ignores it
   * @param random shuffles the items, if the arrangement says so
   */
  public Placement(
      MatrixShape shape, long count, Arrangement arrangement, long increment, Random random) {
    this.shape = shape;
    this.count = count;
    this.arrangement = arrangement;
    byRows = arrangement.rowsAreLines();
    long line =
        shape.storage() == Storage.BAND
            ? shape.below() + shape.above() + 1
            : byRows ? shape.columns() : shape.rows();
    leading = shape.kind() == Kind.VECTOR ? increment : line + arrangement.lineGap();
    long lastRow = Math.min(shape.rows(), shape.columns() + shape.below()) - 1;
    long lastColumn = Math.min(shape.columns(), shape.rows() + shape.above()) - 1;
    span =
        Math.multiplyExact(shape.rows(), shape.columns()) == 0
            ? 0
            : 1 + inItem(leading < 0 ? 0 : lastRow, lastColumn);
    step = span + arrangement.itemGap();
    Spacing spacing = arrangement.spacing();
    items = spacing == Spacing.SINGLE || spacing == Spacing.STRIDE_ZERO ? 1 : count;
    order = spacing == Spacing.SHUFFLED ? shuffled(count, random) : null;
  }

  private static long[] shuffled(long count, Random random) {
    long[] items = LongStream.range(0, count).toArray();
    for (int last = items.length - 1; last > 0; last--) {
      int other = random.nextInt(last + 1);
      long item = items[last];
      items[last] = items[other];
      items[other] = item;
    }
    return items;
  }

  /** The length of a buffer that ends with the last element. */
  public long length() {
    return Math.addExact(Math.multiplyExact(items - 1, step), arrangement.offset() + span);
  }

  long start(long item) {
    long slot =
        order != null
            ? order[(int) item]
            : arrangement.spacing() == Spacing.BACKWARDS ? items - 1 - item : item;
    return arrangement.offset() + slot * step;
  }

  /** Where each item starts. */
  public long[] starts() {
    return LongStream.range(0, items).map(this::start).toArray();
  }

  /** The position of an element, or -1 if it is not stored. */
  public long position(long item, long row, long column) {
    return shape.stores(row, column) ? start(item) + inItem(row, column) : -1;
  }

  private long inItem(long row, long column) {
    if (shape.kind() == Kind.VECTOR) {
      return leading * (leading < 0 ? row + 1 - shape.rows() : row);
    }
    long line = byRows ? row : column;
    long place = byRows ? column : row;
    return switch (shape.storage()) {
      case FULL -> line * leading + place;
      case BAND -> line * leading + place - line + (byRows ? shape.below() : shape.above());
      case PACKED ->
          place + line * (shape.lower() != byRows ? 2 * shape.rows() - line - 1 : line + 1) / 2;
    };
  }

  /**
   * A {@code VectorOperand}, {@code MatrixOperand}, {@code BandMatrix} or {@code
   * TriangularOperand}, as the shape requires.
   *
   * @param offsets uploads the offsets of a batch that has them
   */
  public Object view(DeviceBuffer<?> buffer, Function<long[], Offsets> offsets) {
    Spacing spacing = arrangement.spacing();
    boolean listed = spacing == Spacing.SHUFFLED || spacing == Spacing.LISTED;
    long origin = listed ? arrangement.offset() : start(0);
    long stride = spacing == Spacing.STRIDE_ZERO ? 0 : spacing == Spacing.BACKWARDS ? -step : step;
    Offsets list =
        listed ? offsets.apply(Arrays.stream(starts()).map(at -> at - origin).toArray()) : null;
    if (shape.kind() == Kind.VECTOR) {
      DeviceVector<?> one = buffer.asVector(origin, shape.rows(), leading);
      VectorOperand<?> all =
          list != null
              ? one.batch(list)
              : spacing == Spacing.SINGLE ? one : one.batch(count, stride);
      return arrangement.conjugate() ? all.conjugated() : all;
    }
    boolean transposed = arrangement.transposed();
    Layout layout = arrangement.layout();
    long rows = transposed ? shape.columns() : shape.rows();
    long columns = transposed ? shape.rows() : shape.columns();
    Triangle triangle = shape.lower() != transposed ? Triangle.LOWER : Triangle.UPPER;
    if (shape.storage() == Storage.PACKED) {
      return oriented(buffer.asPacked(layout, origin, rows, triangle));
    }
    if (shape.storage() == Storage.BAND) {
      long below = transposed ? shape.above() : shape.below();
      long above = transposed ? shape.below() : shape.above();
      BandMatrix<?> band = buffer.asBand(layout, origin, rows, columns, below, above, leading);
      if (shape.kind() != Kind.GENERAL) {
        return oriented(band.triangular(triangle));
      }
      band = arrangement.conjugate() ? band.adjoint().transposed() : band;
      return transposed ? band.transposed() : band;
    }
    DeviceMatrix<?> one = buffer.asMatrix(layout, origin, rows, columns, leading);
    MatrixOperand<?> all =
        list != null ? one.batch(list) : spacing == Spacing.SINGLE ? one : one.batch(count, stride);
    if (shape.kind() != Kind.GENERAL) {
      return oriented(
          all instanceof MatrixBatch<?> batch
              ? batch.triangular(triangle)
              : one.triangular(triangle));
    }
    all = arrangement.conjugate() ? all.conjugated() : all;
    return transposed ? all.transposed() : all;
  }

  private TriangularOperand<?> oriented(TriangularOperand<?> stored) {
    TriangularOperand<?> view =
        shape.kind() == Kind.UNIT_TRIANGULAR ? stored.unitDiagonal() : stored;
    view = arrangement.conjugate() ? view.adjoint().transposed() : view;
    return arrangement.transposed() ? view.transposed() : view;
  }
}
