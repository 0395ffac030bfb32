package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Fusion;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Gemm.Multiplication;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The family of {@code gemm_hopper.cu}.
 *
 * @param sendsBoxes whether TMA writes c, which it can where c is simply overwritten
 * @param bestRows the rows of the tile that fills the last wave best for its speed
 * @param paired whether clusters of two blocks are the quicker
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
  private static final int RING_BYTES = 192 << 10;
  private static final int TRAYS_BYTES = 32 << 10;
  private static final int THREADS = 384;
  private static final int SMALLEST_SIDE = 96;
  private static final int LINE_ALIGNMENT = 8;

  /** The time of a tile beyond that of its rows, in rows. */
  private static final int TILE_COST = 48;

  /** The rows that are multiplied while one line of a slice is fetched. */
  private static final double LINE_COST = 0.8;

  /** Tiles that start within a line of the cache make TMA fetch two. */
  private static final int HALF_BOX_COST = 16;

  /** A block's rows, the slices in its ring, and the blocks of a cluster. */
  record Configuration(int blockRows, int stages, int cluster) {}

  /** The constants that follow from a configuration; a tile spans the whole cluster. */
  record Derived(int blockColumns, int rowBlocks) {}

  /** The parts of {@code wgmma} that depend on the number of a thread's sums, as C++. */
  record Instruction(
      String productShape, String operandNames, String transpositionNames, String sumOperands) {
    static Instruction of(int blockRows) {
      int sums = blockRows / 2;
      return new Instruction(
          "\"m64n" + blockRows + "\"",
          "\"{" + list(0, sums, "%#") + "}, " + list(sums, sums + 3, "%#") + "\"",
          "\"" + list(sums + 3, sums + 5, "%#") + "\"",
          list(0, sums, "\"+f\"(sums[#])"));
    }

    private static String list(int from, int to, String pattern) {
      return IntStream.range(from, to)
          .mapToObj(index -> pattern.replace("#", Integer.toString(index)))
          .collect(Collectors.joining(", "));
    }
  }

  /** Rows come in half boxes, so that some tile fills the last wave. */
  private static final List<Configuration> CANDIDATES =
      IntStream.iterate(256, rows -> rows >= BOX, rows -> rows - BOX / 2)
          .boxed()
          .flatMap(
              rows ->
                  Stream.of(2, 1)
                      .map(
                          blocks -> new Configuration(rows, RING_BYTES / sliceBytes(rows), blocks)))
          .toList();

  /** It has two sets of sums, and slices of twice the size. */
  private static final List<Configuration> FOR_SPLIT =
      List.of(new Configuration(128, 3, 2), new Configuration(128, 3, 1));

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
    if (!suits || !AlignedInput.bothSuit(operation)) {
      return Optional.empty();
    }
    Configuration best = quickest(c, operation.multiplication(), device);
    return Optional.of(
        new HopperGemm(
            a.precision(),
            operation.isWidened(),
            operation.fusion().form(),
            operation.multiplication(),
            AlignedInput.alongDepth(a.transposed()),
            AlignedInput.alongDepth(b),
            Alignment.ofColumnStarts(c) >= (c.precision().isNarrow() ? 4 : 2),
            operation.beta().isZero()
                && operation.alpha().perItem() == null
                && c.precision().isNarrow()
                && c.structure().isDense()
                && c.rows() % LINE_ALIGNMENT == 0
                && AlignedInput.isAddressable(c),
            best.blockRows,
            best.cluster > 1));
  }

  private static Configuration quickest(
      View c, Multiplication multiplication, DeviceTraits device) {
    return Collections.min(
        candidates(multiplication),
        Comparator.comparingDouble(candidate -> time(c, candidate, device)));
  }

  /** The time of the busiest block, in rows. The costs are fitted to an H100. */
  private static double time(View c, Configuration candidate, DeviceTraits device) {
    int rows = candidate.blockRows;
    long tiles = GemmClass.tiles(c, rows, COLUMNS_PER_BLOCK * candidate.cluster);
    int lines = Math.ceilDiv(rows, BOX) * BOX / candidate.cluster + COLUMNS_PER_BLOCK;
    return Math.ceilDiv(tiles, device.computeUnits() / candidate.cluster)
        * (Math.max(rows, LINE_COST * lines) + TILE_COST + (rows % BOX == 0 ? 0 : HALF_BOX_COST));
  }

  private static List<Configuration> candidates(Multiplication multiplication) {
    return multiplication == Multiplication.SPLIT_IN_TWO ? FOR_SPLIT : CANDIDATES;
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    return candidates(multiplication).stream()
        .sorted(
            Comparator.<Configuration, Boolean>comparing(
                    candidate -> candidate.cluster > 1 != paired)
                .thenComparingInt(candidate -> Math.abs(candidate.blockRows - bestRows)))
        .toList();
  }

  @Override
  public Source source(Configuration configuration) {
    int stageBytes =
        AlignedInput.planes(multiplication) * sliceBytes(configuration.blockRows) + 2 * Long.BYTES;
    return new Source(
        List.of(
            "gemm_finish.h",
            "gemm_common.h",
            "tensor_result.h",
            "tf32.h",
            "hopper.cuh",
            "hopper_result.cuh",
            "gemm_hopper.cu"),
        THREADS,
        configuration.stages * stageBytes + TRAYS_BYTES,
        1,
        List.of(
            this,
            configuration,
            new Derived(COLUMNS_PER_BLOCK * configuration.cluster, configuration.blockRows / 8),
            Instruction.of(configuration.blockRows)));
  }

  /** TMA fetches whole boxes. */
  private static int sliceBytes(int blockRows) {
    return (Math.ceilDiv(blockRows, BOX) * BOX + COLUMNS_PER_BLOCK) * LINE_BYTES;
  }

  @Override
  public void launch(Gemm operation, Configuration configuration, Launcher launcher) {
    Executor executor = launcher.executor();
    try (AlignedInput a = AlignedInput.of(operation.a().transposed(), multiplication, executor);
        AlignedInput b = AlignedInput.of(operation.b(), multiplication, executor)) {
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
