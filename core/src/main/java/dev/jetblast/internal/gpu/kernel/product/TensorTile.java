package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.operation.Gemm.Multiplication;
import dev.jetblast.internal.operation.Precision;
import java.util.List;

/**
 * A configuration of {@link TensorGemm}: a group's tile, the depth of a slice, the stages of the
 * pipeline, and a warp's tile. Each list starts with the best for a large product, and has the
 * fastest configuration of each tile before the others.
 */
record TensorTile(
    int blockRows, int blockColumns, int blockDepth, int stages, int warpRows, int warpColumns) {
  /** The shared memory that CUDA keeps for itself in each group. */
  static final int RESERVED_BYTES = 1024;

  /** The numbers in a warp's buffer for storing; see {@code tensor_result.h}. */
  private static final int STORE_BUFFER = 16 * 40;

  private static final List<TensorTile> FOR_16_BITS =
      List.of(
          new TensorTile(128, 128, 32, 4, 64, 64),
          new TensorTile(128, 128, 64, 3, 64, 64),
          new TensorTile(128, 128, 32, 2, 64, 64),
          new TensorTile(128, 128, 32, 3, 64, 32),
          new TensorTile(128, 128, 32, 2, 64, 32),
          new TensorTile(128, 64, 64, 3, 32, 64),
          new TensorTile(128, 64, 32, 3, 64, 32),
          new TensorTile(64, 128, 64, 3, 64, 32),
          new TensorTile(64, 128, 32, 3, 32, 64),
          new TensorTile(128, 48, 64, 3, 32, 48),
          new TensorTile(48, 128, 64, 3, 48, 32),
          new TensorTile(64, 64, 32, 3, 32, 32),
          new TensorTile(64, 64, 64, 2, 32, 32),
          new TensorTile(128, 32, 64, 3, 32, 32),
          new TensorTile(128, 32, 64, 4, 32, 16),
          new TensorTile(32, 128, 64, 3, 32, 32),
          new TensorTile(32, 128, 64, 4, 32, 16),
          new TensorTile(64, 32, 64, 3, 32, 16),
          new TensorTile(32, 64, 64, 3, 32, 16),
          new TensorTile(48, 48, 48, 2, 48, 16),
          new TensorTile(128, 16, 64, 3, 32, 16),
          new TensorTile(16, 128, 64, 3, 16, 32),
          new TensorTile(64, 16, 64, 4, 16, 16),
          new TensorTile(16, 64, 64, 4, 16, 16),
          new TensorTile(32, 32, 64, 4, 16, 16),
          new TensorTile(32, 32, 32, 2, 32, 32),
          new TensorTile(32, 32, 32, 2, 32, 16),
          new TensorTile(16, 16, 32, 4, 16, 16));

  private static final List<TensorTile> FOR_TF32 =
      List.of(
          new TensorTile(128, 128, 16, 4, 64, 64),
          new TensorTile(128, 128, 16, 3, 64, 32),
          new TensorTile(128, 128, 16, 2, 64, 64),
          new TensorTile(128, 64, 16, 3, 64, 32),
          new TensorTile(64, 64, 16, 3, 32, 32),
          new TensorTile(32, 32, 16, 4, 16, 16));

  private static final List<TensorTile> FOR_F64 =
      List.of(
          new TensorTile(128, 128, 16, 4, 64, 32),
          new TensorTile(128, 128, 32, 3, 64, 32),
          new TensorTile(128, 64, 16, 3, 64, 32),
          new TensorTile(128, 64, 16, 4, 64, 32),
          new TensorTile(128, 64, 32, 2, 64, 32),
          new TensorTile(128, 64, 16, 3, 32, 64),
          new TensorTile(128, 64, 16, 3, 32, 32),
          new TensorTile(64, 128, 16, 3, 64, 32),
          new TensorTile(128, 48, 16, 3, 32, 48),
          new TensorTile(48, 128, 16, 3, 48, 32),
          new TensorTile(96, 64, 16, 3, 48, 32),
          new TensorTile(64, 96, 16, 3, 32, 48),
          new TensorTile(96, 48, 16, 3, 24, 48),
          new TensorTile(64, 64, 16, 3, 32, 32),
          new TensorTile(64, 64, 16, 2, 32, 32),
          new TensorTile(64, 48, 16, 3, 16, 48),
          new TensorTile(48, 64, 16, 3, 48, 16),
          new TensorTile(128, 32, 16, 3, 32, 32),
          new TensorTile(32, 128, 16, 3, 32, 32),
          new TensorTile(128, 16, 16, 4, 32, 16),
          new TensorTile(16, 128, 16, 4, 16, 32),
          new TensorTile(64, 32, 16, 3, 32, 16),
          new TensorTile(32, 64, 16, 3, 32, 16),
          new TensorTile(32, 32, 16, 4, 16, 16),
          new TensorTile(16, 16, 16, 4, 16, 16));

  private static final List<TensorTile> FOR_F32 =
      List.of(
          new TensorTile(128, 64, 32, 3, 32, 32),
          new TensorTile(128, 64, 16, 4, 64, 32),
          new TensorTile(64, 128, 32, 3, 32, 32),
          new TensorTile(128, 48, 16, 4, 32, 48),
          new TensorTile(48, 128, 16, 4, 48, 32),
          new TensorTile(96, 64, 16, 4, 48, 32),
          new TensorTile(64, 96, 16, 4, 32, 48),
          new TensorTile(64, 64, 16, 4, 32, 32),
          new TensorTile(64, 64, 32, 3, 32, 32),
          new TensorTile(64, 48, 32, 3, 16, 48),
          new TensorTile(128, 32, 32, 3, 32, 32),
          new TensorTile(32, 128, 32, 3, 32, 32),
          new TensorTile(128, 16, 32, 3, 32, 16),
          new TensorTile(16, 128, 32, 3, 16, 32),
          new TensorTile(64, 32, 32, 3, 32, 16),
          new TensorTile(32, 64, 32, 3, 32, 16),
          new TensorTile(32, 32, 32, 4, 16, 16),
          new TensorTile(16, 16, 32, 4, 16, 16));

  private static final List<TensorTile> FOR_COMPLEX =
      List.of(
          new TensorTile(64, 64, 16, 2, 32, 32),
          new TensorTile(64, 64, 16, 3, 32, 32),
          new TensorTile(64, 64, 8, 4, 32, 32),
          new TensorTile(128, 64, 16, 3, 32, 32),
          new TensorTile(64, 64, 32, 2, 32, 32),
          new TensorTile(64, 64, 8, 2, 32, 32),
          new TensorTile(64, 32, 16, 2, 32, 16),
          new TensorTile(32, 32, 16, 3, 16, 16),
          new TensorTile(32, 32, 8, 3, 16, 16),
          new TensorTile(64, 16, 16, 3, 16, 16),
          new TensorTile(16, 64, 16, 3, 16, 16),
          new TensorTile(16, 16, 16, 3, 16, 16));

  static List<TensorTile> candidates(Precision precision, Multiplication multiplication) {
    return switch (precision) {
      case F16, BF16 -> FOR_16_BITS;
      case F32 -> multiplication == Multiplication.IN_FULL ? FOR_F32 : FOR_TF32;
      case F64 -> FOR_F64;
      case C32, C64 -> FOR_COMPLEX;
      case INDEX -> List.of();
    };
  }

  int warps() {
    return (blockRows / warpRows) * (blockColumns / warpColumns);
  }

  /**
   * Whether an FP64 instruction takes eight depths. That keeps a tensor core busy while its only
   * warp copies, but needs registers that large groups do not have.
   */
  boolean hasDeepSteps(Precision precision, Multiplication multiplication) {
    return TensorGemm.sumsInDouble(precision, multiplication)
        && !precision.isComplex()
        && warps() <= 4;
  }

  int sharedBytes(Precision precision, boolean aKMajor, boolean bKMajor) {
    int slice =
        staged(precision, aKMajor, blockRows, blockDepth)
            + staged(precision, bKMajor, blockColumns, blockDepth);
    return Math.max(
        stages * slice * precision.bytes(),
        warps() * STORE_BUFFER * precision.arithmetic().bytes());
  }

  /** The groups for which a compute unit has both registers and shared memory. */
  int residentGroups(Precision precision, Multiplication multiplication, int sharedBytes) {
    int sumBytes = warpRows * warpColumns / 32 * bytesOfSum(precision, multiplication);
    int heldBytes = hasDeepSteps(precision, multiplication) ? sumBytes + 128 : sumBytes;
    int threads = heldBytes > 384 ? 256 : heldBytes > 256 ? 384 : heldBytes > 128 ? 512 : 640;
    return Math.clamp(
        BatchCost.LARGEST_SHARED_BYTES / (sharedBytes + RESERVED_BYTES),
        1,
        threads / (32 * warps()));
  }

  static int bytesOfSum(Precision precision, Multiplication multiplication) {
    return TensorGemm.sumsInDouble(precision, multiplication)
        ? Double.BYTES * precision.components()
        : Float.BYTES;
  }

  /**
   * The elements that pad each line in shared memory, so that fragment loads have few bank
   * conflicts and a shifted line has room.
   */
  static int padding(Precision precision, boolean kMajor) {
    // ldmatrix needs 16 bytes. Otherwise a warp reads 4 elements of a K-major line, or else 32
    // bytes.
    return precision.isNarrow() ? 16 / precision.bytes() : kMajor ? 4 : 32 / precision.bytes();
  }

  /** The elements of one input's slice in shared memory. */
  static int staged(Precision precision, boolean kMajor, int side, int depth) {
    return side * depth + padding(precision, kMajor) * (kMajor ? side : depth);
  }
}
