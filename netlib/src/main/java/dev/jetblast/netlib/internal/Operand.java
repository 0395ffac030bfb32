package dev.jetblast.netlib.internal;

import dev.jetblast.BandMatrix;
import dev.jetblast.Blas;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import dev.jetblast.Layout;
import dev.jetblast.SymmetricMatrix;
import dev.jetblast.Triangle;
import dev.jetblast.TriangularMatrix;
import dev.jetblast.internal.standin.HostOperand;
import dev.jetblast.internal.standin.Location;
import dev.jetblast.internal.standin.Shape;
import org.jspecify.annotations.Nullable;

/**
 * A vector or a matrix in a caller's {@code float[]} or {@code double[]}. It is checked against the
 * array when it is used, since a bad size comes first and an empty call checks no array.
 *
 * @param step its increment or leading dimension
 * @param span the elements from its first to its last
 * @param copy where routines find it instead of in the array, if it has been copied
 */
record Operand(
    Object array, int offset, int step, Shape shape, long span, @Nullable Location copy) {
  static Operand vector(Object array, int offset, int increment, int length) {
    long span = (length - 1L) * Math.abs((long) increment) + 1;
    return new Operand(array, offset, increment, Shape.dense(length, 1), span, null);
  }

  static Operand matrix(Object array, int offset, int leadingDimension, int rows, int columns) {
    long span = rows == 0 || columns == 0 ? 0 : (columns - 1L) * leadingDimension + rows;
    return new Operand(array, offset, leadingDimension, Shape.dense(columns, rows), span, null);
  }

  static Operand band(
      Object array, int offset, int leadingDimension, int rows, int columns, int below, int above) {
    Shape shape = new Shape(columns, rows, above, below, true);
    return new Operand(array, offset, leadingDimension, shape, shape.span(leadingDimension), null);
  }

  static Operand triangle(Object array, int offset, int leadingDimension, int size, boolean lower) {
    Shape shape = new Shape(size, size, lower ? 0 : size, lower ? size : 0, false);
    return new Operand(array, offset, leadingDimension, shape, shape.span(leadingDimension), null);
  }

  /** A packed triangle is the one kind of matrix with a step of 0. */
  static Operand packed(Object array, int offset, int size) {
    Shape shape = Shape.packed(size);
    return new Operand(array, offset, 0, shape, shape.length(), null);
  }

  Operand inBounds() {
    int length = Elements.length(array);
    if (offset < 0 || (span > 0 && offset + span > length)) {
      throw new IndexOutOfBoundsException(
          "Index %s out of bounds for length %s"
              .formatted(offset < 0 ? offset : offset + span - 1, length));
    }
    return this;
  }

  /** The number of stored columns, or of a vector's elements. */
  int lines() {
    return (int) shape.lines();
  }

  HostOperand onHost(boolean read, boolean written) {
    return new HostOperand(
        Elements.segment(inBounds().array),
        (long) offset * Elements.bytes(array),
        shape,
        step,
        read,
        written);
  }

  Operand at(Location location) {
    return new Operand(array, offset, step, shape, span, location);
  }

  DeviceVector<ElementType> asVector(Blas blas) {
    Location at = location(blas);
    return at.buffer().asVector(at.offset(), shape.lines(), at.step());
  }

  DeviceMatrix<ElementType> asMatrix(Blas blas, boolean transposed) {
    Location at = location(blas);
    DeviceMatrix<ElementType> stored =
        at.buffer()
            .asMatrix(Layout.COLUMN_MAJOR, at.offset(), shape.length(), shape.lines(), at.step());
    return transposed ? stored.transposed() : stored;
  }

  DeviceMatrix<ElementType> asMatrix(Blas blas) {
    return asMatrix(blas, false);
  }

  BandMatrix<ElementType> asBand(Blas blas, boolean transposed) {
    Location at = location(blas);
    BandMatrix<ElementType> stored =
        at.buffer()
            .asBand(
                Layout.COLUMN_MAJOR,
                at.offset(),
                shape.length(),
                shape.lines(),
                shape.after(),
                shape.before(),
                at.step());
    return transposed ? stored.transposed() : stored;
  }

  /** The stored triangle, in any storage. */
  private TriangularMatrix<ElementType> asTriangle(Blas blas, boolean lower, int size) {
    Triangle triangle = lower ? Triangle.LOWER : Triangle.UPPER;
    if (step == 0) {
      Location at = location(blas);
      return at.buffer().asPacked(Layout.COLUMN_MAJOR, at.offset(), size, triangle);
    }
    return shape.band()
        ? asBand(blas, false).triangular(triangle)
        : asMatrix(blas).triangular(triangle);
  }

  SymmetricMatrix<ElementType> asSymmetric(Blas blas, boolean lower, int size) {
    return asTriangle(blas, lower, size).symmetric();
  }

  /** The matrix of a triangular product or solve, with its options applied. */
  TriangularMatrix<ElementType> asTriangular(
      Blas blas, boolean lower, boolean transposed, boolean unit, int size) {
    TriangularMatrix<ElementType> stored = asTriangle(blas, lower, size);
    TriangularMatrix<ElementType> plain = unit ? stored.unitDiagonal() : stored;
    return transposed ? plain.transposed() : plain;
  }

  @SuppressWarnings("unchecked") // All arrays of a call have one type, and buffers check it too.
  private Location location(Blas blas) {
    if (copy != null) {
      return copy;
    }
    DeviceBuffer<?> buffer =
        inBounds().array instanceof double[] doubles
            ? blas.wrap(doubles)
            : blas.wrap((float[]) array);
    return new Location((DeviceBuffer<ElementType>) buffer, offset, step);
  }
}
