package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.gpu.kernel.product.TileSchedule.Tile;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.Precision;
import java.util.List;
import java.util.Optional;

/** The family of {@code gemm_tiled.cl}, which takes every product on every device. */
public record TiledGemm(GemmTraits product, int width)
    implements Variant<Gemm, TiledGemm.Configuration> {

  /** A group's tile, the slice of the depth that it stages, and a thread's tile. */
  record Configuration(
      int blockRows, int blockColumns, int blockDepth, int tileRows, int tileColumns) {
    Tile tile(Precision precision) {
      return new Tile(
          blockRows, blockColumns, Math.ceilDiv(threads(), 32), residentGroups(precision), false);
    }

    int sumBytes(Precision precision) {
      return tileRows * tileColumns * precision.arithmetic().bytes();
    }

    /**
     * With up to 64 registers of sums a thread fits in 128, so that 512 threads hide the barriers.
     */
    int residentGroups(Precision precision) {
      return Math.min(8, (sumBytes(precision) <= 256 ? 512 : 256) / threads());
    }

    int threads() {
      return blockRows / tileRows * (blockColumns / tileColumns);
    }

    /**
     * Each load of a single element needs its own pointer, and the sums leave few registers for
     * those.
     */
    boolean suitsSingleElements() {
      return (blockRows + blockColumns) * blockDepth < MAX_POINTERS * threads()
          || blockDepth <= 8
          || tileRows * tileColumns <= 16;
    }
  }

  /** From the fastest on a large product down to what the smallest device can run. */
  private static final List<Configuration> CANDIDATES =
      List.of(
          new Configuration(128, 128, 16, 8, 8),
          new Configuration(128, 128, 8, 8, 16),
          new Configuration(128, 128, 8, 8, 8),
          new Configuration(128, 64, 16, 8, 4),
          new Configuration(128, 64, 16, 8, 8),
          new Configuration(128, 64, 8, 8, 8),
          new Configuration(128, 64, 8, 8, 4),
          new Configuration(64, 128, 16, 4, 8),
          new Configuration(64, 128, 8, 8, 8),
          new Configuration(64, 64, 16, 8, 4),
          new Configuration(64, 64, 16, 4, 4),
          new Configuration(64, 64, 8, 4, 4),
          new Configuration(128, 32, 16, 4, 4),
          new Configuration(32, 128, 16, 4, 4),
          new Configuration(64, 32, 16, 4, 4),
          new Configuration(32, 64, 16, 4, 4),
          new Configuration(128, 16, 16, 4, 4),
          new Configuration(16, 128, 16, 4, 4),
          new Configuration(64, 16, 32, 4, 2),
          new Configuration(16, 64, 32, 4, 2),
          new Configuration(32, 32, 16, 4, 2),
          new Configuration(32, 32, 8, 4, 4),
          new Configuration(16, 16, 8, 2, 2),
          new Configuration(16, 16, 8, 4, 4),
          new Configuration(8, 8, 8, 8, 8));

  private static final int MAX_SUM_BYTES = 512;
  private static final int MAX_POINTERS = 16;

  /** The smallest serves only devices that can run no other. */
  static List<Tile> tiles(Precision precision) {
    return Tile.reachable(
        CANDIDATES.stream()
            .map(candidate -> candidate.tile(precision))
            .filter(tile -> tile.rows() > 8));
  }

  public static Optional<Variant<Gemm, ?>> of(Gemm operation, DeviceTraits device) {
    int widest = Alignment.widest(operation.a().precision());
    boolean wide =
        Alignment.ofColumns(Alignment.columnMajor(operation.a())) == widest
            && Alignment.ofColumns(Alignment.columnMajor(operation.b())) == widest
            && Alignment.widestOrOne(operation.c()) == Alignment.widest(operation.c().precision());
    return Optional.of(
        new TiledGemm(GemmTraits.of(operation, GemmPlan.of(operation, device)), wide ? widest : 1));
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    return CANDIDATES.stream()
        .filter(candidate -> width > 1 || candidate.suitsSingleElements())
        // A CPU runs a group's threads in turn, so it gains only from large tiles for each.
        .filter(candidate -> device.gpu() || candidate.tileColumns >= 4)
        .filter(candidate -> product.admits(candidate.blockRows, candidate.blockColumns))
        .filter(
            candidate ->
                candidate.sumBytes(product.precision()) <= MAX_SUM_BYTES
                    || candidate.threads() == 1)
        .filter(candidate -> source(candidate).fits(device))
        .toList();
  }

  @Override
  public Source source(Configuration configuration) {
    int lineBytes =
        (configuration.blockRows + configuration.blockColumns)
                * product.precision().arithmetic().bytes()
            + 2 * Alignment.PACK_BYTES;
    return new Source(
        "product/gemm_tiled.cl",
        configuration.threads(),
        2 * configuration.blockDepth * lineBytes,
        configuration.residentGroups(product.precision()),
        this,
        GemmTraits.resultType(product.precision(), product.widened()),
        configuration,
        new Constant("doubleSums", false));
  }

  @Override
  public void launch(Gemm operation, Configuration configuration, Launcher launcher) {
    TileSchedule.launch(
        operation,
        product,
        configuration.blockRows,
        configuration.blockColumns,
        product.precision().arithmetic().bytes(),
        launcher);
  }
}
