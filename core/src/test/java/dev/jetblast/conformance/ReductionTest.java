package dev.jetblast.conformance;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Blas;
import dev.jetblast.Device;

class ReductionTest {

  @OnEveryDevice
  void indicesThatOthersGotWrong(Device device) {
    try (Blas blas = device.open()) {
      assertThat(blas.iamax(blas.upload(new float[] {99, 1, 50, 2, 50, 3}).asVector(1, 3, 2)))
          .isEqualTo(2);
      assertThat(blas.iamax(blas.upload(new float[] {1, -7, 7, 7}).asVector())).isEqualTo(1);
      assertThat(blas.iamin(blas.upload(new float[] {5, 3, 1, 4}).asVector())).isEqualTo(2);
      assertThat(blas.imax(blas.upload(new float[] {-5, -3, -4}).asVector())).isEqualTo(1);
      assertThat(blas.iamax(blas.upload(new float[] {1, Float.NaN, 2}).asVector())).isEqualTo(2);
      assertThat(blas.iamax(blas.upload(new float[] {Float.NaN, 5}).asVector())).isZero();
      assertThat(
              blas.imax(
                  blas.upload(KnownFaultsTest.filled(9000, Float.NEGATIVE_INFINITY)).asVector()))
          .isZero();
      var ties = blas.allocate(F32, 9_000_000);
      assertThat(blas.iamax(ties.asVector())).isZero();
      for (int index : new int[] {8_999_999, 4_325_376, 2_162_687}) {
        ties.write(index, new float[] {-7});
        assertThat(blas.iamax(ties.asVector())).isEqualTo(index);
      }
    }
  }

  @OnEveryDevice
  void theLargestIsFoundInEveryPlaceAmongNaNs(Device device) {
    try (Blas blas = device.open()) {
      int length = 203;
      for (int place = 0; place < length; place++) {
        float[] values = new float[length];
        for (int index = 0; index < length; index++) {
          values[index] = index % 5 == 4 ? Float.NaN : Math.floorDiv(index, 70);
        }
        values[length - 1] = 9;
        values[place] = -9;
        try (var x = blas.upload(values)) {
          assertThat(blas.iamax(x.asVector())).isEqualTo(place);
        }
      }
    }
  }

  @OnEveryDevice
  void normsNeitherOverflowNorUnderflow(Device device) {
    try (Blas blas = device.open()) {
      for (int exponent = -125; exponent <= 124; exponent += 3) {
        float unit = Math.scalb(1f, exponent);
        assertThat(blas.nrm2(blas.upload(new float[] {3 * unit, 4 * unit}).asVector()))
            .isCloseTo(5.0 * unit, withinPercentage(1e-4));
      }
      assertThat(blas.nrm2(blas.upload(new float[] {3e20f, 4e20f}).asVector()))
          .isCloseTo(5e20, withinPercentage(1e-4));
      assertThat(blas.nrm2(blas.upload(new float[] {3e-25f, 4e-25f}).asVector()))
          .isCloseTo(5e-25, withinPercentage(1e-4));
      assertThat(blas.nrm2(blas.upload(new float[] {3e30f, Float.NaN}).asVector())).isNaN();
      assumeTrue(device.supports(F64));
      for (int exponent = -1021; exponent <= 1020; exponent++) {
        double unit = Math.scalb(1.0, exponent);
        try (var x = blas.upload(new double[] {3 * unit, 4 * unit})) {
          assertThat(blas.nrm2(x.asVector())).isEqualTo(5 * unit);
        }
      }
      assertThat(blas.nrm2(blas.upload(new double[] {Double.NEGATIVE_INFINITY, 0, 0}).asVector()))
          .isEqualTo(Double.POSITIVE_INFINITY);
    }
  }

  @OnEveryDevice
  void mixedPrecisionDotsKeepWhatSinglePrecisionLoses(Device device) {
    assumeTrue(device.supports(F64));
    try (Blas blas = device.open()) {
      var x = blas.upload(new float[] {0x1p20f, 0, 3, 0, -0x1p20f}).asVector(0, 3, -2);
      var y = blas.upload(new float[] {0x1p20f, 4097 * 4095, 0x1p20f}).asVector();
      assertThat(blas.dsdot(x, y)).isEqualTo(3.0 * 4097 * 4095);
      assertThat(blas.sdsdot(-3 * 0x1p24f, x, y)).isEqualTo(-3);
      var wide = blas.allocate(F64, 1).asVector();
      var narrow = blas.allocate(F32, 1).asVector();
      blas.dsdot(x, y, wide);
      blas.sdsdot(-3 * 0x1p24f, x, y, narrow);
      assertThat(wide.toDoubleArray()).containsExactly(3.0 * 4097 * 4095);
      assertThat(narrow.toFloatArray()).containsExactly(-3);
      assertThat(blas.sdsdot(2.5f, x.slice(0, 0), y.slice(0, 0))).isEqualTo(2.5f);
    }
  }
}
