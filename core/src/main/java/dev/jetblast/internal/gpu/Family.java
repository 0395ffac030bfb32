package dev.jetblast.internal.gpu;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.gpu.kernel.copy.CopyKernel;
import dev.jetblast.internal.gpu.kernel.copy.LineCopyKernel;
import dev.jetblast.internal.gpu.kernel.copy.PatchesKernel;
import dev.jetblast.internal.gpu.kernel.formula.ElementwiseKernel;
import dev.jetblast.internal.gpu.kernel.formula.ReduceKernel;
import dev.jetblast.internal.gpu.kernel.product.BatchGemm;
import dev.jetblast.internal.gpu.kernel.product.GramGemm;
import dev.jetblast.internal.gpu.kernel.product.GroupedGemmKernel;
import dev.jetblast.internal.gpu.kernel.product.HopperGemm;
import dev.jetblast.internal.gpu.kernel.product.SerialGemm;
import dev.jetblast.internal.gpu.kernel.product.SplitGemm;
import dev.jetblast.internal.gpu.kernel.product.TensorGemm;
import dev.jetblast.internal.gpu.kernel.product.TiledGemm;
import dev.jetblast.internal.gpu.kernel.solver.CondensationKernel;
import dev.jetblast.internal.gpu.kernel.solver.DecompositionKernel;
import dev.jetblast.internal.gpu.kernel.solver.FactorKernel;
import dev.jetblast.internal.gpu.kernel.solver.PanelKernel;
import dev.jetblast.internal.gpu.kernel.solver.PanelSteps;
import dev.jetblast.internal.gpu.kernel.solver.RowPermutation;
import dev.jetblast.internal.gpu.kernel.solver.RowSwapsKernel;
import dev.jetblast.internal.gpu.kernel.solver.SmallDecomposition;
import dev.jetblast.internal.gpu.kernel.solver.SmallFactorization;
import dev.jetblast.internal.gpu.kernel.solver.SmallSolve;
import dev.jetblast.internal.gpu.kernel.solver.StagedPanel;
import dev.jetblast.internal.gpu.kernel.solver.TriangleKernel;
import dev.jetblast.internal.gpu.kernel.solver.VectorSolveKernel;
import dev.jetblast.internal.gpu.kernel.vector.BatchedMatVecKernel;
import dev.jetblast.internal.gpu.kernel.vector.DenseMatVec;
import dev.jetblast.internal.gpu.kernel.vector.DenseRankUpdate;
import dev.jetblast.internal.gpu.kernel.vector.MatVecKernel;
import dev.jetblast.internal.gpu.kernel.vector.MirroredMatVecKernel;
import dev.jetblast.internal.gpu.kernel.vector.RankUpdateKernel;
import dev.jetblast.internal.gpu.kernel.vector.ShortMatVec;
import dev.jetblast.internal.gpu.kernel.vector.SoftmaxKernel;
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
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;

/**
 * The kernels made from one source.
 *
 * @param classifier says whether the family can run an operation, and as which variant
 * @param isPreferred says whether it should, where a later family can too
 */
public record Family<O extends Operation>(
    String name,
    Class<O> type,
    BiFunction<O, DeviceTraits, Optional<Variant<O, ?>>> classifier,
    BiPredicate<O, DeviceTraits> isPreferred) {

  private Family(
      String name, Class<O> type, BiFunction<O, DeviceTraits, Optional<Variant<O, ?>>> classifier) {
    this(name, type, classifier, (_, _) -> true);
  }

  /**
   * All families. An operation goes to the first that takes it and finds the workspace it needs.
   */
  public static final List<Family<?>> ALL =
      List.of(
          new Family<>("elementwise", Elementwise.class, ElementwiseKernel::of),
          new Family<>("reduce", Reduce.class, ReduceKernel::of),
          new Family<>("matvec-batch", MatVec.class, BatchedMatVecKernel::of),
          new Family<>("matvec-mirrored", MatVec.class, MirroredMatVecKernel::of),
          new Family<>("matvec-short", MatVec.class, ShortMatVec::of, ShortMatVec::isPreferred),
          new Family<>("matvec-dense", MatVec.class, DenseMatVec::of),
          new Family<>("matvec", MatVec.class, MatVecKernel::of),
          new Family<>("rank-update-dense", RankUpdate.class, DenseRankUpdate::of),
          new Family<>("rank-update", RankUpdate.class, RankUpdateKernel::of),
          new Family<>("vector-solve", VectorSolve.class, VectorSolveKernel::of),
          new Family<>("solve-small", TriangleBlock.class, SmallSolve::of),
          new Family<>("triangle", TriangleBlock.class, TriangleKernel::of),
          new Family<>("factor-small", Factorization.class, SmallFactorization::of),
          new Family<>("factor", Factorization.class, FactorKernel::of),
          new Family<>("panel-staged", Panel.class, StagedPanel::of, StagedPanel::isPreferred),
          new Family<>("panel", Panel.class, PanelKernel::of),
          new Family<>("panel-steps", Panel.class, PanelSteps::of),
          new Family<>("condense", Condensation.class, CondensationKernel::of),
          new Family<>("decompose-small", Decomposition.class, SmallDecomposition::of),
          new Family<>("decompose", Decomposition.class, DecompositionKernel::of),
          new Family<>("row-permutation", RowSwaps.class, RowPermutation::of),
          new Family<>("row-swaps", RowSwaps.class, RowSwapsKernel::of),
          new Family<>("grouped-gemm", GroupedGemm.class, GroupedGemmKernel::of),
          new Family<>("patches", Patches.class, PatchesKernel::of),
          new Family<>("softmax", Softmax.class, SoftmaxKernel::of),
          new Family<>("copy-lines", Copy.class, LineCopyKernel::of),
          new Family<>("copy", Copy.class, CopyKernel::of),
          new Family<>("split-gemm", Gemm.class, SplitGemm::of),
          new Family<>("gemm-gram", Gemm.class, GramGemm::of, GramGemm::isPreferred),
          new Family<>("gemm-batch", Gemm.class, BatchGemm::of, BatchGemm::isPreferred),
          new Family<>("gemm-hopper", Gemm.class, HopperGemm::of, HopperGemm::isPreferred),
          new Family<>("gemm-tensor", Gemm.class, TensorGemm::repacking, TensorGemm::isPreferred),
          new Family<>("gemm-tensor", Gemm.class, TensorGemm::of, TensorGemm::isPreferred),
          new Family<>("gemm-serial", Gemm.class, SerialGemm::of),
          new Family<>("gemm-tiled", Gemm.class, TiledGemm::of));
}
