package dev.jetblast.conformance;

import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static java.lang.Float.NEGATIVE_INFINITY;
import static java.lang.Float.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.F32;
import dev.jetblast.Formula;
import dev.jetblast.IndexBuffer;
import java.util.Random;

/** Reductions of rows and columns on special values, and in the shapes that cut them up. */
class LineReductionTest {
  /** Lengths and counts: short lines, one line to a thread, to some lanes, and lines in parts. */
  private static final int[][] SHAPES = {
    {3, 2500},
    {7, 1025},
    {13, 1100},
    {33, 70},
    {131, 300},
    {1031, 67},
    {20_001, 9},
    {40, 509},
    {150_001, 3}
  };

  private interface Elements {
    float at(int line, int place);
  }

  /** A matrix with the lines as its rows. */
  private static DeviceMatrix<F32> lines(
      Blas blas, int[] shape, boolean rowMajor, Elements values) {
    float[] all = new float[shape[0] * shape[1]];
    for (int line = 0; line < shape[1]; line++) {
      for (int place = 0; place < shape[0]; place++) {
        all[rowMajor ? line * shape[0] + place : place * shape[1] + line] = values.at(line, place);
      }
    }
    return rowMajor
        ? blas.upload(all).asRowMajor(shape[1], shape[0])
        : blas.upload(all).asColumnMajor(shape[1], shape[0]);
  }

  private interface Check {
    void run(Blas blas, int[] shape, boolean rowMajor);
  }

  private static void inEveryShape(Device device, Check check) {
    for (int[] shape : SHAPES) {
      try (Blas blas = device.open()) {
        check.run(blas, shape, true);
        check.run(blas, shape, false);
      }
    }
  }

  /** A line begins with a NaN, or has NaNs and two least elements, or has only infinities. */
  @OnEveryDevice
  void searchesFindTheFirstAndChooseANanOnlyAtTheStart(Device device) {
    inEveryShape(
        device,
        (blas, shape, rowMajor) -> {
          int[] least = new Random(1).ints(shape[1], 1, shape[0]).toArray();
          Elements values =
              (line, place) -> {
                if (line % 7 == 6) {
                  return place == 1 ? NaN : -NEGATIVE_INFINITY;
                }
                if (place == least[line] || place == shape[0] - 1) {
                  return -9;
                }
                return (place == 0 ? line % 7 == 1 : place % 4 == 0) ? NaN : place % 3;
              };
          IndexBuffer found = blas.allocateIndices(shape[1]);
          blas.imin(lines(blas, shape, rowMajor, values).eachRow(), found);
          long[] wanted = new long[shape[1]];
          for (int line = 0; line < wanted.length; line++) {
            wanted[line] = line % 7 == 1 || line % 7 == 6 ? 0 : least[line];
          }
          assertThat(found.toArray()).as("%s, %s", shape[0], rowMajor).isEqualTo(wanted);
        });
  }

  @OnEveryDevice
  void aMaximumKeepsTheNanOfItsOwnLineOnly(Device device) {
    inEveryShape(
        device,
        (blas, shape, rowMajor) -> {
          Elements values =
              (line, place) -> place != line * 50_000L % shape[0] ? -9 : line % 2 == 1 ? NaN : -1;
          var greatest = blas.allocate(F32, shape[1]).asVector();
          blas.max(lines(blas, shape, rowMajor, values).eachRow(), greatest);
          float[] wanted = new float[shape[1]];
          for (int line = 0; line < wanted.length; line++) {
            wanted[line] = line % 2 == 1 ? NaN : -1;
          }
          assertThat(greatest.toFloatArray()).as("%s, %s", shape[0], rowMajor).isEqualTo(wanted);
        });
  }

  @OnEveryDevice
  void eachNormHasItsOwnScaleAndTheSameBitsEachTime(Device device) {
    float[] sizes = {3e-30f, 3e30f, 1, 0, 1e-18f, 1e15f};
    inEveryShape(
        device,
        (blas, shape, rowMajor) -> {
          var a = lines(blas, shape, rowMajor, (line, _) -> sizes[line % sizes.length]);
          var norms = blas.allocate(F32, shape[1]).asVector();
          blas.nrm2(a.eachRow(), norms);
          double[] actual = norms.toDoubleArray();
          for (int line = 0; line < actual.length; line++) {
            assertThat(actual[line])
                .as("line %s of length %s, %s", line, shape[0], rowMajor)
                .isCloseTo(
                    sizes[line % sizes.length] * Math.sqrt(shape[0]), withinPercentage(1e-3));
          }
          blas.nrm2(a.eachRow(), norms);
          assertThat(norms.toDoubleArray()).isEqualTo(actual);
        });
  }

  @OnEveryDevice
  void aFormulaWithBroadcastsIsReducedWithoutBeingStored(Device device) {
    Formula distance = Formula.of((x, centre, weight) -> x.minus(centre).abs().times(weight));
    inEveryShape(
        device,
        (blas, shape, rowMajor) -> {
          var a = lines(blas, shape, rowMajor, (line, place) -> (line + place) % 5);
          var centre = lines(blas, new int[] {shape[0], 1}, true, (_, place) -> place % 3);
          var weights = lines(blas, new int[] {1, shape[1]}, true, (line, _) -> line % 4);
          var sums = blas.allocate(F32, shape[1]).asVector();
          blas.sum(distance.on(a, centre, weights).eachRow(), sums);
          float[] wanted = new float[shape[1]];
          for (int line = 0; line < wanted.length; line++) {
            for (int place = 0; place < shape[0]; place++) {
              wanted[line] += (float) (Math.abs((line + place) % 5 - place % 3) * (line % 4));
            }
          }
          assertThat(sums.toFloatArray()).as("%s, %s", shape[0], rowMajor).isEqualTo(wanted);
        });
  }

  @OnEveryDevice
  void theResultsCountForTheArithmeticAndAreRoundedOnce(Device device) {
    assumeTrue(device.supports(F64));
    try (Blas blas = device.open()) {
      var wide = blas.allocate(F64, 2).asVector();
      blas.sum(blas.upload(new float[] {0x1p30f, 1, 3, 4}).asRowMajor(2, 2).eachRow(), wide);
      assertThat(wide.toDoubleArray()).containsExactly(0x1p30 + 1, 7);
      var halves = blas.upload(F16, new float[] {2048, 1, 1, 1, 2, 3}).asRowMajor(2, 3);
      var narrow = blas.allocate(F16, 2).asVector();
      blas.sum(halves.eachRow(), narrow);
      assertThat(narrow.toFloatArray()).containsExactly(2050, 6);
      blas.dot(blas.upload(new float[] {0, 1, 2}).asVector(), halves.eachRow(), wide);
      assertThat(wide.toDoubleArray()).containsExactly(3, 8);
    }
  }
}
