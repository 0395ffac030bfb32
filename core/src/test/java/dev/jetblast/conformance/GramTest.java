package dev.jetblast.conformance;

import static dev.jetblast.Triangle.LOWER;
import static dev.jetblast.Triangle.UPPER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.DeviceMatrix;
import dev.jetblast.ElementType;
import dev.jetblast.Internals;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.Selection;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.gpu.kernel.product.GramGemm;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The kernel for the product of a tall table's transpose with the table. */
class GramTest {
  /** On both sides of each change in how warps and groups share the blocks. */
  private static final int[] SIDES = {2, 9, 17, 32, 33, 45, 51, 64, 65, 128, 129, 192, 193, 255};

  /** Takes each configuration in turn. */
  private static final class Counting implements Selection {
    private final DeviceTraits device;
    int calls;

    Counting(DeviceTraits device) {
      this.device = device;
    }

    @Override
    public boolean insistsOn(String family) {
      return family.equals("gemm-gram");
    }

    @Override
    public <C extends Record> Optional<C> configuration(Variant<?, C> variant) {
      if (!(variant instanceof GramGemm)) {
        return Optional.empty();
      }
      List<C> legal = variant.configurations(device);
      // Under OpenCL's limit of local memory, the widest tables go to another family.
      return legal.isEmpty()
          ? Optional.empty()
          : Optional.of(legal.get(calls++ / 2 % legal.size()));
    }
  }

  @OnEveryTarget
  void tablesOfEachWidthAndLayout(Target target) {
    assumeTrue(target.device().isGpu());
    assumeTrue(target.type() == ElementType.F32 || target.type() == ElementType.F64);
    try (Rig rig = new Rig(target)) {
      DeviceTraits device = Internals.gpu(rig.blas).context().driver().traits();
      assumeTrue(device.hasFastDoubleTensorCores());
      Counting selection = new Counting(device);
      Internals.select(rig.blas, selection);
      for (int columns : SIDES) {
        check(rig, 333 * device.computeUnits() + 1, columns, true);
        check(rig, 333 * device.computeUnits() + 1, columns, false);
      }
      int callsForEachSide = device.language() == DeviceTraits.Language.CUDA ? 3 : 1;
      assertThat(selection.calls).isGreaterThan(callsForEachSide * SIDES.length);
    }
  }

  /** The table is a block within NaN, and holds small integers, so that all sums are exact. */
  private static void check(Rig rig, int rows, int columns, boolean byRows) {
    int length = byRows ? columns : rows;
    int leading = rig.random.nextBoolean() ? length + 2 : length + 4 - length % 4;
    double[] stored = new double[leading * (byRows ? rows : columns)];
    Arrays.setAll(stored, at -> at % leading < length ? rig.value() : Double.NaN);
    var buffer = rig.blas.upload(rig.type, stored);
    DeviceMatrix<ElementType> table =
        (byRows ? buffer.asRowMajor(rows, leading) : buffer.asColumnMajor(leading, columns))
            .block(0, 0, rows, columns);
    var c = rig.blas.allocate(rig.type, (long) columns * columns).asColumnMajor(columns, columns);
    rig.blas.gemm(1, table.transposed(), table, 0, c);
    double[] whole = c.toDoubleArray();

    // Freivalds' check: both sides times a random vector.
    double[] weights = rig.data.ints(columns, 1, 1000).asDoubleStream().toArray();
    double[] expected = new double[columns];
    for (int row = 0; row < rows; row++) {
      int first = byRows ? row * leading : row;
      int step = byRows ? 1 : leading;
      double weighted = 0;
      for (int column = 0; column < columns; column++) {
        weighted += stored[first + column * step] * weights[column];
      }
      for (int column = 0; column < columns; column++) {
        expected[column] += stored[first + column * step] * weighted;
      }
    }
    double[] actual = new double[columns];
    for (int at = 0; at < whole.length; at++) {
      actual[at % columns] += whole[at] * weights[at / columns];
    }
    assertThat(actual).as("%d columns, by rows: %b", columns, byRows).isEqualTo(expected);

    boolean lower = rig.random.nextBoolean();
    rig.blas.syrk(2, table.transposed(), 1, c.symmetric(lower ? LOWER : UPPER));
    for (int at = 0; at < whole.length; at++) {
      int below = at % columns - at / columns;
      whole[at] *= (lower ? below >= 0 : below <= 0) ? 3 : 1;
    }
    assertThat(c.toDoubleArray()).as("syrk of %d columns", columns).isEqualTo(whole);
    buffer.close();
  }
}
