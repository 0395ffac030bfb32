package dev.jetblast.netlib.internal;

import dev.jetblast.BandMatrix;
import dev.jetblast.Blas;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import dev.jetblast.Layout;
import dev.jetblast.Triangle;
import dev.jetblast.TriangularMatrix;
import dev.jetblast.internal.standin.HostOperand;
import dev.jetblast.internal.standin.Location;
import dev.jetblast.internal.standin.Shape;
import org.jspecify.annotations.Nullable;

/**
 * A vector or a matrix in a caller's {@code float[]} or {@code double[]}. It is checked against the
 * array when it is made.
 *
 * @param step its increment or leading dimension
 * @param copy where routines find it instead of in the array, if it has been copied
 */
record Operand(Object array, int offset, int step, Shape shape, @Nullable Location copy) {
  static Operand vector(Object array, int offset, int increment, int length) {
    long span = (length - 1L) * Math.abs((long) increment) + 1;
    return checked(array, offset, increment, Shape.dense(length, 1), span);
  }

  static Operand matrix(Object array, int offset, int leadingDimension, int rows, int columns) {
    long span = rows == 0 || columns == 0 ? 0 : (columns - 1L) * leadingDimension + rows;
    return checked(array, offset, leadingDimension, Shape.dense(columns, rows), span);
  }

  /** A matrix that has so many rows and columns once its option is applied. */
  static Operand matrix(
      Object array, int offset, int leadingDimension, int rows, int columns, boolean transposed) {
    return matrix(
        array, offset, leadingDimension, transposed ? columns : rows, transposed ? rows : columns);
  }

  static Operand band(
      Object array, int offset, int leadingDimension, int rows, int columns, int below, int above) {
    Shape shape = new Shape(columns, rows, above, below, true);
    return checked(array, offset, leadingDimension, shape, shape.span(leadingDimension));
  }

  static Operand triangle(Object array, int offset, int leadingDimension, int size, String uplo) {
    boolean lower = Arguments.is(uplo, 'L');
    Shape shape = new Shape(size, size, lower ? 0 : size, lower ? size : 0, false);
    return checked(array, offset, leadingDimension, shape, shape.span(leadingDimension));
  }

  static Operand bandTriangle(
      Object array, int offset, int leadingDimension, int size, int bandwidth, String uplo) {
    int below = Arguments.is(uplo, 'L') ? bandwidth : 0;
    return band(array, offset, leadingDimension, size, size, below, bandwidth - below);
  }

  /** A packed triangle is the one kind of matrix with a step of 0. */
  static Operand packed(Object array, int offset, int size) {
    Shape shape = Shape.packed(size);
    return checked(array, offset, 0, shape, shape.length());
  }

  private static Operand checked(Object array, int offset, int step, Shape shape, long span) {
    int length = Elements.length(array);
    if (offset < 0 || (span > 0 && offset + span > length)) {
      throw new IndexOutOfBoundsException(
          "Index %s out of bounds for length %s"
              .formatted(offset < 0 ? offset : offset + span - 1, length));
    }
    return new Operand(array, offset, step, shape, null);
  }

  /** The number of stored columns, or of a vector's elements. */
  int lines() {
    return (int) shape.lines();
  }

  HostOperand onHost(boolean read, boolean written) {
    return new HostOperand(
        Elements.segment(array), (long) offset * Elements.bytes(array), shape, step, read, written);
  }

  Operand at(Location location) {
    return new Operand(array, offset, step, shape, location);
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
  TriangularMatrix<ElementType> asTriangle(Blas blas, String uplo, int size) {
    Triangle triangle = Arguments.is(uplo, 'L') ? Triangle.LOWER : Triangle.UPPER;
    if (step == 0) {
      Location at = location(blas);
      return at.buffer().asPacked(Layout.COLUMN_MAJOR, at.offset(), size, triangle);
    }
    return shape.band()
        ? asBand(blas, false).triangular(triangle)
        : asMatrix(blas).triangular(triangle);
  }

  /** The matrix of a triangular product or solve, with its options applied. */
  TriangularMatrix<ElementType> asTriangular(
      Blas blas, String uplo, String trans, String diag, int size) {
    TriangularMatrix<ElementType> stored = asTriangle(blas, uplo, size);
    TriangularMatrix<ElementType> plain = Arguments.is(diag, 'U') ? stored.unitDiagonal() : stored;
    return Arguments.is(trans, 'N') ? plain : plain.transposed();
  }

  @SuppressWarnings("unchecked") // All arrays of a call have one type, and buffers check it too.
  private Location location(Blas blas) {
    if (copy != null) {
      return copy;
    }
    DeviceBuffer<?> buffer =
        array instanceof double[] doubles ? blas.wrap(doubles) : blas.wrap((float[]) array);
    return new Location((DeviceBuffer<ElementType>) buffer, offset, step);
  }
}
