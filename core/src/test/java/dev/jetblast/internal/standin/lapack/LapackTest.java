package dev.jetblast.internal.standin.lapack;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.MemorySegment.ofArray;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.within;

import dev.jetblast.Device;
import dev.jetblast.ElementType;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * What LAPACK's own test programs cannot reach through the C library: arrays on the heap, packed
 * storage, and values at the ends of the range.
 */
class LapackTest {
  private static final Lapack REAL = new Lapack(ElementType.F64, Device.of("cpu"));
  private static final Lapack COMPLEX = new Lapack(ElementType.C32, Device.of("cpu"));

  private final double[] work = new double[64];

  @Test
  void pivotsCountFromOneAndTheGapBetweenColumnsStays() {
    double[] a = {0, 4, -7, 2, 1};
    int[] pivots = new int[2];
    assertThat(REAL.getrf(2, 2, ofArray(a), 3, ofArray(pivots))).isZero();
    assertThat(pivots).containsExactly(2, 2);
    assertThat(REAL.getri(2, ofArray(a), 3, ofArray(pivots), ofArray(work), 2)).isZero();
    assertThat(a).containsExactly(new double[] {-0.125, 0.5, -7, 0.25, 0}, within(0.0));
  }

  @Test
  void aFailedSolveLeavesTheRightHandSideAlone() {
    double[] b = {5, 6};
    MemorySegment singular = ofArray(new double[] {2, 1, 4, 2});
    assertThat(REAL.gesv(2, 1, singular, 2, ofArray(new int[2]), ofArray(b), 2)).isEqualTo(2);
    assertThat(REAL.ppsv('U', 2, 1, ofArray(new double[] {1, 2, 1}), ofArray(b), 2)).isEqualTo(2);
    assertThat(b).containsExactly(5, 6);
  }

  /** The matrix is L L', with L = [1 0 0; 2 1 0; 3 4 2]. */
  @Test
  void packedTrianglesAreFactoredSolvedAndInverted() {
    double[] lower = {1, 2, 3, 5, 10, 29};
    double[] upper = {1, 2, 5, 3, 10, 29};
    double[] b = {14, 42, 110};
    double[] again = b.clone();
    assertThat(REAL.ppsv('l', 3, 1, ofArray(lower), ofArray(b), 3)).isZero();
    assertThat(REAL.pptrf('U', 3, ofArray(upper))).isZero();
    assertThat(REAL.pptrs('U', 3, 1, ofArray(upper), ofArray(again), 3)).isZero();
    assertThat(lower).containsExactly(1, 2, 3, 1, 4, 2);
    assertThat(upper).containsExactly(1, 2, 1, 3, 4, 2);
    assertThat(b).containsExactly(1, 2, 3).isEqualTo(again);

    assertThat(REAL.pptri('L', 3, ofArray(lower))).isZero();
    assertThat(REAL.pptri('U', 3, ofArray(upper))).isZero();
    assertThat(lower).containsExactly(11.25, -7, 1.25, 5, -1, 0.25);
    assertThat(upper).containsExactly(11.25, -7, 5, 1.25, -1, 0.25);
    assertThat(REAL.pptri('U', 2, ofArray(new double[] {1, 2, 0}))).isEqualTo(2);
  }

  /** The matrix is [1 i; -i 2], and its inverse [2 -i; i 1]. */
  @Test
  void aPackedHermitianMatrixIsInverted() {
    for (int sign : new int[] {1, -1}) {
      char uplo = sign > 0 ? 'U' : 'L';
      float[] a = {1, 0, 0, sign, 2, 0};
      assertThat(COMPLEX.pptrf(uplo, 2, ofArray(a))).isZero();
      assertThat(COMPLEX.pptri(uplo, 2, ofArray(a))).isZero();
      assertThat(a).containsExactly(new float[] {2, 0, 0, -sign, 1, 0}, within(0f));
    }
  }

  @Test
  void aQueryReadsNoArrayAndRoundsItsAnswerUp() {
    float[] answer = new float[2];
    int[] integers = new int[1];
    float[] reals = new float[1];
    int n = 5001;
    int info =
        COMPLEX.syevd(
            'V',
            'L',
            n,
            NULL,
            n,
            NULL,
            ofArray(answer),
            0,
            ofArray(reals),
            -1,
            ofArray(integers),
            0);
    assertThat(info).isZero();
    assertThat((long) answer[0]).isBetween(25_020_003L, 25_020_004L);
    assertThat((long) reals[0]).isBetween(50_045_008L, 50_045_012L);
    assertThat(integers).containsExactly(3 + 5 * n);
  }

  @Test
  void badArgumentsWriteNothing() {
    double[] a = {1, 2, 3, 4};
    assertThat(REAL.getrf(2, 2, ofArray(a), 1, NULL)).isEqualTo(-4);
    assertThat(REAL.pptrs('U', 2, 1, ofArray(a), NULL, 1)).isEqualTo(-6);
    assertThat(REAL.pptrf('X', -1, ofArray(a))).isEqualTo(-1);
    assertThatExceptionOfType(IndexOutOfBoundsException.class)
        .isThrownBy(() -> REAL.getrf(2, 2, ofArray(a), 2, ofArray(new int[1])));
    assertThat(a).containsExactly(1, 2, 3, 4);
  }

  @Test
  void leastSquaresNeitherOverflowNorUnderflow() {
    for (double scale : new double[] {0x1p1021, 0x1p-1060}) {
      // The column's norm is 9.9 times the scale, which is more than the largest double.
      double[] b = {scale, 6 * scale};
      double[] same = b.clone();
      double[] value = new double[1];
      int[] rank = new int[1];
      MemorySegment a = ofArray(new double[] {7 * scale, 7 * scale});
      assertThat(REAL.gels('N', 2, 1, 1, a, 2, ofArray(b), 2, ofArray(work), 64)).isZero();
      a = ofArray(new double[] {7 * scale, 7 * scale});
      assertThat(
              REAL.gelsd(
                  2,
                  1,
                  1,
                  a,
                  2,
                  ofArray(same),
                  2,
                  ofArray(value),
                  -1,
                  ofArray(rank),
                  ofArray(work),
                  64,
                  NULL,
                  ofArray(new int[1])))
          .isZero();
      assertThat(rank).containsExactly(1);
      for (double[] x : List.of(b, same)) {
        assertThat(x[0]).isCloseTo(0.5, within(1e-15));
        assertThat(Math.abs(x[1]) / scale).isCloseTo(2.5 * Math.sqrt(2), within(1e-4));
      }
    }
  }

  @Test
  void aMatrixThatIsNotFiniteIsReported() {
    double[] a = {1, Double.NaN, 3, 4};
    MemorySegment values = ofArray(new double[2]);
    assertThat(REAL.gesdd('N', 2, 2, ofArray(a), 2, values, NULL, 1, NULL, 1, ofArray(work), 64))
        .isEqualTo(Lapack.GESDD_NOT_FINITE);
    assertThat(
            REAL.gesvd('N', 'N', 2, 2, ofArray(a), 2, values, NULL, 1, NULL, 1, ofArray(work), 64))
        .isPositive();
    assertThat(REAL.syev('N', 'L', 2, ofArray(a), 2, values, ofArray(work), 64)).isPositive();
  }
}
