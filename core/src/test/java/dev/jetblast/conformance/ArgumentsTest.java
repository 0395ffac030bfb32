package dev.jetblast.conformance;

import static dev.jetblast.ElementType.C32;
import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.Layout.COLUMN_MAJOR;
import static dev.jetblast.Layout.ROW_MAJOR;
import static dev.jetblast.Triangle.LOWER;
import static dev.jetblast.conformance.KnownFaultsTest.assertAll;
import static dev.jetblast.conformance.KnownFaultsTest.filled;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.Convolution;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

class ArgumentsTest {
  static void refused(String message, ThrowingCallable call) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
  }

  @OnEveryDevice
  void viewsMustLieInTheirBuffer(Device device) {
    try (Blas blas = device.open()) {
      var buffer = blas.allocate(F32, 12);
      refused(
          "leading dimension 3 is too short for a 3x4 row-major",
          () -> buffer.asMatrix(ROW_MAJOR, 0, 3, 4, 3));
      refused(
          "3x4 column-major matrix at offset 1", () -> buffer.asMatrix(COLUMN_MAJOR, 1, 3, 4, 3));
      refused("vector of 7 at offset 0 with increment -2", () -> buffer.asVector(0, 7, -2));
      refused("rows is negative", () -> buffer.asRowMajor(-1, 2));
      refused(
          "item 3 of the batch (2x2) lies at elements 12 to 15",
          () -> buffer.asBatch(ROW_MAJOR, 4, 2, 2));
      refused(
          "item 1 of the batch (2x2) lies at elements -4",
          () -> buffer.asRowMajor(2, 2).batch(2, -4));
      refused("item 1 of the batch", () -> buffer.asRowMajor(2, 2).batch(blas.offsets(0, 9, 4)));
      refused("item 2 has the negative offset -4", () -> blas.offsets(0, 4, -4));
      refused(
          "block at (2, 0) does not lie in a 3x4", () -> buffer.asRowMajor(3, 4).block(2, 0, 2, 1));
      refused("no item 3", () -> buffer.asBatch(ROW_MAJOR, 3, 2, 2).item(3));
      refused("reaches past", () -> buffer.write(11, new float[2]));
      refused("pairs", () -> blas.upload(C32, new float[3]));
    }
  }

  @OnEveryDevice
  void operandsMustAgree(Device device) {
    try (Blas blas = device.open()) {
      var input = blas.allocate(F32, 24);
      var output = blas.upload(filled(24, 7));
      var c = output.asBatch(ROW_MAJOR, 3, 2, 2);
      var as = input.asBatch(ROW_MAJOR, 3, 2, 2);
      var three = input.asVector(0, 3, 1);
      refused(
          "a (2x3) times b (2x2) does not give c (2x2)",
          () -> blas.gemm(1, input.asRowMajor(2, 3), as, 0, c));
      refused(
          "b has 2 items, but c has 3",
          () -> blas.gemm(1, as, input.asBatch(ROW_MAJOR, 2, 2, 2), 0, c));
      refused(
          "a has 1 items, but c has 3",
          () -> blas.gemm(1, as.item(0).batch(blas.offsets(0)), as, 0, c));
      refused(
          "beta has 2 values, but c has 3 items",
          () -> blas.gemm(three, as, as, three.slice(0, 2), c));
      refused(
          "alpha has an imaginary part",
          () -> blas.gemm(new Complex(0, 1), as, as, new Complex(0, 0), c));
      refused("x has 3 elements, but y has 24", () -> blas.axpy(1, three, output.asVector()));
      refused(
          "a is 2x3, but b is 3x2",
          () -> blas.omatcopy(1, input.asRowMajor(2, 3), output.asRowMajor(3, 2)));
      refused("does not fit", () -> blas.pad(1, input.asRowMajor(2, 3), output.asRowMajor(3, 2)));
      assertAll(output.toFloatArray(), 7);

      var half = blas.<ElementType>allocate(F16, 4).asVector();
      var complex = blas.<ElementType>allocate(C32, 4).asVector();
      refused("x is F16, but y is C32", () -> blas.copy(half, complex));
      refused("cannot be a conjugated view", () -> blas.copy(complex, complex.conjugated()));
    }
  }

  @OnEveryDevice
  void anOutputMustNotOverlapAnInput(Device device) {
    try (Blas blas = device.open()) {
      var buffer = blas.upload(filled(16, 1));
      var whole = buffer.asColumnMajor(4, 4);
      var corner = whole.block(0, 0, 2, 2);
      refused(
          "a (4x4) shares elements with the output c", () -> blas.gemm(1, whole, whole, 0, whole));
      refused("shares elements", () -> blas.gemm(1, corner, corner, 0, whole.block(1, 1, 2, 2)));
      refused("shares elements", () -> blas.omatcopy(1, whole.transposed(), whole));
      refused("shares elements", () -> blas.axpy(1, whole.row(1), whole.column(2)));
      refused(
          "shares elements", () -> blas.copy(buffer.asVector(0, 4, -1), buffer.asVector(0, 4, 1)));
      refused(
          "x, item 1 (2x1) shares elements with the output y, item 0",
          () ->
              blas.copy(
                  buffer.asVector(0, 2, 1).batch(blas.offsets(0, 9)),
                  buffer.asVector(8, 2, 1).batch(2, 4)));
      assertAll(buffer.toFloatArray(), 1);
    }
  }

  @OnEveryDevice
  void blocksOfOneMatrixInterleaveWithoutOverlap(Device device) {
    try (Blas blas = device.open()) {
      var whole = blas.upload(filled(16, 1)).asColumnMajor(4, 4);
      var corner = whole.block(0, 0, 2, 2);
      blas.gemm(1, corner, corner, 1, corner.batch(blas.offsets(new int[] {10, 2, 8})));
      blas.axpy(1, whole.row(0), whole.row(1));
      assertThat(whole.toFloatArray())
          .containsExactly(1, 2, 3, 3, 1, 2, 3, 3, 3, 6, 3, 3, 3, 6, 3, 3);
      assertThat(whole.diagonal().toFloatArray()).containsExactly(1, 2, 3, 3);
    }
  }

  @OnEveryDevice
  void emptyBatchesDoNothing(Device device) {
    try (Blas blas = device.open()) {
      var none = blas.allocate(F32, 0).asBatch(ROW_MAJOR, 0, 4, 4);
      var one = blas.upload(filled(16, 1)).asRowMajor(4, 4);
      blas.gemm(1, none, one, 0, none);
      blas.gemm(1, none, none, 0, one.batch(blas.offsets()));
      assertThat(none.toFloatArray()).isEmpty();
      assertAll(one.toFloatArray(), 1);
    }
  }

  @OnEveryDevice
  void whatIsClosedIsRefused(Device device) {
    Blas blas = device.open();
    var x = blas.allocate(F32, 4);
    var y = blas.allocate(F32, 4);
    var offsets = blas.offsets(0);
    x.close();
    x.close();
    offsets.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> blas.copy(x.asVector(), y.asVector()))
        .withMessage("copy: the buffer of x is closed");
    assertThatIllegalStateException().isThrownBy(x::toFloatArray);
    assertThatIllegalStateException()
        .isThrownBy(() -> blas.copy(y.asVector(), y.asVector().batch(offsets)));
    blas.close();
    blas.close();
    assertThatIllegalStateException().isThrownBy(y::toFloatArray);
    assertThatIllegalStateException().isThrownBy(() -> blas.allocate(F32, 1));
    assertThatIllegalStateException().isThrownBy(blas::finish);
  }

  @OnEveryAccelerator
  void aBufferOfAnotherDeviceIsRefused(Device device) {
    try (Blas blas = device.open();
        Blas host = Device.of("cpu").open()) {
      var here = blas.allocate(F32, 4).asVector();
      var there = host.allocate(F32, 4).asVector();
      refused("x is on another device", () -> blas.copy(there, here));
      refused("x is on another device", () -> host.copy(here, there));
      refused(
          "offsets of y are on another device", () -> blas.copy(here, here.batch(host.offsets(0))));
    }
  }

  @OnEveryDevice
  void structuredOperandsAreChecked(Device device) {
    try (Blas blas = device.open()) {
      var input = blas.allocate(F32, 9);
      var output = blas.upload(filled(9, 7));
      var square = input.asRowMajor(3, 3);
      var c = output.asRowMajor(3, 3);
      var packed = input.asPacked(ROW_MAJOR, 0, 3, LOWER);
      var band = output.asBand(ROW_MAJOR, 0, 3, 3, 1, 0, 2).symmetric(LOWER);
      refused("2x3 matrix is not square", () -> input.asRowMajor(2, 3).triangular(LOWER));
      refused("leading dimension 2 is too short", () -> input.asBand(ROW_MAJOR, 0, 3, 3, 1, 1, 2));
      refused("reaches past", () -> input.asBand(ROW_MAJOR, 2, 3, 3, 1, 1, 3));
      refused("packed 4x4 triangle", () -> input.asPacked(ROW_MAJOR, 0, 4, LOWER));
      refused(
          "a (3x3) times x (2x1) does not give y (3x1)",
          () -> blas.gemv(1, square, input.asVector(0, 2, 1), 0, c.row(0)));
      refused(
          "x has increment 0", () -> blas.gemv(1, square, input.asVector(0, 3, 0), 0, c.row(0)));
      refused("x has increment 0", () -> blas.scal(2, output.asVector(0, 3, 0)));
      refused("band or packed storage", () -> blas.trsm(1, packed, c));
      refused("band storage", () -> blas.syr(1, square.row(0), band));
      refused(
          "unit diagonal",
          () -> blas.gemmt(1, square, square, 0, c.triangular(LOWER).unitDiagonal()));
      refused(
          "b (3x2) times a (3x3)",
          () -> blas.trmm(1, c.block(0, 0, 3, 2), square.triangular(LOWER)));
      refused("shares elements", () -> blas.trsv(c.triangular(LOWER), c.row(2)));
      refused("shares elements", () -> blas.swap(c.row(0), c.column(0)));
      refused("y has 9", () -> blas.dot(square.row(0), input.asVector()));
      refused("result has 3 elements", () -> blas.nrm2(square.row(0), c.row(0)));
      refused("result is F16", () -> blas.nrm2(square.row(0), blas.allocate(F16, 1).asVector()));
      refused(
          "use dotu or dotc",
          () -> blas.dot(blas.allocate(C32, 1).asVector(), blas.allocate(C32, 1).asVector()));
      refused(
          "patches is 3x3, but the convolution needs 4x4",
          () -> blas.im2col(Convolution.of(1, 3, 3, 2, 2), input.asVector(), c));
      refused("a stride is 0", () -> Convolution.of(1, 3, 3, 2, 2).withStride(0, 1));
      assertAll(output.toFloatArray(), 7);
    }
  }

  @OnEveryDevice
  void theUnusedTriangleMayHoldAnotherOperand(Device device) {
    try (Blas blas = device.open()) {
      var matrix = blas.upload(new float[] {1, 2, 3, 4}).asRowMajor(2, 2);
      blas.trmv(matrix.triangular(LOWER).unitDiagonal(), matrix.row(0));
      assertThat(matrix.toFloatArray()).containsExactly(1, 5, 3, 4);
    }
  }

  @OnEveryDevice
  void aBatchThatCannotExistIsRefused(Device device) {
    try (Blas blas = device.open()) {
      refused("rows is negative", () -> blas.allocateBatch(F32, ROW_MAJOR, 2, -1, -1));
      refused("2^63", () -> blas.allocateBatch(F32, ROW_MAJOR, 1L << 32, 1L << 32, 1));
    }
  }
}
