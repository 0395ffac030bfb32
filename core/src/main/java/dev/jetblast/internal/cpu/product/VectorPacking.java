package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.CopyLoop;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;

/** Inputs in the type of the sums, for the kernels that keep a {@link Tile} in vector registers. */
record VectorPacking(int rows, int columns) implements Packing {
  static VectorPacking of(Precision precision) {
    Tile tile = Tile.full(precision);
    return new VectorPacking(tile.height() / precision.components(), tile.columns());
  }

  /** Each JVM class has to warm up, so there is none for the edges. */
  @Override
  public boolean pads() {
    return !Kernels.TARGET.isMachineCode();
  }

  @Override
  public int stepsInElement() {
    return 1;
  }

  @Override
  public long length(long depth) {
    return depth;
  }

  @Override
  public void packA(Block a, Block strips, long height, long depth) {
    long whole = height / rows;
    if (whole > 0 && a.rowStride() == 1) {
      new PackLoop(a.precision(), a.conjugate(), (int) strips.columnStep())
          .run(a, strips, whole, depth);
    } else if (whole > 0) {
      Block cut = a.withStrides(a.rowStride(), a.columnStride(), rows * a.rowStride());
      CopyLoop.copy(Scalar.ONE, cut, strips, rows, depth, whole);
    }
    if (height > whole * rows) {
      CopyLoop.copy(
          Scalar.ONE, a.at(whole * rows, 0), strips.at(0, 0, whole), height % rows, depth, 1);
    }
  }

  @Override
  public void packB(Block b, Block panel, long depth, long width) {
    CopyLoop.copy(Scalar.ONE, b, panel, depth, width, 1);
  }

  @Override
  public void multiply(Multiplication product, boolean packed) {
    product.run(product.a().itemStep(), packed);
  }
}
