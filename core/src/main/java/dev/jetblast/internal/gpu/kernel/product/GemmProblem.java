package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Gemm.Multiplication;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;

/**
 * All that the cost model knows of a product.
 *
 * @param depth the depth of each item of c
 * @param isPart whether the items are the parts of one product, split along its depth
 * @param isSingle whether it is one product with its factors on the host, which may be split
 * @param aligned whether both inputs can be read in whole packs
 * @param suitsHopper whether {@link HopperGemm} can run it
 * @param repackedBytes those of the inputs that have to be copied for wide loads or TMA, or -1 if
 *     that cannot be done
 */
record GemmProblem(
    Precision precision,
    Multiplication multiplication,
    long m,
    long n,
    long depth,
    long count,
    boolean triangular,
    boolean isPart,
    boolean isSingle,
    boolean aligned,
    boolean suitsHopper,
    long repackedBytes,
    DeviceTraits device) {

  static GemmProblem of(Gemm operation, DeviceTraits device) {
    View c = operation.c();
    return new GemmProblem(
        operation.a().precision(),
        operation.multiplication(),
        c.rows(),
        c.columns(),
        operation.itemDepth(),
        c.count(),
        !c.structure().isDense(),
        operation.isSplit(),
        c.count() == 1
            && !operation.isSplit()
            && operation.alpha().perItem() == null
            && operation.beta().perItem() == null,
        Alignment.widestOrOne(
                Alignment.columnMajor(operation.a()), Alignment.columnMajor(operation.b()))
            == Alignment.widest(operation.a().precision()),
        HopperGemm.supports(operation, device),
        AlignedInput.copiedBytes(operation),
        device);
  }

  /** The parts of this product, each of the given depth. */
  GemmProblem parts(long splitDepth) {
    long parts = Math.ceilDiv(depth, splitDepth);
    return new GemmProblem(
        precision,
        multiplication,
        m,
        n,
        splitDepth,
        parts,
        triangular,
        true,
        false,
        aligned,
        suitsHopper,
        repackedBytes,
        device);
  }

  /** The tiles of all items that hold a stored element. */
  long tiles(int rows, int columns) {
    long down = Math.ceilDiv(m, rows);
    long across = Math.ceilDiv(n, columns);
    return count * (triangular ? (down * across + Math.max(down, across)) / 2 : down * across);
  }

  /** The time of the copies, of which there are two unless one input is much the larger. */
  double repackingTime() {
    return repackedBytes <= 0
        ? 0
        : 2 * Speeds.LAUNCH + Speeds.memoryTime(2.5 * repackedBytes, this);
  }

  /** The bytes of the operands, each counted once. */
  double bytes() {
    double resultBytes = (isPart ? precision.arithmetic() : precision).bytes();
    return count * ((double) (m + n) * depth * precision.bytes() + m * n * resultBytes);
  }
}
