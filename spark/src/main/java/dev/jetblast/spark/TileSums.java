package dev.jetblast.spark;

import dev.jetblast.Blas;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.F64;
import dev.jetblast.Layout;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One task's blocks of a product. They stay on the device while the inputs pass by, one step of the
 * depth after the other: first the step's blocks of {@code a}, then those of {@code b}. So each
 * input is uploaded at most once, and each sum downloaded once.
 */
final class TileSums implements AutoCloseable {
  private record Position(int row, int column) {}

  /** A block that is uploaded when a product first needs it. */
  private static final class Input {
    final Placed placed;
    private @Nullable DeviceMatrix<F64> uploaded;

    Input(Placed placed) {
      this.placed = placed;
    }

    DeviceMatrix<F64> onDevice(Slots slots) {
      if (uploaded == null) {
        uploaded = slots.upload(placed.block());
      }
      return uploaded;
    }
  }

  /** A block of the result: the sum of its dense products, and that of its sparse ones. */
  private final class Sum {
    final Position position;
    final int height;
    final int width;
    private Slots.@Nullable Slot dense;
    private double @Nullable [] sparse;

    Sum(Position position) {
      this.position = position;
      height = result.height(position.row);
      width = result.width(position.column);
    }

    DeviceMatrix<F64> onDevice() {
      if (dense == null) {
        dense = sumSlots.take(height, width, Layout.COLUMN_MAJOR);
      }
      return dense.matrix();
    }

    double[] onHost() {
      if (sparse == null) {
        sparse = new double[Block.elements(height, width)];
      }
      return sparse;
    }

    Placed total() {
      double[] values = dense == null ? onHost() : dense.download();
      if (dense != null && sparse != null) {
        addTo(values, sparse);
      }
      return new Placed(
          position.row,
          position.column,
          new DenseBlock(height, width, Layout.COLUMN_MAJOR, values));
    }
  }

  private final Blas blas;
  private final Grid result;
  private final Slots leftSlots;
  private final Slots rightSlots;
  private final Slots sumSlots;
  private final List<Input> lefts = new ArrayList<>();
  private final Map<Position, Sum> sums = new LinkedHashMap<>();
  private int step = -1;

  TileSums(Blas blas, Grid result) {
    this.blas = blas;
    this.result = result;
    leftSlots = new Slots(blas);
    rightSlots = new Slots(blas);
    sumSlots = new Slots(blas);
  }

  static void addTo(double[] sum, double[] term) {
    for (int index = 0; index < sum.length; index++) {
      sum[index] += term[index];
    }
  }

  /** Keeps a block of {@code a} until the next step begins. */
  void addLeft(Placed block) {
    advanceTo(block.column());
    lefts.add(new Input(block));
  }

  /** Multiplies the step's blocks of {@code a} by a block of {@code b}, without waiting. */
  void addRight(Placed block) {
    advanceTo(block.row());
    rightSlots.reuse();
    Input right = new Input(block);
    for (Input left : lefts) {
      Sum sum = sums.computeIfAbsent(new Position(left.placed.row(), block.column()), Sum::new);
      if (SparseProducts.suits(left.placed.block(), block.block())) {
        SparseProducts.add(left.placed.block(), block.block(), sum.onHost(), sum.height);
      } else {
        accumulate(left.onDevice(leftSlots), right.onDevice(rightSlots), sum.onDevice());
      }
    }
  }

  private void advanceTo(int next) {
    if (next != step) {
      step = next;
      lefts.clear();
      leftSlots.reuse();
    }
  }

  /** A block at the matrix's edge may be smaller than its place, and then the rest is zeros. */
  private void accumulate(DeviceMatrix<F64> a, DeviceMatrix<F64> b, DeviceMatrix<F64> sum) {
    long depth = Math.min(a.columns(), b.rows());
    blas.gemm(
        1,
        a.block(0, 0, a.rows(), depth),
        b.block(0, 0, depth, b.columns()),
        1,
        sum.block(0, 0, a.rows(), b.columns()));
  }

  /**
   * Ends the input. Each sum is downloaded when the iterator reaches it; read them before closing.
   */
  Iterator<Placed> totals() {
    lefts.clear();
    return sums.values().stream().map(Sum::total).iterator();
  }

  @Override
  public void close() {
    leftSlots.close();
    rightSlots.close();
    sumSlots.close();
  }
}
