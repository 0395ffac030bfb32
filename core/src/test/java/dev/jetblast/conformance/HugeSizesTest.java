package dev.jetblast.conformance;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.Layout.COLUMN_MAJOR;
import static dev.jetblast.Layout.ROW_MAJOR;
import static dev.jetblast.Triangle.LOWER;
import static dev.jetblast.conformance.HugeOperands.x;
import static dev.jetblast.conformance.HugeOperands.y;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Convolution;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.ElementType;
import dev.jetblast.F32Mode;
import java.util.List;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The routines of BLAS, its extensions and LU. */
@EnabledIfSystemProperty(named = "jetblast.long", matches = "true")
class HugeSizesTest extends HugeCases {
  private DeviceBuffer<ElementType> y;

  /** Three operands, and workspace for a fourth in F32. */
  @Override
  long bytesPerElement(ElementType type) {
    return 3L * type.bytes() + Float.BYTES;
  }

  @Override
  void runCases() {
    y = operands.secondInput();
    vectors();
    squareMatrices();
    longMatrices();
    batches();
  }

  private void vectors() {
    long n = size;
    check(
        "axpy",
        n,
        () -> blas.axpy(2, x.asVector(0, n, 1), z.asVector(0, n, 1)),
        at -> 2 * x(at) + y(at));
    check(
        "reversed copy",
        n,
        () -> blas.copy(x.asVector(1, n, -1), z.asVector(0, n, 1)),
        at -> x(n - at));
    check(
        "reductions",
        () -> {
          var marks = z.asVector(0, n, 1);
          long[] places = {5, n / 2 - 1, n / 2 + 3, n - 4099, n - 1};
          blas.scal(0, marks);
          for (int index = 0; index < places.length; index++) {
            z.write(places[index], new double[] {1 << (2 * index)});
          }
          double product = sum(places.length, index -> (1 << (2 * index)) * x(places[(int) index]));
          assertThat(blas.dot(x.asVector(0, n, 1), marks)).isEqualTo(product);
          assertThat(blas.iamax(marks)).isEqualTo(n - 1);
          assertThat(blas.asum(z.asVector(1, n - 1, 1))).isEqualTo(341);
          var result = z.asVector(n, 1, 1);
          blas.gemv(1, x.asRowMajor(1, n), marks, 0, result);
          assertThat(result.toDoubleArray()).containsExactly(product);
        });
  }

  private void squareMatrices() {
    long side = squareSide();
    long all = side * side;
    var a = x.asColumnMajor(side, side);
    var c = z.asColumnMajor(side, side);
    var in = y.asVector(0, side, 1);
    var out = z.asVector(0, side, 1);
    LongToDoubleFunction mirrored =
        row -> sum(side, k -> x(Math.max(row, k) + Math.min(row, k) * side) * y(k));
    check(
        "gemv",
        side,
        () -> blas.gemv(1, a, in, 0, out),
        row -> sum(side, k -> x(row + k * side) * y(k)));
    check(
        "gemv, transposed",
        side,
        () -> blas.gemv(1, a.transposed(), in, 0, out),
        row -> sum(side, k -> x(k + row * side) * y(k)));
    check("symv", side, () -> blas.symv(1, a.symmetric(LOWER), in, 0, out), mirrored);
    check(
        "symm",
        side,
        () ->
            blas.symm(1, a.symmetric(LOWER), y.asColumnMajor(side, 1), 0, z.asColumnMajor(side, 1)),
        mirrored);
    check(
        "ger",
        all,
        () -> blas.ger(1, x.asVector(0, side, 1), in, c),
        at -> y(at) + x(at % side) * y(at / side));
    check(
        "transposing copy",
        all,
        () -> blas.omatcopy(1, a.transposed(), c),
        at -> x(at / side + at % side * side));
    check(
        "gemm of a large c",
        all,
        () -> blas.gemm(1, x.asColumnMajor(side, 8), y.asColumnMajor(8, side), 0, c),
        at -> sum(8, k -> x(at % side + k * side) * y(k + at / side * 8)));
    long width = blas.device().isGpu() ? 128 : 8;
    check(
        "gemm of a large a",
        side * width,
        () -> blas.gemm(1, a, y.asColumnMajor(side, width), 0, z.asColumnMajor(side, width)),
        at -> sum(side, k -> x(at % side + k * side) * y(k + at / side * side)));
    check(
        "gemm of a large b",
        side * width,
        () -> blas.gemm(1, y.asColumnMajor(width, side), a, 0, z.asColumnMajor(width, side)),
        at -> sum(side, k -> y(at % width + k * width) * x(k + at / width * side)));
    check(
        "syrk",
        all,
        () -> blas.syrk(1, x.asColumnMajor(side, 3), 1, c.symmetric(LOWER)),
        at ->
            y(at)
                + (at % side < at / side
                    ? 0
                    : sum(3, k -> x(at % side + k * side) * x(at / side + k * side))));
    if (x.type().equals(F32)) {
      check(
          "gemm in TF32",
          all,
          () ->
              blas.gemm(
                  1,
                  inF32(x).asRowMajor(side, 8),
                  inF32(y).asColumnMajor(8, side),
                  0,
                  inF32(z).asColumnMajor(side, side),
                  F32Mode.TF32),
          at -> sum(8, k -> x(at % side * 8 + k) * y(k + at / side * 8)));
    }
    check("trmv and trsv", () -> triangle(side));
  }

  /** The identity, with one element in each of the last rows. */
  private void triangle(long side) {
    var triangle = z.asColumnMajor(side, side).triangular(LOWER).unitDiagonal();
    blas.scal(0, z.asVector());
    for (long row = side - 5; row < side; row++) {
      z.write(row + (row - 1) * side, new double[] {2});
    }
    try (var vector = blas.allocate(z.type(), side)) {
      blas.copy(x.asVector(0, side, 1), vector.asVector());
      blas.trmv(triangle, vector.asVector());
      operands.expect(vector, side, row -> x(row) + (row < side - 5 ? 0 : 2 * x(row - 1)));
      blas.trsv(triangle, vector.asVector());
      operands.expect(vector, side, HugeOperands::x);
    }
  }

  @SuppressWarnings("unchecked")
  private static DeviceBuffer<dev.jetblast.F32> inF32(DeviceBuffer<?> buffer) {
    return (DeviceBuffer<dev.jetblast.F32>) buffer;
  }

  /** In the first three, one side alone is past the limit. */
  private void longMatrices() {
    var one = y.asMatrix(COLUMN_MAJOR, firstNonzeroOfY(), 1, 1, 1);
    repeats(
        "tall gemv",
        size,
        1,
        m -> blas.gemv(2, x.asColumnMajor(m, 1), one.column(0), 0, z.asVector(0, m, 1)));
    repeats(
        "tall gemm",
        size,
        1,
        m -> blas.gemm(2, x.asColumnMajor(m, 1), one, 0, z.asColumnMajor(m, 1)));
    repeats(
        "tall copy", size, 1, m -> blas.omatcopy(2, x.asColumnMajor(m, 1), z.asColumnMajor(m, 1)));
    repeats(
        "wide gemm",
        size / 16,
        16,
        n ->
            blas.gemm(
                1, y.asColumnMajor(16, 16), x.asColumnMajor(16, n), 0, z.asColumnMajor(16, n)));
    repeats(
        "softmax", size / 128, 128, m -> blas.softmax(x.asRowMajor(m, 128), z.asRowMajor(m, 128)));
    repeats(
        "wide trsm",
        size / 4,
        4,
        n -> {
          blas.copy(x.asVector(0, 4 * n, 1), z.asVector(0, 4 * n, 1));
          blas.trsm(
              1, y.asColumnMajor(4, 4).triangular(LOWER).unitDiagonal(), z.asColumnMajor(4, n));
        });
  }

  private static long firstNonzeroOfY() {
    return LongStream.range(0, HugeOperands.PERIOD)
        .filter(at -> y(at) != 0)
        .findFirst()
        .orElseThrow();
  }

  private void batches() {
    // The first has more items than the limit, too.
    for (int side : blas.device().isGpu() ? new int[] {1, 3, 16, 32, 128} : new int[] {1, 8}) {
      repeats(
          "batched gemm of " + side,
          size / side / side,
          side * side,
          count ->
              blas.gemm(
                  1, squares(x, count, side), squares(y, count, side), 0, squares(z, count, side)));
    }
    repeats(
        "batched copy",
        size / 64,
        64,
        count -> blas.omatcopy(1, squares(x, count, 8).transposed(), squares(z, count, 8)));
    repeats(
        "batched gemv",
        size / 64,
        8,
        count ->
            blas.gemv(
                1,
                squares(x, count, 8),
                squares(y, count, 8).column(1),
                0,
                z.asVector(0, 8, 1).batch(count, 8)));
    repeats(
        "im2col",
        size / 196,
        196,
        count ->
            blas.im2col(
                Convolution.of(1, 8, 8, 2, 2),
                x.asVector(0, 64, 1).batch(count, 64),
                z.asBatch(ROW_MAJOR, count, 4, 49)));
    if (x.type().equals(F32)) {
      repeats("getrf and getrs", size / 256, 256, this::solve);
    }
    long far = size - 64;
    LongToDoubleFunction farProduct =
        at ->
            at < far
                ? y(at)
                : sum(8, k -> x(far + (at - far) % 8 + k * 8) * y(far + k + (at - far) / 8 * 8));
    check(
        "gemm by offsets",
        size,
        () -> {
          var offsets = blas.offsets(far, 4096);
          blas.gemm(
              1,
              square(x, 0).batch(offsets),
              square(y, 0).batch(offsets),
              0,
              square(z, 0).batch(offsets));
        },
        farProduct);
    check(
        "grouped gemm",
        size,
        () ->
            blas.gemm(
                1,
                blas.group(
                    List.of(square(x, 0), square(x, far)),
                    List.of(square(y, 0), square(y, far)),
                    List.of(square(z, 4096), square(z, far))),
                0),
        farProduct);
  }

  private static DeviceMatrix<ElementType> square(DeviceBuffer<ElementType> buffer, long offset) {
    return buffer.asMatrix(COLUMN_MAJOR, offset, 8, 8, 8);
  }

  /** The last column of each item is the right-hand side for the rest. */
  private void solve(long count) {
    try (var pivots = blas.allocateIndices(15 * count);
        var status = blas.allocateIndices(count)) {
      blas.copy(x.asVector(0, 256 * count, 1), z.asVector(0, 256 * count, 1));
      var a = squares(z, count, 16).block(0, 0, 15, 15);
      blas.getrf(a, pivots, status);
      blas.getrs(a, pivots, squares(z, count, 16).block(0, 15, 15, 1));
    }
  }
}
