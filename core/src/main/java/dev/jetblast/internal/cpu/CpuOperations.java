package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.Copy;
import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Factorization;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.GroupedGemm;
import dev.jetblast.internal.operation.MatVec;
import dev.jetblast.internal.operation.Operation;
import dev.jetblast.internal.operation.Patches;
import dev.jetblast.internal.operation.RankUpdate;
import dev.jetblast.internal.operation.Reduce;
import dev.jetblast.internal.operation.RowSwaps;
import dev.jetblast.internal.operation.Softmax;
import dev.jetblast.internal.operation.TriangleBlock;
import dev.jetblast.internal.operation.VectorSolve;

/** Hands each operation to its loops. */
final class CpuOperations {
  private CpuOperations() {}

  static void run(Operation operation, CpuExecutor executor) {
    switch (operation) {
      case Elementwise elementwise -> CpuElementwise.run(elementwise);
      case Reduce reduce -> CpuReduce.run(reduce);
      case MatVec batch when batch.isBatch() -> CpuBatchedMatVec.run(batch, executor);
      case MatVec product -> CpuMatVec.run(product, executor);
      case RankUpdate update -> CpuRankUpdate.run(update, executor);
      case VectorSolve solve -> CpuVectorSolve.run(solve, executor);
      case TriangleBlock block -> CpuTriangles.run(block);
      case Factorization factorization -> CpuFactorization.run(factorization);
      case RowSwaps swaps -> CpuRowSwaps.run(swaps);
      case GroupedGemm group -> CpuGroupedGemm.run(group, executor);
      case Patches patches -> CpuPatches.run(patches);
      case Softmax softmax -> CpuSoftmax.run(softmax);
      case Copy copy -> CpuCopy.run(copy);
      case Gemm gemm -> CpuGemm.run(gemm, executor);
    }
  }
}
