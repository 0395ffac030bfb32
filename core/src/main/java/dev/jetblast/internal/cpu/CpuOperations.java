package dev.jetblast.internal.cpu;

import dev.jetblast.internal.cpu.copy.CpuCopy;
import dev.jetblast.internal.cpu.copy.CpuPatches;
import dev.jetblast.internal.cpu.formula.CpuElementwise;
import dev.jetblast.internal.cpu.formula.CpuLineReductions;
import dev.jetblast.internal.cpu.formula.CpuReduce;
import dev.jetblast.internal.cpu.formula.CpuSoftmax;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.product.CpuGemm;
import dev.jetblast.internal.cpu.product.CpuGroupedGemm;
import dev.jetblast.internal.cpu.product.CpuMatVec;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.solver.CpuDecomposition;
import dev.jetblast.internal.cpu.solver.CpuFactorization;
import dev.jetblast.internal.cpu.solver.CpuReflections;
import dev.jetblast.internal.cpu.solver.CpuRowSwaps;
import dev.jetblast.internal.cpu.solver.CpuTriangles;
import dev.jetblast.internal.cpu.solver.CpuVectorSolve;
import dev.jetblast.internal.cpu.vector.CpuRankUpdate;
import dev.jetblast.internal.operation.Condensation;
import dev.jetblast.internal.operation.Copy;
import dev.jetblast.internal.operation.Decomposition;
import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Factorization;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.GroupedGemm;
import dev.jetblast.internal.operation.MatVec;
import dev.jetblast.internal.operation.Operation;
import dev.jetblast.internal.operation.Panel;
import dev.jetblast.internal.operation.Patches;
import dev.jetblast.internal.operation.RankUpdate;
import dev.jetblast.internal.operation.Reduce;
import dev.jetblast.internal.operation.RowSwaps;
import dev.jetblast.internal.operation.Softmax;
import dev.jetblast.internal.operation.TriangleBlock;
import dev.jetblast.internal.operation.VectorSolve;

/** Hands each operation to its loops. */
final class CpuOperations {
  static {
    Kernels.warnIfNeedlesslySlow();
  }

  private CpuOperations() {}

  static void run(Operation operation, Call call) {
    // Linking the switch loads the classes of all operations, which a first product need not wait
    // for.
    if (operation instanceof Gemm gemm) {
      CpuGemm.run(gemm, call);
    } else {
      runAny(operation, call);
    }
  }

  private static void runAny(Operation operation, Call call) {
    switch (operation) {
      case Elementwise elementwise -> CpuElementwise.run(elementwise, call);
      case Reduce reduce when CpuReduce.takes(reduce) -> CpuReduce.run(reduce, call);
      case Reduce reduce -> CpuLineReductions.run(reduce, call);
      case MatVec product -> CpuMatVec.run(product, call);
      case RankUpdate update -> CpuRankUpdate.run(update, call);
      case VectorSolve solve -> CpuVectorSolve.run(solve, call);
      case TriangleBlock block -> CpuTriangles.run(block, call);
      case Factorization factorization -> CpuFactorization.run(factorization, call);
      case Panel panel when panel.kind() == Panel.Factoring.QR -> CpuReflections.run(panel, call);
      case Panel panel -> CpuFactorization.run(panel, call);
      case Condensation condensation -> CpuReflections.run(condensation, call);
      case Decomposition decomposition -> CpuDecomposition.run(decomposition, call);
      case RowSwaps swaps -> CpuRowSwaps.run(swaps, call);
      case GroupedGemm group -> CpuGroupedGemm.run(group, call);
      case Patches patches -> CpuPatches.run(patches, call);
      case Softmax softmax -> CpuSoftmax.run(softmax, call);
      case Copy copy -> CpuCopy.run(copy, call);
      case Gemm gemm -> CpuGemm.run(gemm, call);
    }
  }
}
