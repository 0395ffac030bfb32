package dev.jetblast.internal.spectrum;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.internal.operation.HostLoop;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bands that a reduction seldom leaves, on both sides of the size of a leaf. */
class MergeTreesTest {
  private static final double EPSILON = Math.ulp(1.0);

  private static Map<String, IntToDoubleFunction> bands(int n, Random random) {
    return new TreeMap<>(
        Map.of(
            "random", _ -> random.nextGaussian(),
            "ones", _ -> 1,
            "no diagonal", index -> index % 2,
            "some zeros", _ -> random.nextInt(-1, 3),
            "falling", index -> Math.scalb(1.0, -index * 300 / n),
            "rising", index -> Math.scalb(1.0, (index - 2 * n) * 40 / n),
            "scattered", _ -> Math.scalb(random.nextGaussian(), -random.nextInt(70)),
            "clustered", index -> (index % 2 == 0 ? 1.99 : 0) + random.nextInt(5) * EPSILON,
            "glued",
                index ->
                    index % 2 == 0 ? Math.abs(index / 2 % 7 - 3) : index % 14 == 13 ? 1e-14 : 1));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void vectorsAreOrthonormalAndResidualsSmall(boolean bidiagonal) {
    Random random = new Random(1);
    for (int round = 0; round < (Boolean.getBoolean("jetblast.long") ? 200 : 1); round++) {
      for (int n : new int[] {1, 2, 3, 8, 31, 32, 33, 65}) {
        bands(n, random)
            .forEach(
                (name, elements) -> {
                  double[] band = new double[2 * n];
                  Arrays.setAll(
                      band, index -> index < 2 * n - 1 ? elements.applyAsDouble(index) : 0);
                  check(name + " " + n, band, bidiagonal);
                });
      }
    }
  }

  private static void check(String name, double[] band, boolean bidiagonal) {
    int n = band.length / 2;
    var trees = new MergeTrees(band, n, bidiagonal, true, EPSILON, HostLoop.SERIAL);
    var valuesOnly = new MergeTrees(band, n, bidiagonal, false, EPSILON, HostLoop.SERIAL);
    assertThat(trees.status(0)).as(name).isZero();
    double[][] right = vectors(trees, false);
    double[][] left = bidiagonal ? vectors(trees, true) : right;
    double residual = 0;
    double skew = 0;
    for (int value = 0; value < n; value++) {
      assertThat(valuesOnly.value(0, value)).as(name).isEqualTo(trees.value(0, value));
      double[] x = right[value];
      for (int row = 0; row < n; row++) {
        double product =
            band[2 * row] * x[row] + (row + 1 < n ? band[2 * row + 1] * x[row + 1] : 0);
        product += bidiagonal || row == 0 ? 0 : band[2 * row - 1] * x[row - 1];
        residual = Math.max(residual, Math.abs(product - trees.value(0, value) * left[value][row]));
        for (double[][] side : new double[][][] {left, right}) {
          double dot = Doubles.dot(side[value], side[row], 0, n);
          skew = Math.max(skew, Math.abs(dot - (row == value ? 1 : 0)));
        }
      }
    }
    assertThat(residual)
        .as(name)
        .isLessThanOrEqualTo(3 * (n + 2) * EPSILON * Doubles.largest(band));
    assertThat(skew).as(name).isLessThan(3 * (n + 2) * EPSILON);
  }

  /** The product of the levels, as columns. */
  private static double[][] vectors(MergeTrees trees, boolean left) {
    int side = trees.side();
    double[][] product = new double[side][side];
    for (int index = 0; index < side; index++) {
      product[index][index] = 1;
    }
    for (int level = trees.levels() - 1; level >= 0; level--) {
      double[][] stacked = new double[trees.width(level)][];
      trees.columns(
          level, left, 0, stacked.length, (column, at) -> stacked[(int) at] = column.clone());
      double[][] next = new double[side][side];
      for (int block = 0; block < 1 << level; block++) {
        int start = trees.start(level, block);
        int end = trees.start(level, block + 1);
        for (int column = start; column < end; column++) {
          for (int step = start; step < end; step++) {
            for (int row = start; row < end; row++) {
              next[column][row] += product[step][row] * stacked[column - start][step];
            }
          }
        }
      }
      product = next;
    }
    return product;
  }
}
