package dev.jetblast.conformance;

import static dev.jetblast.ElementType.F16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.Layout.COLUMN_MAJOR;
import static dev.jetblast.Layout.ROW_MAJOR;
import static dev.jetblast.Triangle.LOWER;
import static dev.jetblast.Triangle.UPPER;
import static dev.jetblast.conformance.ArgumentsTest.refused;
import static dev.jetblast.conformance.KnownFaultsTest.assertAll;
import static dev.jetblast.conformance.KnownFaultsTest.filled;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.F32;
import dev.jetblast.conformance.Targets.Target;

/** Single cases of LU and Cholesky. */
class FactorizationCasesTest {
  @OnEveryDevice
  void theFirstOfEqualsIsThePivotAndANanStaysInItsItem(Device device) {
    float nan = Float.NaN;
    for (boolean exact : new boolean[] {false, true}) {
      try (Rig rig = new Rig(new Target(device, F32))) {
        if (exact) {
          Forced.on(rig, "factor-small", 0);
        }
        Blas blas = rig.blas;
        // The first step moves row 0 behind row 1, and in the second the two are tied.
        float[] values = {1, 2, 0, 1, -2, 1, 4, 0, 0, nan, nan, nan, nan, 1, nan, 0, nan, nan};
        var a = blas.upload(values).asBatch(ROW_MAJOR, 2, 3, 3);
        var pivots = blas.allocateIndices(6);
        var status = blas.allocateIndices(2);
        blas.getrf(a, pivots, status);
        assertThat(pivots.toArray()).startsWith(2, 1, 2);
        assertThat(a.item(0).toFloatArray()).containsExactly(4, 0, 0, 0.25f, -2, 1, 0.25f, -1, 1);
        assertThat(a.item(1).toFloatArray()[8]).isNaN();
      }
    }
  }

  @OnEveryDevice
  void oneFactorizationServesABatchOfRightSides(Device device) {
    try (Blas blas = device.open()) {
      var a = blas.upload(new float[] {0, 2, 4, 1}).asRowMajor(2, 2);
      var b = blas.upload(new float[] {2, 5, 4, 2, 0, 4}).asBatch(ROW_MAJOR, 3, 2, 1);
      var pivots = blas.allocateIndices(2);
      blas.getrf(a, pivots, blas.allocateIndices(1));
      blas.getrs(a, pivots, b);
      assertThat(b.toFloatArray()).containsExactly(1, 1, 0, 2, 1, 0);
    }
  }

  @OnEveryDevice
  void aLargeMatrixOfIntegersIsFactoredExactly(Device device) {
    if (!BlockedTest.isAffordable(new Target(device, F32))) {
      return;
    }
    try (Blas blas = device.open()) {
      int size = 600;
      float[] values = new float[size * size];
      for (int index = 0; index < values.length; index++) {
        values[index] = 1 + Math.min(index % size, index / size);
      }
      var general = blas.upload(values).asRowMajor(size, size);
      var definite = blas.upload(values).asColumnMajor(size, size);
      var status = blas.allocateIndices(1);
      blas.getrf(general, blas.allocateIndices(size), status);
      assertAll(general.toFloatArray(), 1);
      blas.potrf(definite.triangular(LOWER), status);
      assertAll(definite.row(size - 1).toFloatArray(), 1);
      assertThat(status.toArray()).containsExactly(0);
    }
  }

  @OnEveryDevice
  void emptyItemsHaveStatusZero(Device device) {
    try (Blas blas = device.open()) {
      var zeros = blas.allocate(F32, 2).asBatch(COLUMN_MAJOR, 2, 1, 1);
      var status = blas.allocateIndices(2);
      blas.potrf(zeros.triangular(UPPER), status);
      assertThat(status.toArray()).containsExactly(1, 1);
      blas.getrf(zeros.block(0, 0, 0, 0), blas.allocateIndices(0), status);
      assertThat(status.toArray()).containsExactly(0, 0);
      var none = blas.allocate(F32, 0).asBatch(ROW_MAJOR, 0, 4, 4);
      blas.potrf(none.triangular(LOWER), blas.allocateIndices(0));
      blas.potrs(none.triangular(LOWER), none);
    }
  }

  @OnEveryDevice
  void badArgumentsAreRefused(Device device) {
    try (Blas blas = device.open()) {
      var buffer = blas.upload(filled(513 * 513, 7));
      var a = buffer.asBatch(COLUMN_MAJOR, 3, 4, 4);
      var b = blas.allocate(F32, 24).asBatch(COLUMN_MAJOR, 3, 4, 2);
      var pivots = blas.allocateIndices(12);
      var status = blas.allocateIndices(3);
      refused("needs 3 for each of the 3", () -> blas.getrf(a.block(0, 0, 4, 3), pivots, status));
      refused(
          "pivots has 3 indices, but needs 4 for each of the 3",
          () -> blas.getrf(a, status, status));
      refused("status has 12 indices", () -> blas.potrf(a.triangular(LOWER), pivots));
      refused("same buffer", () -> blas.getrf(a.block(0, 0, 1, 1), status, status));
      refused("pivots has 12 indices", () -> blas.getrs(a.item(1), pivots, b));
      refused("does not give b", () -> blas.getrs(b, a, pivots));
      refused("does not give b", () -> blas.getrs(a.block(0, 0, 4, 3), pivots, b));
      refused("unit diagonal", () -> blas.potrf(a.triangular(LOWER).unitDiagonal(), status));
      refused(
          "packed",
          () -> blas.potrf(buffer.asPacked(ROW_MAJOR, 0, 4, LOWER), blas.allocateIndices(1)));
      refused("share elements", () -> blas.potrf(a.item(0).batch(3, 15).triangular(LOWER), status));
      refused(
          "factor, item 2 (4x4) shares elements with the output b, item 0",
          () ->
              blas.potrs(
                  a.triangular(LOWER), buffer.asMatrix(COLUMN_MAJOR, 47, 4, 1, 4).batch(3, 4)));
      refused(
          "convert it to F32",
          () -> blas.getrf(blas.allocate(F16, 48).asBatch(ROW_MAJOR, 3, 4, 4), pivots, status));
      status.close();
      assertThatIllegalStateException().isThrownBy(() -> blas.getrf(a, pivots, status));
      assertAll(buffer.toFloatArray(), 7);
    }
  }

  @OnEveryDevice
  void aTriangleMayLieInTheUnusedPartOfAnother(Device device) {
    try (Blas blas = device.open()) {
      var status = blas.allocateIndices(2);
      // Lower triangles of 2x2 with a leading dimension of 3 cover 0, 1 and 4, and then 2, 3 and 6.
      var buffer = blas.upload(new float[] {4, 2, 9, 3, 10, -1, 17});
      blas.potrf(buffer.asMatrix(COLUMN_MAJOR, 0, 2, 2, 3).batch(2, 2).triangular(LOWER), status);
      assertThat(buffer.toFloatArray()).containsExactly(2, 1, 3, 1, 3, -1, 4);
    }
  }
}
