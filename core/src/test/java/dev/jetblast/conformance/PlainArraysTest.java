package dev.jetblast.conformance;

import static dev.jetblast.ElementType.C32;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.Layout.COLUMN_MAJOR;
import static dev.jetblast.Layout.ROW_MAJOR;
import static dev.jetblast.conformance.ArgumentsTest.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlainArraysTest {
  @Test
  void wrappedArraysAreWorkedOnInPlaceAndNotRetained() {
    try (Blas cpu = Device.of("cpu").open()) {
      float[] y = {10, 20, 30};
      cpu.axpy(2, cpu.wrap(new float[] {1, 2, 3}).asVector(), cpu.wrap(y).asVector());
      assertThat(y).containsExactly(12, 24, 36);
      refused(
          "shares elements",
          () -> cpu.copy(cpu.wrap(y).asVector(0, 2, 1), cpu.wrap(y).asVector(1, 2, 1)));

      double[] dropped = {3, 4};
      assertThat(cpu.nrm2(cpu.wrap(dropped).asVector())).isEqualTo(5);
      WeakReference<double[]> reference = new WeakReference<>(dropped);
      dropped = null;
      System.gc();
      assertThat(reference.get()).isNull();
    }
  }

  @OnEveryDevice
  void onlyTheHostWrapsArrays(Device device) {
    Blas blas = device.open();
    if (device.backend() != Backend.CPU) {
      assertThatThrownBy(() -> blas.wrap(new float[1]))
          .isInstanceOf(UnsupportedOperationException.class)
          .hasMessageContaining("upload the array");
    } else {
      blas.close();
      assertThatIllegalStateException().isThrownBy(() -> blas.wrap(new float[1]));
    }
    blas.close();
  }

  @OnEveryDevice
  void rowsGoUpAndDownInAnyLayout(Device device) {
    try (Blas blas = device.open()) {
      var a = blas.upload(new float[][] {{1, 2, 3}, {4, 5, 6}});
      assertThat(a.toRows()).isDeepEqualTo(new double[][] {{1, 2, 3}, {4, 5, 6}});
      assertThat(a.transposed().toFloatRows())
          .isDeepEqualTo(new float[][] {{1, 4}, {2, 5}, {3, 6}});
      assertThat(a.toFloatArray(COLUMN_MAJOR)).containsExactly(1, 4, 2, 5, 3, 6);
      assertThat(a.transposed().toDoubleArray(ROW_MAJOR)).containsExactly(1, 4, 2, 5, 3, 6);
      var complex = blas.upload(C32, new double[][] {{1, 2, 3, -4}});
      assertThat(complex.columns()).isEqualTo(2);
      assertThat(complex.toRows()).isDeepEqualTo(new double[][] {{1, 2, 3, -4}});
      assertThat(complex).hasToString("C32 matrix of 1x2\n  1.0+2.0i  3.0-4.0i");
      assertThat(blas.upload(new float[0][]).toRows()).isEmpty();
      assertThat(blas.upload(new float[3][0]).toRows()).hasDimensions(3, 0);

      float[][] tall = new float[1100][1000];
      Arrays.setAll(
          tall,
          row -> {
            tall[row][row % 1000] = row;
            return tall[row];
          });
      assertThat(Arrays.deepEquals(blas.upload(tall).toFloatRows(), tall)).isTrue();

      refused(
          "row 2 has 1 values, but row 0 has 2",
          () -> blas.upload(new float[][] {{1, 2}, {3, 4}, {5}}));
      refused("row 1 is null", () -> blas.upload(new float[][] {{1}, null}));
      refused("pairs", () -> blas.upload(C32, new float[2][3]));
    }
  }

  @OnEveryDevice
  void fillWritesOnlyItsView(Device device) {
    try (Blas blas = device.open()) {
      for (ElementType type :
          device.backend() == Backend.OPENCL ? List.<ElementType>of(F32) : ElementType.all()) {
        var a = blas.identity(type, 3);
        a.block(1, 0, 2, 2).fill(-2);
        a.row(0).slice(1, 2).fill(0.5);
        double[] values = a.toDoubleArray();
        int parts = type.isComplex() ? 2 : 1;
        assertThat(IntStream.range(0, 9).mapToDouble(index -> values[index * parts]).toArray())
            .containsExactly(1, 0.5, 0.5, -2, -2, 0, -2, -2, 1);
        assertThat(Arrays.stream(values).map(Math::abs).sum()).isEqualTo(11);
      }
      refused("increment 0", () -> blas.allocate(F32, 1).asVector(0, 2, 0).fill(1));
      refused("negative", () -> blas.allocateMatrix(F32, -1, 2));
    }
  }

  @OnEveryDevice
  void aVectorIsAColumnOrARow(Device device) {
    try (Blas blas = device.open()) {
      var a = blas.upload(new float[][] {{1, 2}, {3, 4}});
      var outer = blas.allocateMatrix(F32, 2, 2);
      blas.gemm(1, a.column(1).asColumn(), a.diagonal().asRow(), 0, outer);
      assertThat(outer.toFloatArray()).containsExactly(2, 8, 4, 16);
      assertThat(a.row(1).asColumn().toRows()).isDeepEqualTo(new double[][] {{3}, {4}});
      refused("increment -1", () -> a.buffer().asVector(0, 2, -1).asRow());
    }
  }

  @OnEveryDevice
  void smallViewsShowTheirValues(Device device) {
    try (Blas blas = device.open()) {
      var a = blas.upload(new float[][] {{0.1f, -20}, {3, 4}});
      assertThat(a).hasToString("F32 matrix of 2x2\n    0.1  -20.0\n    3.0    4.0");
      assertThat(a.row(0)).hasToString("F32 vector of 2: [0.1, -20.0]");
      assertThat(blas.allocateVector(F32, 21)).hasToString("F32 vector of 21");
      var indices = blas.allocateIndices(21);
      indices.write(1, new long[] {-1, 7});
      assertThat(indices.slice(1, 2)).hasToString("index buffer of 2: [-1, 7]");
      assertThat(indices).hasToString("index buffer of 21");
      a.buffer().close();
      indices.close();
      assertThat(a).hasToString("F32 matrix of 2x2");
      assertThat(indices.slice(1, 2)).hasToString("index buffer of 2");
    }
  }
}
