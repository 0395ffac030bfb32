package dev.jetblast.internal.gpu;

import static dev.jetblast.ElementType.BF16;
import static dev.jetblast.ElementType.C32;
import static dev.jetblast.ElementType.C64;
import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static dev.jetblast.Layout.COLUMN_MAJOR;
import static dev.jetblast.Triangle.LOWER;

import dev.jetblast.Activation;
import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.Convolution;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.ElementType;
import dev.jetblast.Epilogue;
import dev.jetblast.F32Mode;
import dev.jetblast.Formula;
import dev.jetblast.Term;
import dev.jetblast.internal.driver.DeviceTraits;
import java.util.List;

/** Calls that between them reach every kernel family, and every form of its parameter list. */
final class EveryFamily {
  /** With {@link RecordingDriver#HOPPER}, the devices that it takes to reach all families. */
  static final DeviceTraits PROCESSOR =
      new DeviceTraits(
          DeviceTraits.Language.OPENCL,
          "processor",
          "",
          "",
          false,
          80L << 30,
          2,
          0,
          1024,
          1 << 20,
          Integer.MAX_VALUE,
          true,
          80L << 30,
          false);

  private EveryFamily() {}

  private static DeviceMatrix<ElementType> matrix(Blas blas, ElementType type, long side) {
    return blas.allocate(type, side * side).asColumnMajor(side, side);
  }

  static void callOn(Blas blas) {
    blas.axpy(2, matrix(blas, BF16, 64).column(0), matrix(blas, BF16, 64).column(0));
    blas.nrm2(matrix(blas, C32, 64).row(0), matrix(blas, F32, 1).row(0));
    blas.gemv(
        1,
        matrix(blas, F16, 64).transposed(),
        matrix(blas, F16, 64).column(0),
        0,
        matrix(blas, F16, 64).row(0));
    blas.hemv(
        1,
        matrix(blas, C64, 1024).hermitian(LOWER),
        matrix(blas, C64, 1024).row(0),
        0,
        matrix(blas, C64, 1024).row(0));
    blas.her2(
        1,
        matrix(blas, C32, 64).row(0),
        matrix(blas, C32, 64).row(0),
        matrix(blas, C32, 64).hermitian(LOWER));
    blas.ger(1, matrix(blas, F32, 64).row(0), matrix(blas, F32, 64).row(0), matrix(blas, F32, 64));
    blas.trmv(matrix(blas, F16, 64).triangular(LOWER), matrix(blas, F16, 64).row(0));
    blas.trsv(matrix(blas, F64, 64).triangular(LOWER), matrix(blas, F64, 64).row(0));
    blas.trsm(1, matrix(blas, F32, 64).triangular(LOWER), matrix(blas, F32, 64));
    blas.im2col(Convolution.of(1, 3, 3, 2, 2), matrix(blas, F32, 9).row(0), matrix(blas, F32, 4));
    blas.omatcopy(1, matrix(blas, F16, 64).transposed(), matrix(blas, F16, 64));
    blas.gemm(
        1,
        matrix(blas, BF16, 2048).block(0, 0, 8, 2048),
        matrix(blas, BF16, 2048),
        0,
        matrix(blas, BF16, 2048).block(0, 0, 8, 2048));
    var table = blas.<ElementType>allocate(F32, 1 << 22).asColumnMajor(1 << 18, 16);
    var points = blas.<ElementType>allocate(F32, 3 << 18).asRowMajor(1 << 18, 3);
    blas.gemv(1, points, matrix(blas, F32, 3).row(0), 0, table.column(0));
    blas.syrk(1, table.transposed(), 0, matrix(blas, F32, 16).symmetric(LOWER));
    blas.gemm(1, matrix(blas, F32, 8), matrix(blas, F32, 8), 0, matrix(blas, F32, 8));
    blas.gemm(1, matrix(blas, C64, 128), matrix(blas, C64, 128), 0, matrix(blas, C64, 128));
    blas.gemm(1, matrix(blas, BF16, 1025), matrix(blas, BF16, 1025), 0, matrix(blas, BF16, 1025));
    blas.gemm(1, matrix(blas, F64, 513), matrix(blas, F64, 513), 0, matrix(blas, F64, 513));
    blas.softmax(matrix(blas, F16, 64), matrix(blas, F16, 64));
    useTheOtherArguments(blas);
    useFormulas(blas);
    useTheBatchFamilies(blas);
    useTheOptionsOfGemm(blas);
    useThePanels(blas);
    for (ElementType type : List.of(F16, F32, F64)) {
      var batch = blas.allocate(type, 1 << 24).asBatch(COLUMN_MAJOR, 10_000, 12, 12);
      blas.gemm(
          1, batch, batch, 0, blas.allocate(type, 1 << 24).asBatch(COLUMN_MAJOR, 10_000, 12, 12));
      blas.gemm(1, matrix(blas, type, 2048), matrix(blas, type, 2048), 0, matrix(blas, type, 2048));
    }
  }

  /** LU in one group and step by step, QR in a cluster, and the reduction to a bidiagonal. */
  private static void useThePanels(Blas blas) {
    var status = blas.allocateIndices(1);
    var table = blas.<ElementType>allocate(F32, 1 << 22).asColumnMajor(1 << 18, 16);
    blas.getrf(table.block(0, 0, 500, 4), blas.allocateIndices(4), status);
    blas.getrf(table.block(0, 0, 2000, 4), blas.allocateIndices(4), status);
    blas.getrf(table, blas.allocateIndices(16), status);
    blas.geqrf(table.block(0, 0, 2000, 4), matrix(blas, F32, 4).row(0));
    blas.potrf(matrix(blas, F32, 129).triangular(LOWER), status);
    blas.gesvd(matrix(blas, F32, 65), matrix(blas, F32, 65).row(0), status);
  }

  private static void useFormulas(Blas blas) {
    var a = blas.allocateBatch(F16, COLUMN_MAJOR, 600, 3, 5);
    var z = blas.allocateBatch(C64, COLUMN_MAJOR, 600, 3, 5);
    var labels = blas.allocateIndices(3000);
    Formula formula =
        Formula.of(
            (x, label, row, number) -> x.erf().plus(label).div(row.pow(Term.row())).div(number));
    blas.imin(a.eachColumn(), labels);
    blas.map(formula.on(a, labels.inEveryRow(), a.row(0).inEveryRow(), new Complex(1, 2)), z);
    var tall = matrix(blas, F32, 1023);
    var sums = matrix(blas, F32, 1023).row(0);
    blas.max(formula.on(tall, 1, tall.row(0).inEveryRow(), 2).eachColumn(), sums);
  }

  private static void useTheOptionsOfGemm(Blas blas) {
    for (int side : new int[] {128, 2048}) {
      var a = blas.allocate(F32, (long) side * side).asColumnMajor(side, side);
      blas.gemm(
          1,
          a,
          a,
          0,
          blas.allocate(F32, (long) side * side).asColumnMajor(side, side),
          F32Mode.SPLIT);
    }
    var a = matrix(blas, F16, 2048);
    blas.gemm(
        1, a, a, 0, matrix(blas, F16, 2048), Epilogue.biasByRow(a.row(0)).then(Activation.GELU));
    Formula formula = Formula.of((sum, matrix, number) -> sum.times(matrix).plus(number).tanh());
    var b = matrix(blas, BF16, 256);
    blas.gemm(1, b, b, 0, matrix(blas, BF16, 256), Epilogue.of(formula, b, 2));
  }

  private static void useTheBatchFamilies(Blas blas) {
    int count = 10_000;
    var a = blas.allocate(F64, 1 << 20).asBatch(COLUMN_MAJOR, count, 6, 6);
    var b = blas.allocate(F64, 1 << 20).asBatch(COLUMN_MAJOR, count, 6, 2);
    var pivots = blas.allocateIndices(6L * count);
    blas.gemv(1, a, a.column(0), 0, b.column(0));
    blas.getrf(a, pivots, blas.allocateIndices(count));
    blas.getrs(a, pivots, b);
    blas.gelss(a, b, 0, blas.allocateIndices(count), blas.allocateIndices(count));
    var wide = matrix(blas, C32, 4).block(0, 0, 2, 4);
    blas.gesvd(wide, matrix(blas, F32, 2).row(0), blas.allocateIndices(1));
    blas.potrf(matrix(blas, C32, 30).triangular(LOWER), blas.allocateIndices(1));
    blas.gemm(1, blas.group(List.of(a.item(0)), List.of(a.item(1)), List.of(a.item(2))), 0);
  }

  private static void useTheOtherArguments(Blas blas) {
    var x = matrix(blas, F32, 64).column(0);
    var y = matrix(blas, F32, 64).column(0);
    blas.rot(x, y, 0.6, 0.8);
    blas.had(1, x, x, 1, y);
    blas.axpy(2, x, y.batch(2, 64));
    blas.iamax(x, blas.allocateIndices(1), 0);
    blas.convert(matrix(blas, F64, 64), matrix(blas, BF16, 64));
  }
}
