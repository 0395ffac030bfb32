package dev.jetblast.internal.gpu.kernel.product;

import static dev.jetblast.internal.gpu.kernel.product.HopperTile.BOX;
import static dev.jetblast.internal.gpu.kernel.product.HopperTile.LINE_BYTES;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.gpu.kernel.formula.KernelEpilogue;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Gemm.Multiplication;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The family of {@code gemm_hopper.cu}.
 *
 * @param tmaStore whether TMA stores c, which needs beta = 0
 * @param best the tile that the cost model prefers
 */
public record HopperGemm(
    Precision precision,
    boolean widened,
    KernelEpilogue epilogue,
    Multiplication multiplication,
    boolean aKMajor,
    boolean bKMajor,
    boolean cAligned,
    boolean tmaStore,
    HopperTile best)
    implements Variant<Gemm, HopperTile> {

  /** The host's time for a launch with its tensor maps, in microseconds. */
  static final double HOST_TIME = 5.5;

  private static final int COLUMNS_PER_WARP = 16;
  private static final int WARPGROUP_THREADS = 128;
  private static final int STORE_BUFFER_BYTES_PER_CONSUMER = 16 << 10;
  private static final int LINE_ALIGNMENT = 8;

  /** The constants that follow from a configuration; a tile spans the whole cluster. */
  record Derived(int blockColumns, int rowBlocks) {}

  /** The parts of {@code wgmma} that depend on the number of a thread's sums, as C++. */
  record Instruction(
      String wgmmaShape, String operandNames, String transpositionNames, String sumOperands) {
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

  public static boolean isPreferred(Gemm operation, DeviceTraits device) {
    return GemmPlan.of(operation, device).method() == GemmPlan.Method.HOPPER;
  }

  public static Optional<Variant<Gemm, ?>> of(Gemm operation, DeviceTraits device) {
    View a = operation.a();
    View b = operation.b();
    View c = operation.c();
    HopperTile best = GemmPlan.of(operation, device).hopper();
    if (best == null) {
      return Optional.empty();
    }
    return Optional.of(
        new HopperGemm(
            a.precision(),
            operation.isWidened(),
            KernelEpilogue.of(operation),
            operation.multiplication(),
            AlignedInput.kMajor(a.transposed()),
            AlignedInput.kMajor(b),
            Alignment.ofColumnStarts(c) >= (c.precision().isNarrow() ? 4 : 2),
            operation.beta().isZero()
                && operation.alpha().perItem() == null
                && c.precision().isNarrow()
                && c.structure().isDense()
                && c.rows() % LINE_ALIGNMENT == 0
                && AlignedInput.isAddressable(c),
            best));
  }

  static boolean supports(Gemm operation, DeviceTraits device) {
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

  @Override
  public List<HopperTile> configurations(DeviceTraits device) {
    return HopperTile.candidates(multiplication).stream()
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
        "product/gemm_hopper.cu",
        WARPGROUP_THREADS * (configuration.consumers() + 1),
        configuration.stages() * stageBytes
            + configuration.consumers() * STORE_BUFFER_BYTES_PER_CONSUMER,
        1,
        this,
        GemmTraits.resultType(precision, widened),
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
          GemmTraits.addParameters(
              operation.from(a.view().transposed(), b.view()),
              configuration.blockRows(),
              configuration.columns(),
              launcher);
      launcher.int64("tiles", tiles);
      addInput("a", a, aKMajor, configuration.blockRows(), launcher);
      addInput("b", b, bKMajor, BOX * configuration.consumers(), launcher);
      if (tmaStore) {
        launcher.tensorMap("c_map", operation.c(), BOX, COLUMNS_PER_WARP);
      }
      // The fewest blocks that need no more waves draw the least power, which keeps the clock up.
      long waves = configuration.waves(tiles, launcher.device());
      launcher.launch(Math.ceilDiv(tiles, waves) * cluster);
    }
  }

  /** Adds an {@code INPUT} of {@code hopper_inputs.cuh}, of which a block takes this side. */
  private void addInput(
      String name, AlignedInput input, boolean kMajor, int side, Launcher launcher) {
    int slice = LINE_BYTES / precision.bytes();
    int box = kMajor ? side : BOX;
    int left = (int) ((input.view().columns() - 1) % side % box + 1);
    int edge = kMajor ? left : Math.ceilDiv(left, LINE_ALIGNMENT) * LINE_ALIGNMENT;
    launcher
        .prefix(name)
        .int32("_edge", edge)
        .tensorMap("_map", input.lines(), kMajor ? slice : box, kMajor ? box : slice)
        .tensorMap("_edge_map", input.lines(), kMajor ? slice : edge, kMajor ? edge : slice);
  }
}
