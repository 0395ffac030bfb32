package dev.jetblast.internal.cpu;

import static dev.jetblast.ElementType.C32;
import static dev.jetblast.ElementType.C64;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.Layout;
import dev.jetblast.Triangle;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Triangles that take several diagonal blocks on the host. With small integers and a unit diagonal
 * all sums are exact, so a solve must undo a product.
 */
class CpuTrianglesTest {
  private static final List<ElementType> TYPES = List.of(F32, F64, C32, C64);

  private final Blas blas = Device.of("cpu").open();
  private final Random random = new Random(1);

  @AfterEach
  void close() {
    blas.close();
  }

  private DeviceBuffer<ElementType> integers(ElementType type, long count) {
    return blas.upload(
        type, random.ints(count * (type.isComplex() ? 2 : 1), -3, 4).asDoubleStream().toArray());
  }

  private Triangle anyTriangle() {
    return random.nextBoolean() ? Triangle.LOWER : Triangle.UPPER;
  }

  @Test
  void trmmIsTrmvOnEachColumnAndTrsmUndoesIt() {
    for (int turn = 0; turn < 16; turn++) {
      ElementType type = TYPES.get(turn % TYPES.size());
      int size = random.nextInt(100, 600);
      int columns = random.nextInt(1, 90);
      var stored =
          integers(type, (long) size * size).asColumnMajor(size, size).triangular(anyTriangle());
      var a = (turn % 8 < 4 ? stored : stored.adjoint()).unitDiagonal();
      var buffer = integers(type, (long) size * columns);
      var b = turn < 8 ? buffer.asColumnMajor(size, columns) : buffer.asRowMajor(size, columns);
      double[] before = buffer.toDoubleArray();
      var last = blas.upload(type, b.column(columns - 1).toDoubleArray()).asVector();

      blas.trmm(1, a, b);
      blas.trmv(a, last);
      assertThat(b.column(columns - 1).toDoubleArray())
          .as("turn %d", turn)
          .isEqualTo(last.toDoubleArray());
      blas.trsm(1, a, b);
      assertThat(Arrays.mismatch(buffer.toDoubleArray(), before)).as("turn %d", turn).isEqualTo(-1);
    }
  }

  @Test
  void trsvUndoesTrmvInEveryStorage() {
    for (int turn = 0; turn < 96; turn++) {
      ElementType type = TYPES.get(turn % TYPES.size());
      Triangle triangle = anyTriangle();
      boolean banded = turn % 3 > 0;
      int size = random.nextInt(130, banded ? 4500 : 400);
      int band = random.nextInt(1, turn % 3 == 1 ? 12 : size / 16 + 1);
      int below = triangle == Triangle.LOWER ? band : 0;
      var stored =
          banded
              ? integers(type, size * (band + 1L))
                  .asBand(Layout.COLUMN_MAJOR, 0, size, size, below, band - below, band + 1)
                  .triangular(triangle)
              : integers(type, size * (size + 1L) / 2)
                  .asPacked(Layout.COLUMN_MAJOR, 0, size, triangle);
      var a = (random.nextBoolean() ? stored : stored.adjoint()).unitDiagonal();
      var x = integers(type, size).asVector();
      double[] before = x.toDoubleArray();

      blas.trmv(a, x);
      blas.trsv(a, x);
      assertThat(Arrays.mismatch(x.toDoubleArray(), before)).as("turn %d", turn).isEqualTo(-1);
    }
  }
}
