package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Copy;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The family of {@code gemm_hopper.cu}. An input that TMA cannot address is first copied to
 * workspace.
 *
 * @param sendsBoxes whether TMA writes c, which it can where c is simply overwritten
 * @param tall whether tiles of 256 rows fill the device well enough to be the faster
 * @param paired whether there are enough columns for clusters of two blocks
 */
record HopperGemm(
    Precision precision,
    boolean widened,
    boolean aAlongDepth,
    boolean bAlongDepth,
    boolean cAligned,
    boolean sendsBoxes,
    boolean tall,
    boolean paired)
    implements Variant<Gemm, HopperGemm.Configuration> {

  private static final int BOX = 64;
  private static final int COLUMNS_PER_BLOCK = 128;
  private static final int COLUMNS_PER_WARP = 16;
  private static final int OUTBOX_BYTES = 2 * BOX * COLUMNS_PER_BLOCK * 2;
  private static final int THREADS = 384;
  private static final int SMALLEST_SIDE = 96;
  private static final int LINE_ALIGNMENT = 8;

  /** The most workspace for each repacked input. */
  private static final long REPACK_BYTES = 512L << 20;

  /** A block's rows, the slices in its ring, and the blocks of a cluster. */
  record Configuration(int blockRows, int stages, int cluster) {}

  /** The constants that follow from a configuration; a tile spans the whole cluster. */
  record Derived(int blockColumns, int rowBlocks) {}

  static Optional<Variant<Gemm, ?>> of(Gemm operation, DeviceTraits device) {
    View a = operation.a();
    View b = operation.b();
    View c = operation.c();
    long smaller = Math.min(c.rows(), c.columns());
    boolean suits =
        device.language() == DeviceTraits.Language.CUDA
            && device.computeCapability() == 90
            && a.precision().isNarrow()
            && smaller >= SMALLEST_SIDE
            && operation.depth() > 0
            && Math.max(Math.max(c.rows(), c.columns()), Math.max(operation.depth(), c.count()))
                < 1 << 30
            && 4 * GemmClass.tiles(c, 128, COLUMNS_PER_BLOCK) >= device.computeUnits();
    if (!suits
        || !(isAddressable(a) || repaysCopy(a, c.columns()))
        || !(isAddressable(b) || repaysCopy(b, c.rows()))) {
      return Optional.empty();
    }
    long tallWaves =
        Math.ceilDiv(GemmClass.tiles(c, 256, COLUMNS_PER_BLOCK), device.computeUnits());
    long shortWaves =
        Math.ceilDiv(GemmClass.tiles(c, 128, COLUMNS_PER_BLOCK), device.computeUnits());
    long blocksAcross = Math.ceilDiv(c.columns(), COLUMNS_PER_BLOCK);
    return Optional.of(
        new HopperGemm(
            a.precision(),
            c.precision() != a.precision(),
            a.rowStride() != 1,
            b.rowStride() == 1,
            Alignment.ofColumnStarts(c) >= 4,
            operation.beta().isZero()
                && operation.alpha().perItem() == null
                && c.precision().isNarrow()
                && c.structure().isDense()
                && c.rows() % LINE_ALIGNMENT == 0
                && isAddressable(c),
            // A short tile takes about 0.58 of a tall one's time.
            100 * tallWaves < 58 * shortWaves,
            blocksAcross % 2 == 0 || blocksAcross > 16));
  }

  /** TMA needs 16-byte aligned lines, and items at one rising step. */
  private static boolean isAddressable(View input) {
    View lines = Alignment.inLines(input);
    return Alignment.ofColumnStarts(lines) == LINE_ALIGNMENT
        && lines.columnStride() % LINE_ALIGNMENT == 0
        && !(input.batch() instanceof Batch.Listed)
        && input.batch().stride() >= 0
        && input.batch().stride() % LINE_ALIGNMENT == 0;
  }

  private static boolean repaysCopy(View input, long uses) {
    View lines = Alignment.inLines(input);
    return uses >= 256
        && 2.0 * (lines.rows() + BOX) * lines.columns() * input.count() <= REPACK_BYTES;
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    List<Configuration> clustered =
        List.of(new Configuration(256, 4, 2), new Configuration(128, 6, 2));
    List<Configuration> alone = List.of(new Configuration(256, 4, 1), new Configuration(128, 6, 1));
    return (paired ? List.of(clustered, alone) : List.of(alone, clustered))
        .stream().flatMap(pair -> (tall ? pair : pair.reversed()).stream()).toList();
  }

  @Override
  public Source source(Configuration configuration) {
    int stageBytes =
        (configuration.blockRows + COLUMNS_PER_BLOCK) * BOX * precision.bytes() + 2 * Long.BYTES;
    return new Source(
        List.of("gemm_common.h", "tensor_result.h", "hopper.cuh", "gemm_hopper.cu"),
        THREADS,
        configuration.stages * stageBytes + OUTBOX_BYTES,
        1,
        List.of(
            this,
            configuration,
            new Derived(COLUMNS_PER_BLOCK * configuration.cluster, configuration.blockRows / 8)));
  }

  @Override
  public void launch(Gemm operation, Configuration configuration, Launcher launcher) {
    Executor executor = launcher.executor();
    addressable(
        executor,
        operation.a(),
        a ->
            addressable(
                executor,
                operation.b(),
                b -> {
                  Gemm product = new Gemm(operation.alpha(), a, b, operation.beta(), operation.c());
                  int cluster = configuration.cluster;
                  long tiles =
                      GemmClass.addParameters(
                          product, configuration.blockRows, COLUMNS_PER_BLOCK * cluster, launcher);
                  launcher
                      .size(tiles)
                      .tensorMap(Alignment.inLines(a), BOX, BOX)
                      .tensorMap(Alignment.inLines(b), BOX, BOX);
                  if (sendsBoxes) {
                    launcher.tensorMap(operation.c(), BOX, COLUMNS_PER_WARP);
                  }
                  launcher.launch(
                      Math.min(tiles, launcher.device().computeUnits() / cluster) * cluster);
                }));
  }

  /** Runs the action on the input, or on a copy of it in the same orientation. */
  private static void addressable(Executor executor, View input, Consumer<View> action) {
    if (isAddressable(input)) {
      action.accept(input);
      return;
    }
    View lines = Alignment.inLines(input);
    long step = Math.ceilDiv(lines.rows(), BOX) * BOX;
    long size = step * lines.columns();
    try (Memory memory = executor.workspace(size * input.count() * input.precision().bytes())) {
      View copy =
          View.dense(memory, input.precision(), 0, lines.rows(), lines.columns(), 1, step)
              .with(new Batch.Strided(input.count(), input.count() > 1 ? size : 0));
      executor.run(new Copy(Scalar.ONE, lines, copy));
      action.accept(input.rowStride() == 1 ? copy : copy.transposed());
    }
  }
}
