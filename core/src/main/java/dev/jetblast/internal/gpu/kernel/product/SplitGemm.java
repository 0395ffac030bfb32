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
  private static final int MIN_SPLIT_DEPTH = 256;
  private static final int MIN_SPLITS = 4;
  private static final int SPLIT_MULTIPLE = 64;
  private static final int THIN_SIDE = 16;
  private static final int LANES = 32;
  private static final int MAX_FEW_SPLITS = 8;

  public static Optional<Variant<Gemm, ?>> of(Gemm operation, DeviceTraits device) {
    View c = operation.c();
    boolean suits =
        device.gpu()
            && c.count() == 1
            && c.structure().isDense()
            && operation.alpha().perItem() == null
            && operation.beta().perItem() == null
            && operation.depth() >= MIN_SPLITS * MIN_SPLIT_DEPTH
            && GemmTraits.tiles(c, 64, 64) < device.computeUnits()
            && splits(operation, device) > 1
            && !HopperGemm.takesFewTiles(operation, device);
    return suits
        ? Optional.of(
            new SplitGemm(
                c.precision(),
                KernelEpilogue.of(operation),
                splits(operation, device) <= MAX_FEW_SPLITS))
        : Optional.empty();
  }

  private static long splits(Gemm operation, DeviceTraits device) {
    View c = operation.c();
    Precision input = operation.a().precision();
    // More groups are needed where each has few loads in flight (thin tiles) or few threads (F32).
    boolean thin = Math.min(c.rows(), c.columns()) <= THIN_SIDE;
    int groupsPerUnit =
        input.isNarrow() ? (thin ? 2 : 1) : thin ? 4 : input == Precision.F32 ? 2 : 1;
    long filling = (long) groupsPerUnit * device.computeUnits() / GemmTraits.tiles(c, 128, 128);
    // Writing and reading the parts should move no more than reading the inputs.
    double inputBytes = (double) (c.rows() + c.columns()) * operation.depth() * input.bytes();
    long affordable =
        (long) (inputBytes / (2.0 * c.rows() * c.columns() * input.arithmetic().bytes()));
    // A power of two often divides the depth, which saves the launch for a remainder.
    return Long.highestOneBit(
        Math.min(Math.min(filling, affordable), operation.depth() / MIN_SPLIT_DEPTH));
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
    long depth = operation.depth();
    long length = depth / splits(operation, launcher.device()) / SPLIT_MULTIPLE * SPLIT_MULTIPLE;
    long whole = depth / length;
    long splits = Math.ceilDiv(depth, length);
    long size = c.rows() * c.columns();
    try (Memory memory =
        launcher.executor().workspace(splits * size * precision.arithmetic().bytes())) {
      View partials =
          View.compact(memory, precision.arithmetic(), c.rows(), c.columns())
              .with(new Batch.Strided(whole, size));
      View a = operation.a().item(0);
      View b = operation.b().item(0);
      multiply(
          launcher,
          operation,
          a.block(0, 0, c.rows(), length).with(new Batch.Strided(whole, length * a.columnStride())),
          b.block(0, 0, length, c.columns()).with(new Batch.Strided(whole, length * b.rowStride())),
          partials);
      if (splits > whole) {
        long done = whole * length;
        multiply(
            launcher,
            operation,
            a.block(0, done, c.rows(), depth - done),
            b.block(done, 0, depth - done, c.columns()),
            partials.item(whole));
      }
      launcher
          .int32("m", (int) c.rows())
          .int32("size", (int) size)
          .int32("splits", (int) splits)
          .pointer("partials", memory)
          .number("alpha", operation.alpha(), precision)
          .number("beta", operation.beta(), precision)
          .view("c", c);
      KernelEpilogue.addArguments(operation, launcher);
      int threads = configuration.groupThreads();
      launcher.launch(
          Math.ceilDiv(
              size, fewSplits ? threads * configuration.depth() : Math.min(LANES, threads)));
    }
  }

  private static void multiply(Launcher launcher, Gemm whole, View a, View b, View c) {
    launcher
        .executor()
        .run(new Gemm(Scalar.ONE, a, b, Scalar.ZERO, c, GemmEpilogue.NONE, whole.multiplication()));
  }
}
