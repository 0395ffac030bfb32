package dev.jetblast.cli;

import static dev.jetblast.Layout.ROW_MAJOR;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.MatrixOperand;
import dev.jetblast.cli.npy.DataType;
import dev.jetblast.cli.npy.NpyArray;
import dev.jetblast.cli.npy.Shape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * NumPy's rules for {@code alpha * a @ b + beta * c}: shapes, broadcasting and the result's type.
 */
final class Matmul {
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
        "cannot multiply "
            + a.name()
            + " "
            + a.shape()
            + " by "
            + b.name()
            + " "
            + b.shape()
            + ": "
            + cause);
  }

  NpyArray compute(Blas blas, Arena arena) {
    DeviceBuffer<ElementType> result =
        c == null
            ? blas.allocate(type.element(), resultShape.size())
            : blas.upload(type.element(), c.inRowOrder(type, resultShape, arena));
    if (resultShape.size() > 0) {
      blas.gemm(
          alpha,
          operand(blas, a, aShape, arena),
          operand(blas, b, bShape, arena),
          beta,
          result.asBatch(ROW_MAJOR, items.size(), aShape.fromEnd(1), bShape.fromEnd(0)));
    }
    MemorySegment data = arena.allocate(resultShape.size() * type.bytes());
    result.read(0, data);
    return NpyArray.of("the result", type, resultShape, data);
  }

  private MatrixOperand<ElementType> operand(Blas blas, NpyArray array, Shape shape, Arena arena) {
    long rows = shape.fromEnd(1);
    long columns = shape.fromEnd(0);
    Shape own = shape.withoutLast(2);
    var first =
        blas.upload(type.element(), array.inRowOrder(type, array.shape(), arena))
            .asRowMajor(rows, columns);
    if (own.size() == 1) {
      return first;
    }
    if (own.size() == items.size()) {
      return first.batch(items.size(), rows * columns);
    }
    long[] strides = own.stridesWithin(items, false);
    return first.batch(
        blas.offsets(
            LongStream.range(0, items.size())
                .map(item -> items.position(item, strides) * rows * columns)
                .toArray()));
  }
}
