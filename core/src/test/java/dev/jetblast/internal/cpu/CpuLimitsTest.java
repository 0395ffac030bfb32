package dev.jetblast.internal.cpu;

import static dev.jetblast.ElementType.BF16;
import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.Triangle;
import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Inputs at which the host changes its method, and what must hold while its kernels run. */
class CpuLimitsTest {

  private final Blas blas = Device.of("cpu").open();

  @AfterEach
  void close() {
    blas.close();
  }

  private static float[] filled(int length, float value) {
    float[] values = new float[length];
    Arrays.fill(values, value);
    return values;
  }

  /** AMX would give 0 for a subnormal input, and for a subnormal product. */
  @Test
  void tinyBfloatsAreNotFlushed() {
    int side = 160;
    for (float[] pair :
        new float[][] {
          {0x1p-130f, 0x1p100f}, {0x1p100f, 0x1p-130f}, {0x1p-70f, 0x1p-70f}, {0x1p-56f, 0x1p-56f}
        }) {
      float[] left = new float[side * side];
      left[left.length - 1] = pair[0];
      var c = blas.allocate(F32, left.length).asColumnMajor(side, side);
      var b = blas.upload(BF16, filled(left.length, pair[1])).asColumnMajor(side, side);
      blas.gemmMixed(1, blas.upload(BF16, left).asRowMajor(side, side), b, 0, c);
      assertThat(c.row(side - 1).toFloatArray()).containsOnly(pair[0] * pair[1]);
    }
  }

  /** Small integers make all sums exact, whichever unit takes them. */
  @Test
  void largeProductsOfBfloatsAreThoseOfFloats() {
    Random random = new Random(1);
    for (int turn = 0; turn < (Boolean.getBoolean("jetblast.long") ? 100 : 4); turn++) {
      int m = random.nextInt(32, 500);
      int n = random.nextInt(32, 200);
      int k = random.nextInt(32, 1100);
      double[] a = random.ints((long) m * k, -8, 9).asDoubleStream().toArray();
      double[] b = random.ints((long) k * n, -8, 9).asDoubleStream().toArray();
      var wanted = blas.allocate(F32, (long) m * n).asColumnMajor(m, n);
      var actual = blas.allocate(F32, (long) m * n).asColumnMajor(m, n);
      var left =
          turn % 2 == 0
              ? blas.upload(BF16, a).asRowMajor(m, k)
              : blas.upload(BF16, a).asColumnMajor(m, k);
      var right =
          turn % 4 < 2
              ? blas.upload(BF16, b).asRowMajor(k, n)
              : blas.upload(BF16, b).asColumnMajor(k, n);
      var wideLeft = blas.allocate(F32, a.length).asColumnMajor(m, k);
      var wideRight = blas.allocate(F32, b.length).asColumnMajor(k, n);
      blas.convert(left, wideLeft);
      blas.convert(right, wideRight);
      blas.gemm(1, wideLeft, wideRight, 0, wanted);
      blas.gemmMixed(1, left, right, 0, actual);
      assertThat(Arrays.mismatch(actual.toFloatArray(), wanted.toFloatArray()))
          .as("%dx%dx%d", m, n, k)
          .isEqualTo(-1);
    }
  }

  /** A large triangle is cut into stairs, and takes several slices of the depth. */
  @Test
  void aLargeTriangleIsThatOfTheWholeProduct() {
    Random random = new Random(1);
    List<ElementType> types = List.of(F32, ElementType.C64, BF16);
    for (int turn = 0; turn < (Boolean.getBoolean("jetblast.long") ? 120 : 6); turn++) {
      ElementType type = types.get(turn % types.size());
      boolean lower = turn % 2 == 0;
      int parts = type.isComplex() ? 2 : 1;
      int n = random.nextInt(100, 600);
      int k = random.nextInt(1, 600);
      double[] inputs = random.ints((long) parts * n * k, -3, 4).asDoubleStream().toArray();
      double[] before = random.ints((long) parts * n * n, -3, 4).asDoubleStream().toArray();
      try (var a = blas.upload(type, inputs);
          var whole = blas.upload(type, before);
          var triangle = blas.upload(type, before)) {
        var left = a.asColumnMajor(n, k);
        var right = a.asColumnMajor(k, n);
        blas.gemm(2, left, right, 3, whole.asColumnMajor(n, n));
        blas.gemmt(
            2,
            left,
            right,
            3,
            triangle.asColumnMajor(n, n).triangular(lower ? Triangle.LOWER : Triangle.UPPER));
        double[] wanted = whole.toDoubleArray();
        for (int index = 0; index < wanted.length; index++) {
          int below = index / parts % n - index / parts / n;
          wanted[index] = (lower ? below >= 0 : below <= 0) ? wanted[index] : before[index];
        }
        assertThat(Arrays.mismatch(triangle.toDoubleArray(), wanted))
            .as("%s %dx%d", type, n, k)
            .isEqualTo(-1);
      }
    }
  }

  /** The processor's own rounding to BF16 would give 0 for a subnormal number. */
  @Test
  void subnormalNumbersAreRoundedToBfloatsBesideOthers() {
    float[] values = new float[1003];
    Random random = new Random(1);
    for (int index = 0; index < values.length; index++) {
      int bits = random.nextInt() & (random.nextInt(8) == 0 ? 0x807fffff : 0xbfffffff);
      values[index] = Float.intBitsToFloat(index % 3 == 0 ? (bits & -0x10000) | 0x8000 : bits);
    }
    var narrow = blas.allocate(BF16, values.length).asVector();
    blas.convert(blas.upload(values).asVector(), narrow);
    float[] rounded = narrow.toFloatArray();
    MemorySegment wanted = MemorySegment.ofArray(new short[1]);
    for (int index = 0; index < values.length; index++) {
      Precision.BF16.store(wanted, 0, values[index]);
      assertThat(rounded[index]).isEqualTo((float) Precision.BF16.load(wanted, 0));
    }
  }

  /** After some thousand calls a shape has a kernel, which is then found by a shorter way. */
  @Test
  void aProductKeepsItsBitsWhenItIsRepeated() {
    Random random = new Random(1);
    List<ElementType> types = List.of(F32, F64, ElementType.C32, ElementType.C64);
    for (int turn = 0; turn < 32; turn++) {
      ElementType type = types.get(turn % types.size());
      int m = random.nextInt(1, 20);
      int n = random.nextInt(1, 10);
      int k = random.nextInt(1, turn < 24 ? 20 : 200);
      var inputs = blas.upload(type, random.doubles(10_000).toArray());
      var a = turn % 8 < 4 ? inputs.asRowMajor(m, k) : inputs.asColumnMajor(m, k);
      var b = random.nextBoolean() ? inputs.asRowMajor(k, n) : inputs.asColumnMajor(k, n);
      var c = blas.allocate(type, (long) m * n).asColumnMajor(m, n);
      blas.gemm(0.3, a, b, 0, c);
      double[] first = c.toDoubleArray();
      for (int call = 0; call < 10_000; call++) {
        blas.gemm(0.7, a, b, 0, c);
      }
      blas.gemm(0.3, a, b, 0, c);
      assertThat(c.toDoubleArray()).as("%s %dx%dx%d", type, m, n, k).isEqualTo(first);
    }
  }

  @Test
  void likeTermsDoNotPileUpTheirErrors() {
    int length = 1 << 14;
    var bound = withinPercentage(100 * (4 + Math.sqrt(length)) * 0x1p-24);
    var tenths = blas.upload(filled(length, 0.1f)).asVector();
    double sum = length * (double) 0.1f;
    assertThat(blas.asum(tenths)).isCloseTo(sum, bound);
    assertThat(blas.dot(tenths, blas.upload(filled(length, 1)).asVector())).isCloseTo(sum, bound);
  }

  @Test
  void aLongRowOfSoftmaxCoversTheWholeRangeOfTheExponential() {
    double[] row = new double[20_001];
    Arrays.setAll(row, column -> (column - row.length + 1) / 25.0);
    double sum = Arrays.stream(row).map(Math::exp).sum();
    var a = blas.upload(row).asRowMajor(1, row.length);
    blas.softmax(a, a);
    double[] shares = a.toDoubleArray();
    for (int column = 0; column < row.length; column += 7) {
      double wanted = Math.exp(row[column]) / sum;
      assertThat(shares[column]).isCloseTo(wanted, within(0x1p-48 * wanted + Double.MIN_VALUE));
    }
  }

  @Test
  void aWrappedArenaThatClosesDuringACallEndsItWithAnException() throws Exception {
    int side = 400;
    var c = blas.allocate(F32, (long) side * side).asColumnMajor(side, side);
    for (int round = 0; round < 5; round++) {
      // So large a block is unmapped when it is freed.
      Arena arena = Arena.ofShared();
      var a = blas.wrap(F32, arena.allocate(JAVA_FLOAT, 9 << 20)).asColumnMajor(side, side);
      Semaphore begun = new Semaphore(0);
      Runnable multiply =
          () -> {
            while (true) {
              begun.release();
              blas.gemm(1, a, a, 0, c);
            }
          };
      var end = CompletableFuture.supplyAsync(() -> catchThrowable(multiply::run));
      begun.acquire(2);
      // An arena refuses to close while a kernel holds it.
      while (arena.scope().isAlive()) {
        var _ = catchThrowable(arena::close);
      }
      assertThat(end.get()).isInstanceOf(IllegalStateException.class);
    }
  }
}
