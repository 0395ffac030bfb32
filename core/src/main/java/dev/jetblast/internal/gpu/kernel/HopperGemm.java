package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Fusion;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Gemm.Multiplication;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The family of {@code gemm_hopper.cu}.
 *
 * @param sendsBoxes whether TMA writes c, which it can where c is simply overwritten
 * @param bestRows the rows of the tile that fills the last wave best for its speed
 * @param paired whether there are enough columns for clusters of two blocks
 */
record HopperGemm(
    Precision precision,
    boolean widened,
    Fusion.Form fusion,
    Multiplication multiplication,
    boolean aAlongDepth,
    boolean bAlongDepth,
    boolean cAligned,
    boolean sendsBoxes,
    int bestRows,
    boolean paired)
    implements Variant<Gemm, HopperGemm.Configuration> {

  private static final int BOX = 64;
  private static final int LINE_BYTES = 128;
  private static final int COLUMNS_PER_BLOCK = 128;
  private static final int COLUMNS_PER_WARP = 16;
  private static final int OUTBOX_BYTES = 2 * BOX * COLUMNS_PER_BLOCK * 2;
  private static final int THREADS = 384;
  private static final int SMALLEST_SIDE = 96;
  private static final int LINE_ALIGNMENT = 8;

  /** The time of a tile beyond that of its rows, in rows. */
  private static final int TILE_COST = 48;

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
            && (a.precision().isNarrow() || operation.multiplication() != Multiplication.IN_FULL)
            && smaller >= SMALLEST_SIDE
            && operation.depth() > 0
            && Math.max(Math.max(c.rows(), c.columns()), Math.max(operation.depth(), c.count()))
                < 1 << 30
            && 4 * GemmClass.tiles(c, 128, COLUMNS_PER_BLOCK) >= device.computeUnits();
    if (!suits
        || !HopperInput.suits(a.transposed(), operation.multiplication(), c.columns())
        || !HopperInput.suits(b, operation.multiplication(), c.rows())) {
      return Optional.empty();
    }
    long blocksAcross = Math.ceilDiv(c.columns(), COLUMNS_PER_BLOCK);
    return Optional.of(
        new HopperGemm(
            a.precision(),
            operation.isWidened(),
            operation.fusion().form(),
            operation.multiplication(),
            HopperInput.alongDepth(a.transposed()),
            HopperInput.alongDepth(b),
            Alignment.ofColumnStarts(c) >= (c.precision().isNarrow() ? 4 : 2),
            operation.beta().isZero()
                && operation.alpha().perItem() == null
                && c.precision().isNarrow()
                && c.structure().isDense()
                && c.rows() % LINE_ALIGNMENT == 0
                && HopperInput.isAddressable(c),
            bestRows(c, device),
            blocksAcross % 2 == 0 || blocksAcross > 16));
  }

  private static int bestRows(View c, DeviceTraits device) {
    int best = 0;
    long leastTime = Long.MAX_VALUE;
    for (int rows = 256; rows >= 128; rows -= BOX) {
      long waves = Math.ceilDiv(GemmClass.tiles(c, rows, COLUMNS_PER_BLOCK), device.computeUnits());
      if (waves * (rows + TILE_COST) < leastTime) {
        leastTime = waves * (rows + TILE_COST);
        best = rows;
      }
    }
    return best;
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    return (paired ? Stream.of(2, 1) : Stream.of(1, 2)).flatMap(this::inClustersOf).toList();
  }

  private Stream<Configuration> inClustersOf(int blocks) {
    if (multiplication == Multiplication.SPLIT_IN_TWO) {
      // It has two sets of sums, and slices of twice the size.
      return Stream.of(new Configuration(128, 3, blocks));
    }
    return Stream.of(
            new Configuration(256, 4, blocks),
            new Configuration(192, 4, blocks),
            new Configuration(128, 6, blocks))
        .sorted(Comparator.comparingInt(candidate -> Math.abs(candidate.blockRows - bestRows)));
  }

  @Override
  public Source source(Configuration configuration) {
    int stageBytes =
        HopperInput.planes(multiplication)
                * (configuration.blockRows + COLUMNS_PER_BLOCK)
                * LINE_BYTES
            + 2 * Long.BYTES;
    return new Source(
        List.of(
            "gemm_finish.h",
            "gemm_common.h",
            "tensor_result.h",
            "tf32.h",
            "hopper.cuh",
            "gemm_hopper.cu"),
        THREADS,
        configuration.stages * stageBytes + (sendsBoxes ? OUTBOX_BYTES : 0),
        1,
        List.of(
            this,
            configuration,
            new Derived(COLUMNS_PER_BLOCK * configuration.cluster, configuration.blockRows / 8)));
  }

  @Override
  public void launch(Gemm operation, Configuration configuration, Launcher launcher) {
    Executor executor = launcher.executor();
    try (HopperInput a = HopperInput.of(operation.a().transposed(), multiplication, executor);
        HopperInput b = HopperInput.of(operation.b(), multiplication, executor)) {
      int cluster = configuration.cluster;
      long tiles =
          GemmClass.addParameters(
              operation.from(a.view().transposed(), b.view()),
              configuration.blockRows,
              COLUMNS_PER_BLOCK * cluster,
              launcher);
      int boxLength = LINE_BYTES / precision.bytes();
      launcher
          .size(tiles)
          .tensorMap(a.lines(), boxLength, BOX)
          .tensorMap(b.lines(), boxLength, BOX);
      if (sendsBoxes) {
        launcher.tensorMap(operation.c(), BOX, COLUMNS_PER_WARP);
      }
      launcher.launch(Math.min(tiles, launcher.device().computeUnits() / cluster) * cluster);
    }
  }
}
