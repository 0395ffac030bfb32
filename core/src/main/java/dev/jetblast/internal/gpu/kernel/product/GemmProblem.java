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
 * @param isGram whether b is the transpose of a
 * @param isCached whether the whole product is small enough to be found in the L2 cache
 * @param suitsHopper whether {@link HopperGemm} can run it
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
    boolean isGram,
    boolean isCached,
    Input a,
    Input b,
    boolean suitsHopper,
    DeviceTraits device) {

  static final int SECTOR_BYTES = 32;
  private static final int CACHE_LINE_BYTES = 128;

  private static final double CACHED_BYTES = 36e6;

  /** How much faster the L2 cache is than memory. */
  private static final double CACHE_GAIN = 2;

  /** What cutting sectors adds to storing c, as a multiple of its bytes. */
  private static final double CUT_SECTOR_COST = 0.56;

  /**
   * @param copy how tensor kernels read it in place
   * @param repacked whether {@link TensorGemm} first copies it to aligned workspace
   * @param copiedBytes the size of that copy, or of the one that {@link HopperGemm} makes
   * @param lineAlignment the bytes that its leading dimension is a multiple of, up to a cache line
   */
  record Input(
      SliceCopy copy, boolean repacked, long copiedBytes, boolean kMajor, int lineAlignment) {
    /** For an input with k rows, each of whose elements is used so often. */
    static Input of(View input, SliceCopy copy, long uses, Gemm operation) {
      long lineStep = Alignment.columnMajor(input).columnStride() * input.precision().bytes();
      return new Input(
          copy,
          TensorGemm.repacks(input, uses, operation),
          AlignedInput.copiedBytes(input, operation.multiplication()),
          input.rowStride() == 1,
          Alignment.dividing(lineStep, CACHE_LINE_BYTES));
    }

    /** Whether the lines that {@link TensorGemm} reads start within cache lines. */
    boolean straddlesCacheLines() {
      return !repacked && lineAlignment < CACHE_LINE_BYTES;
    }
  }

  static GemmProblem of(Gemm operation, DeviceTraits device) {
    View c = operation.c();
    double itemElements =
        (double) (c.rows() + c.columns()) * operation.depth() + (double) c.rows() * c.columns();
    double elements = itemElements * (operation.isSplit() ? 1 : c.count());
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
        operation.b().equals(operation.a().transposed()),
        elements * operation.a().precision().bytes() < CACHED_BYTES,
        Input.of(operation.a().transposed(), SliceCopy.of(operation.a()), c.columns(), operation),
        Input.of(operation.b(), SliceCopy.of(operation.b()), c.rows(), operation),
        HopperGemm.supports(operation, device),
        device);
  }

  /** Hashing all components would slow each lookup of a plan, and the sizes rarely collide. */
  @Override
  public int hashCode() {
    return Long.hashCode(((m * 8191 + n) * 8191 + depth) * 8191 + count);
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
        isGram,
        isCached,
        a,
        b,
        suitsHopper,
        device);
  }

  /** The tiles of all items that hold a stored element. */
  long tiles(int rows, int columns) {
    long down = Math.ceilDiv(m, rows);
    long across = Math.ceilDiv(n, columns);
    return count * (triangular ? (down * across + Math.max(down, across)) / 2 : down * across);
  }

  /** The time of a kernel of {@link HopperGemm} with the copies of its inputs. */
  double afterCopying(double time) {
    return after(time, a.copiedBytes, b.copiedBytes);
  }

  /** The same for {@link TensorGemm}. */
  double afterRepacking(double time) {
    return after(time, a.repacked ? a.copiedBytes : 0, b.repacked ? b.copiedBytes : 0);
  }

  private double after(double time, long aBytes, long bBytes) {
    int copies = Long.signum(aBytes) + Long.signum(bBytes);
    double copying = copies * Speeds.LAUNCH / 2 + Speeds.memoryTime(2.1 * (aBytes + bBytes), this);
    return copies == 0 ? time : Speeds.launching(1 + copies, time + copying);
  }

  /**
   * The time that the general kernels spend on memory. Their warps store short runs, which cut the
   * memory's sectors unless the columns of c are whole ones. Such a sector is read before it is
   * written.
   */
  double tiledMemoryTime() {
    boolean cutsSectors = isSingle && m * precision.bytes() % SECTOR_BYTES != 0;
    double waiting = cutsSectors ? CUT_SECTOR_COST * m * n * precision.bytes() : 0;
    return operandTime(bytes() + waiting);
  }

  /** The time to move so many bytes of the operands. */
  double operandTime(double moved) {
    return Speeds.memoryTime(moved, this) / (isCached ? CACHE_GAIN : 1);
  }

  /** The bytes of the operands, each counted once. */
  double bytes() {
    double resultBytes = (isPart ? precision.arithmetic() : precision).bytes();
    return count * ((double) (m + n) * depth * precision.bytes() + m * n * resultBytes);
  }
}
