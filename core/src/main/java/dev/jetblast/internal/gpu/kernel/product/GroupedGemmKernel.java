package dev.jetblast.internal.gpu.kernel.product;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.GroupedGemm;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.ProductTable;
import dev.jetblast.internal.operation.ProductTable.Product;
import java.util.List;
import java.util.Optional;

/** The family of {@code gemm_grouped.cl}: one kernel for each type, whatever the shapes. */
public record GroupedGemmKernel(Precision precision)
    implements Variant<GroupedGemm, GroupedGemmKernel.Configuration> {

  private static final int SIDE = ProductTable.TILE_SIDE;
  private static final int REGISTERS_IN_UNIT = 1 << 16;

  /** A thread's tile, and the slice of the depth that is staged at a time. */
  record Configuration(int tileRows, int tileColumns, int depth) {
    int threads() {
      return SIDE / tileRows * (SIDE / tileColumns);
    }
  }

  /** From the fastest down to what the smallest device can run. */
  private static final List<Configuration> CANDIDATES =
      List.of(
          new Configuration(4, 8, 16),
          new Configuration(4, 8, 32),
          new Configuration(4, 4, 16),
          new Configuration(4, 8, 8),
          new Configuration(4, 4, 8),
          new Configuration(4, 4, 4),
          new Configuration(4, 8, 4),
          new Configuration(8, 8, 4),
          new Configuration(32, 32, 4));

  public static Optional<Variant<GroupedGemm, ?>> of(GroupedGemm operation, DeviceTraits device) {
    return Optional.of(
        new GroupedGemmKernel(operation.table().products().getFirst().c().precision()));
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    return CANDIDATES.stream()
        .filter(candidate -> registers(candidate) <= 160 || device.groupThreads() < 64)
        .filter(candidate -> candidate.threads() >= 32 || device.groupThreads() < 32)
        .filter(candidate -> source(candidate).fits(device))
        .toList();
  }

  /** About what a thread needs for its sums, its part of a slice and its addresses. */
  private int registers(Configuration configuration) {
    int numbers = SIDE * (SIDE + 2 * configuration.depth) / configuration.threads();
    return 32 + numbers * precision.arithmetic().bytes() / Float.BYTES;
  }

  @Override
  public Source source(Configuration configuration) {
    int lineBytes = SIDE * precision.arithmetic().bytes() + Alignment.PACK_BYTES;
    return new Source(
        "product/gemm_grouped.cl",
        configuration.threads(),
        2 * configuration.depth * lineBytes,
        Math.clamp(REGISTERS_IN_UNIT / (registers(configuration) * configuration.threads()), 1, 32),
        this,
        configuration,
        new Constant("side", SIDE));
  }

  @Override
  public void launch(GroupedGemm operation, Configuration configuration, Launcher launcher) {
    Product first = operation.table().products().getFirst();
    launcher
        .pointer("tiles", operation.table().memory())
        .scalar("alpha", operation.alpha(), precision)
        .pointer("a", first.a().memory())
        .pointer("b", first.b().memory())
        .scalar("beta", operation.beta(), precision)
        .pointer("c", first.c().memory())
        .launch(operation.table().tiles());
  }
}
