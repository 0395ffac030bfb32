package dev.jetblast.cli;

import static dev.jetblast.Layout.ROW_MAJOR;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.Device;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.MatrixOperand;
import dev.jetblast.Offsets;
import dev.jetblast.cli.npy.DataType;
import dev.jetblast.cli.npy.NpyArray;
import dev.jetblast.cli.npy.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * NumPy's rules for {@code alpha * a @ b + beta * c}: shapes, broadcasting and the result's type.
 */
final class Matmul {
  /** Broadcast items are listed on the heap, and small files can ask for billions of them. */
  private static final long MOST_LISTED = 1 << 20;

  private final Complex alpha;
  private final Complex beta;
  private final NpyArray a;
  private final NpyArray b;
  private final @Nullable NpyArray c;
  private final Shape aShape;
  private final Shape bShape;
  private final Shape items;
  private final Shape resultShape;
  private final DataType type;

  /** Checks the operands, so that a mistake is reported before a device is opened. */
  Matmul(Complex alpha, NpyArray a, NpyArray b, Complex beta, @Nullable NpyArray c) {
    this.alpha = alpha;
    this.beta = beta;
    this.a = a;
    this.b = b;
    this.c = c;
    for (NpyArray factor : List.of(a, b)) {
      if (factor.shape().rank() == 0) {
        throw new IllegalArgumentException(factor.name() + ": holds a scalar, not a matrix");
      }
    }
    // A vector is a row on the left and a column on the right, and that axis is dropped again.
    aShape = a.shape().rank() == 1 ? Shape.of(1).followedBy(a.shape()) : a.shape();
    bShape = b.shape().rank() == 1 ? b.shape().followedBy(Shape.of(1)) : b.shape();
    if (aShape.fromEnd(0) != bShape.fromEnd(1)) {
      throw mismatch("the inner sizes differ");
    }
    items =
        aShape
            .withoutLast(2)
            .broadcastWith(bShape.withoutLast(2))
            .orElseThrow(() -> mismatch("the batch sizes differ"));
    resultShape =
        items
            .followedBy(a.shape().rank() == 1 ? Shape.of() : Shape.of(aShape.fromEnd(1)))
            .followedBy(b.shape().rank() == 1 ? Shape.of() : Shape.of(bShape.fromEnd(0)));
    if (c != null && c.shape().broadcastWith(resultShape).filter(resultShape::equals).isEmpty()) {
      throw new IllegalArgumentException(
          c.name() + ": has shape " + c.shape() + ", but the product has " + resultShape);
    }
    DataType common = a.type().promotedWith(b.type()).promotedWith(c == null ? a.type() : c.type());
    type =
        alpha.imaginary() != 0 || beta.imaginary() != 0
            ? common.promotedWith(DataType.COMPLEX64)
            : common;
    if (resultShape.bytes(type).isEmpty()) {
      throw mismatch("the result would exceed 2^63 bytes");
    }
  }

  private IllegalArgumentException mismatch(String cause) {
    return new IllegalArgumentException(
        "cannot multiply %s %s by %s %s: %s"
            .formatted(a.name(), a.shape(), b.name(), b.shape(), cause));
  }

  NpyArray compute(Blas blas, Arena arena) {
    requireRoom(blas.device());
    DeviceBuffer<ElementType> result =
        c == null
            ? blas.allocate(type.element, resultShape.size())
            : blas.upload(type.element, c.inRowOrder(type, resultShape, arena));
    if (resultShape.size() > 0) {
      multiply(blas, upload(blas, a, arena), upload(blas, b, arena), result);
    }
    MemorySegment data = arena.allocate(resultShape.size() * type.bytes());
    result.read(0, data);
    return NpyArray.of("the result", type, resultShape, data);
  }

  /** Two tiny files can have a vast product, and the system would kill a process that tried it. */
  private void requireRoom(Device device) {
    long bytes = resultShape.size() * type.bytes();
    // The host holds the result to write it, beside any copy of its own that a device on it has.
    long onHost = Device.of("cpu").memoryBytes() / (device.isGpu() ? 1 : 2);
    if (bytes > Math.min(device.memoryBytes(), onHost)) {
      throw mismatch("the result has " + bytes + " bytes, more than the memory allows");
    }
  }

  private DeviceBuffer<ElementType> upload(Blas blas, NpyArray array, Arena arena) {
    return blas.upload(type.element, array.inRowOrder(type, array.shape(), arena));
  }

  private void multiply(
      Blas blas,
      DeviceBuffer<ElementType> as,
      DeviceBuffer<ElementType> bs,
      DeviceBuffer<ElementType> result) {
    Shape cShape = items.followedBy(Shape.of(aShape.fromEnd(1), bShape.fromEnd(0)));
    for (long first = 0; first < items.size(); first += MOST_LISTED) {
      long count = Math.min(MOST_LISTED, items.size() - first);
      List<Offsets> lists = new ArrayList<>();
      blas.gemm(
          alpha,
          operand(blas, as, aShape, first, count, lists),
          operand(blas, bs, bShape, first, count, lists),
          beta,
          operand(blas, result, cShape, first, count, lists));
      lists.forEach(Offsets::close);
    }
  }

  /**
   * The matrices that serve some items of the result. Adds any list that it makes to the others.
   */
  private MatrixOperand<ElementType> operand(
      Blas blas,
      DeviceBuffer<ElementType> buffer,
      Shape shape,
      long first,
      long count,
      List<Offsets> lists) {
    long rows = shape.fromEnd(1);
    long columns = shape.fromEnd(0);
    Shape own = shape.withoutLast(2);
    if (own.size() == items.size()) {
      return buffer
          .asMatrix(ROW_MAJOR, first * rows * columns, rows, columns, columns)
          .batch(count, rows * columns);
    }
    var matrix = buffer.asRowMajor(rows, columns);
    if (own.size() == 1) {
      return matrix;
    }
    long[] strides = own.stridesWithin(items, false);
    lists.add(
        blas.offsets(
            LongStream.range(first, first + count)
                .map(item -> items.position(item, strides) * rows * columns)
                .toArray()));
    return matrix.batch(lists.getLast());
  }
}
