package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Fusion;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;

/**
 * The family of {@code gemm_fold.cl}. A deep product with too few tiles to fill the device runs as
 * a batch over parts of its depth, whose results this kernel adds up.
 *
 * @param fewParts whether one thread adds all parts of an element
 */
record SplitGemm(Precision precision, Fusion.Form fusion, boolean fewParts)
    implements Variant<Gemm, Streaming> {
  private static final int SHORTEST_PART = 256;
  private static final int FEWEST_PARTS = 4;
  private static final int PART_GRAIN = 64;
  private static final int THIN_SIDE = 16;
  private static final int LANES = 32;
  private static final int MOST_FEW_PARTS = 8;

  static Optional<Variant<Gemm, ?>> of(Gemm operation, DeviceTraits device) {
    View c = operation.c();
    boolean suits =
        device.gpu()
            && c.count() == 1
            && c.structure().isDense()
            && operation.alpha().perItem() == null
            && operation.beta().perItem() == null
            && operation.depth() >= FEWEST_PARTS * SHORTEST_PART
            && GemmClass.tiles(c, 64, 64) < device.computeUnits()
            && parts(operation, device) > 1
            && !HopperGemm.streams(operation, device);
    return suits
        ? Optional.of(
            new SplitGemm(
                c.precision(),
                operation.fusion().form(),
                parts(operation, device) <= MOST_FEW_PARTS))
        : Optional.empty();
  }

  private static long parts(Gemm operation, DeviceTraits device) {
    View c = operation.c();
    Precision input = operation.a().precision();
    // Thin tiles have few loads in flight, and the portable kernel few threads for its tile.
    boolean thin = Math.min(c.rows(), c.columns()) <= THIN_SIDE;
    int groupsPerUnit =
        input.isNarrow() ? (thin ? 2 : 1) : thin ? 4 : input == Precision.F32 ? 2 : 1;
    long filling = (long) groupsPerUnit * device.computeUnits() / GemmClass.tiles(c, 128, 128);
    // Writing and reading the parts should move no more than reading the inputs.
    double inputBytes = (double) (c.rows() + c.columns()) * operation.depth() * input.bytes();
    long affordable =
        (long) (inputBytes / (2.0 * c.rows() * c.columns() * input.arithmetic().bytes()));
    // A power of two often divides the depth, which saves the launch for a remainder.
    return Long.highestOneBit(
        Math.min(Math.min(filling, affordable), operation.depth() / SHORTEST_PART));
  }

  @Override
  public List<Streaming> configurations(DeviceTraits device) {
    return fewParts ? Streaming.list(device, this, 2, 4, 1) : Streaming.list(device, this, 1);
  }

  @Override
  public Source source(Streaming configuration) {
    int threads = configuration.groupThreads();
    return new Source(
        "gemm_fold.cl",
        threads,
        fewParts ? 0 : threads * precision.arithmetic().bytes(),
        1,
        this,
        new Constant("resultPrecision", precision),
        configuration);
  }

  @Override
  public void launch(Gemm operation, Streaming configuration, Launcher launcher) {
    View c = operation.c();
    long depth = operation.depth();
    long length = depth / parts(operation, launcher.device()) / PART_GRAIN * PART_GRAIN;
    long whole = depth / length;
    long parts = Math.ceilDiv(depth, length);
    long size = c.rows() * c.columns();
    try (Memory memory =
        launcher.executor().workspace(parts * size * precision.arithmetic().bytes())) {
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
      if (parts > whole) {
        long done = whole * length;
        multiply(
            launcher,
            operation,
            a.block(0, done, c.rows(), depth - done),
            b.block(done, 0, depth - done, c.columns()),
            partials.item(whole));
      }
      launcher
          .integer((int) c.rows())
          .integer((int) size)
          .integer((int) parts)
          .pointer(memory)
          .number(operation.alpha(), precision)
          .number(operation.beta(), precision)
          .view(c);
      GemmClass.addBias(operation, launcher);
      int threads = configuration.groupThreads();
      launcher.launch(
          Math.ceilDiv(
              size, fewParts ? threads * configuration.depth() : Math.min(LANES, threads)));
    }
  }

  private static void multiply(Launcher launcher, Gemm whole, View a, View b, View c) {
    launcher
        .executor()
        .run(new Gemm(Scalar.ONE, a, b, Scalar.ZERO, c, Fusion.NONE, whole.multiplication()));
  }
}
