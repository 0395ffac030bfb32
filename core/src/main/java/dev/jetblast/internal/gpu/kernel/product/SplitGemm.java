package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.gpu.kernel.formula.KernelEpilogue;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.GemmEpilogue;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;

/**
 * The family of {@code gemm_split.cl}: split-K in two launches. A deep product with too few tiles
 * to fill the device runs as a batch over parts of its depth, whose results this kernel adds up.
 *
 * @param fewSplits whether one thread adds all parts of an element
 */
public record SplitGemm(Precision precision, KernelEpilogue epilogue, boolean fewSplits)
    implements Variant<Gemm, Streaming> {
  private static final int MAX_FEW_SPLITS = 8;

  /** The parts that one thread should add, where there are many. */
  private static final int PARTS_PER_THREAD = 8;

  public static Optional<Variant<Gemm, ?>> of(Gemm operation, DeviceTraits device) {
    long splitDepth = GemmPlan.of(operation, device).splitDepth();
    if (splitDepth == 0) {
      return Optional.empty();
    }
    boolean fewSplits = Math.ceilDiv(operation.depth(), splitDepth) <= MAX_FEW_SPLITS;
    return Optional.of(
        new SplitGemm(operation.c().precision(), KernelEpilogue.of(operation), fewSplits));
  }

  /** The estimated time to add up these parts, in microseconds. */
  static double time(GemmProblem parts) {
    double bytes =
        (double) (parts.count() + 1)
            * parts.m()
            * parts.n()
            * parts.precision().arithmetic().bytes();
    return Speeds.LAUNCH + Speeds.memoryTime(bytes, parts);
  }

  @Override
  public List<Streaming> configurations(DeviceTraits device) {
    return fewSplits ? Streaming.list(device, this, 2, 4, 1) : Streaming.list(device, this, 1);
  }

  @Override
  public Source source(Streaming configuration) {
    int threads = configuration.groupThreads();
    return new Source(
        "product/gemm_split.cl",
        threads,
        fewSplits ? 0 : threads * precision.arithmetic().bytes(),
        1,
        this,
        new Constant("resultPrecision", precision),
        configuration);
  }

  @Override
  public void launch(Gemm operation, Streaming configuration, Launcher launcher) {
    View c = operation.c();
    long splitDepth = GemmPlan.of(operation, launcher.device()).splitDepth();
    long splits = Math.ceilDiv(operation.depth(), splitDepth);
    long size = c.rows() * c.columns();
    try (Memory memory =
        launcher.executor().workspace(splits * size * precision.arithmetic().bytes())) {
      View partials =
          View.compact(memory, precision.arithmetic(), c.rows(), c.columns())
              .with(c.structure())
              .with(new Batch.Strided(splits, size));
      View a = operation.a().item(0);
      View b = operation.b().item(0);
      launcher
          .executor()
          .run(
              new Gemm(
                  Scalar.ONE,
                  a,
                  b,
                  Scalar.ZERO,
                  partials,
                  GemmEpilogue.NONE,
                  operation.multiplication(),
                  splitDepth));
      int threads = configuration.groupThreads();
      int lanes =
          fewSplits
              ? threads
              : threads / Integer.highestOneBit(Math.clamp(splits / PARTS_PER_THREAD, 1, threads));
      launcher
          .int32("m", (int) c.rows())
          .int32("size", (int) size)
          .int32("splits", (int) splits)
          .int32("lanes", lanes)
          .pointer("partials", memory)
          .number("alpha", operation.alpha(), precision)
          .number("beta", operation.beta(), precision)
          .structuredView("c", c);
      KernelEpilogue.addArguments(operation, launcher);
      launcher.launch(Math.ceilDiv(size, lanes * configuration.depth()));
    }
  }
}
