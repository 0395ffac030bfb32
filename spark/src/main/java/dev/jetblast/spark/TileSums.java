package dev.jetblast.spark;

import dev.jetblast.Backend;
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
 * The result blocks of one task. They stay on the device while the inputs arrive step by step along
 * k: first a step's blocks of {@code a}, then those of {@code b}. So each input is uploaded at most
 * once, and each sum is downloaded once. On {@code cpu} all stay in their arrays.
 */
final class TileSums implements AutoCloseable {
  private record Position(int row, int column) {}

  /** A block that is uploaded when a product first needs it. */
  private final class Input {
    final IndexedBlock indexed;
    private @Nullable DeviceMatrix<F64> uploaded;

    Input(IndexedBlock indexed) {
      this.indexed = indexed;
    }

    DeviceMatrix<F64> onDevice(BlockAllocator memory) {
      if (uploaded == null) {
        uploaded = inPlace ? indexed.block().dense().inPlace(blas) : memory.upload(indexed.block());
      }
      return uploaded;
    }
  }

  /** A block of the result: the sum of its products on a GPU, and that of those on the host. */
  private final class Sum {
    final Position position;
    final int height;
    final int width;
    private BlockAllocator.@Nullable Slot dense;
    private double @Nullable [] host;

    Sum(Position position) {
      this.position = position;
      height = result.height(position.row);
      width = result.width(position.column);
    }

    DeviceMatrix<F64> onDevice() {
      if (inPlace) {
        return blas.wrap(onHost()).asColumnMajor(height, width);
      }
      if (dense == null) {
        dense = sumMemory.take(height, width, Layout.COLUMN_MAJOR);
      }
      return dense.matrix();
    }

    double[] onHost() {
      if (host == null) {
        host = new double[Block.elements(height, width)];
      }
      return host;
    }

    IndexedBlock total() {
      double[] values = dense == null ? onHost() : dense.download();
      if (dense != null && host != null) {
        addTo(values, host);
      }
      return new IndexedBlock(
          position.row,
          position.column,
          new DenseBlock(height, width, Layout.COLUMN_MAJOR, values));
    }
  }

  private final Blas blas;
  private final boolean inPlace;
  private final Grid result;
  private final BlockAllocator leftMemory;
  private final BlockAllocator rightMemory;
  private final BlockAllocator sumMemory;
  private final List<Input> lefts = new ArrayList<>();
  private final Map<Position, Sum> sums = new LinkedHashMap<>();
  private int step = -1;

  TileSums(Blas blas, Grid result) {
    this.blas = blas;
    inPlace = blas.device().backend() == Backend.CPU;
    this.result = result;
    leftMemory = new BlockAllocator(blas);
    rightMemory = new BlockAllocator(blas);
    sumMemory = new BlockAllocator(blas);
  }

  static void addTo(double[] sum, double[] term) {
    for (int index = 0; index < sum.length; index++) {
      sum[index] += term[index];
    }
  }

  /** Keeps a block of {@code a} until the next step begins. */
  void addLeft(IndexedBlock block) {
    advanceTo(block.column());
    lefts.add(new Input(block));
  }

  /** Multiplies the step's blocks of {@code a} by a block of {@code b}, without waiting. */
  void addRight(IndexedBlock block) {
    advanceTo(block.row());
    rightMemory.reuse();
    Input right = new Input(block);
    for (Input left : lefts) {
      Sum sum = sums.computeIfAbsent(new Position(left.indexed.row(), block.column()), Sum::new);
      if (SparseProducts.isPreferred(left.indexed.block(), block.block())) {
        SparseProducts.add(left.indexed.block(), block.block(), sum.onHost(), sum.height);
      } else {
        accumulate(left.onDevice(leftMemory), right.onDevice(rightMemory), sum.onDevice());
      }
    }
  }

  private void advanceTo(int next) {
    if (next != step) {
      step = next;
      lefts.clear();
      leftMemory.reuse();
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
  Iterator<IndexedBlock> totals() {
    lefts.clear();
    return sums.values().stream().map(Sum::total).iterator();
  }

  @Override
  public void close() {
    leftMemory.close();
    rightMemory.close();
    sumMemory.close();
  }
}
