package dev.jetblast.internal.gpu.kernel;

import static dev.jetblast.internal.gpu.kernel.HopperTile.BOX;
import static dev.jetblast.internal.gpu.kernel.HopperTile.LINE_BYTES;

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

/**
 * The family of {@code gemm_hopper.cu}.
 *
 * @param sendsBoxes whether TMA writes c, which it can where c is simply overwritten
 * @param best the quickest tile for the product's size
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
    HopperTile best)
    implements Variant<Gemm, HopperTile> {

  private static final int COLUMNS_PER_WARP = 16;
  private static final int WARPGROUP_THREADS = 128;
  private static final int TRAYS_BYTES_PER_CONSUMER = 16 << 10;
  private static final int LINE_ALIGNMENT = 8;

  /** The least depth that repays a ring for a thin product or one with few tiles. */
  private static final int SHORTEST_STREAM = 1024;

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

  static Optional<Variant<Gemm, ?>> of(Gemm operation, DeviceTraits device) {
    View a = operation.a();
    View b = operation.b();
    View c = operation.c();
    boolean wide =
        Math.min(c.rows(), c.columns()) > BOX
            && 4 * GemmClass.tiles(c, 2 * BOX, 2 * BOX) >= device.computeUnits();
    if (!(wide ? isAble(operation, device) : streams(operation, device))) {
      return Optional.empty();
    }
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
            Collections.min(
                candidates(operation.multiplication()),
                Comparator.comparingDouble(tile -> tile.time(operation, device)))));
  }

  /**
   * Whether the smallest tiles keep enough of the device busy that a deep product needs no split.
   */
  static boolean streams(Gemm operation, DeviceTraits device) {
    View c = operation.c();
    return operation.a().precision().isNarrow()
        && c.count() == 1
        && operation.depth() >= SHORTEST_STREAM
        && 9 * GemmClass.tiles(c, BOX, BOX) >= 4L * device.computeUnits()
        && fillsBoxes(operation.a().transposed())
        && fillsBoxes(operation.b())
        && isAble(operation, device);
  }

  /** Lines across the depth cannot be cut short; see {@link #linesOfBox}. */
  private static boolean fillsBoxes(View input) {
    return AlignedInput.alongDepth(input) || input.columns() > BOX / 2;
  }

  private static boolean isAble(Gemm operation, DeviceTraits device) {
    View c = operation.c();
    return device.language() == DeviceTraits.Language.CUDA
        && device.computeCapability() == 90
        && (operation.a().precision().isNarrow()
            || operation.multiplication() != Multiplication.IN_FULL)
        && operation.depth() > 0
        && Math.max(Math.max(c.rows(), c.columns()), Math.max(operation.depth(), c.count()))
            < 1 << 30
        && AlignedInput.bothSuit(operation);
  }

  private static List<HopperTile> candidates(Multiplication multiplication) {
    return multiplication == Multiplication.SPLIT_IN_TWO ? HopperTile.FOR_SPLIT : HopperTile.ALL;
  }

  @Override
  public List<HopperTile> configurations(DeviceTraits device) {
    return candidates(multiplication).stream()
        .sorted(
            Comparator.comparingInt(
                tile ->
                    Math.abs(tile.blockRows() - best.blockRows())
                        + Math.abs(tile.columns() - best.columns()) / 2
                        + Math.abs(tile.cluster() - best.cluster())))
        .toList();
  }

  @Override
  public Source source(HopperTile configuration) {
    int stageBytes =
        AlignedInput.planes(multiplication) * configuration.sliceBytes() + 2 * Long.BYTES;
    return new Source(
        "gemm_hopper.cu",
        WARPGROUP_THREADS * (configuration.consumers() + 1),
        configuration.stages() * stageBytes + configuration.consumers() * TRAYS_BYTES_PER_CONSUMER,
        1,
        this,
        GemmClass.resultType(precision, widened),
        configuration,
        new Derived(configuration.columns(), configuration.blockRows() / 8),
        Instruction.of(configuration.blockRows()));
  }

  @Override
  public void launch(Gemm operation, HopperTile configuration, Launcher launcher) {
    Executor executor = launcher.executor();
    try (AlignedInput a = AlignedInput.of(operation.a().transposed(), multiplication, executor);
        AlignedInput b = AlignedInput.of(operation.b(), multiplication, executor)) {
      int cluster = configuration.cluster();
      long tiles =
          GemmClass.addParameters(
              operation.from(a.view().transposed(), b.view()),
              configuration.blockRows(),
              configuration.columns(),
              launcher);
      int boxLength = LINE_BYTES / precision.bytes();
      int aLines = linesOfBox(aAlongDepth, operation.c().rows());
      int bLines = linesOfBox(bAlongDepth, operation.c().columns());
      launcher
          .size(tiles)
          .integer(aLines)
          .integer(bLines)
          .tensorMap(a.lines(), boxLength, aLines)
          .tensorMap(b.lines(), boxLength, bLines);
      if (sendsBoxes) {
        launcher.tensorMap(operation.c(), BOX, COLUMNS_PER_WARP);
      }
      launcher.launch(Math.min(tiles, launcher.device().computeUnits() / cluster) * cluster);
    }
  }

  /** TMA makes up zeros more slowly than it fetches, so a box has no more lines than its input. */
  private static int linesOfBox(boolean alongDepth, long side) {
    return alongDepth ? (int) Math.min(BOX, side) : BOX;
  }
}
