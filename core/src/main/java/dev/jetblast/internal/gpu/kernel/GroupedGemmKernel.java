package dev.jetblast.internal.gpu.kernel;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.operation.GroupedGemm;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.ProductTable.Product;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The family of {@code gemm_grouped.cl}: one kernel for each type, whatever the shapes. */
record GroupedGemmKernel(Precision precision)
    implements Variant<GroupedGemm, GroupedGemmKernel.Configuration> {

  private static final int SIDE = 32;

  /**
   * A thread's tile, and the slice of the depth that is staged at a time.
   *
   * @param direct whether inputs are copied to shared memory without passing through registers
   */
  record Configuration(int tileRows, int tileColumns, int depth, boolean direct) {
    int threads() {
      return SIDE / tileRows * (SIDE / tileColumns);
    }
  }

  static Optional<Variant<GroupedGemm, ?>> of(GroupedGemm operation, DeviceTraits device) {
    return Optional.of(
        new GroupedGemmKernel(operation.table().products().getFirst().c().precision()));
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    // A direct copy can neither widen nor conjugate.
    boolean direct =
        device.computeCapability() >= 80 && !precision.isNarrow() && !precision.isComplex();
    List<Configuration> candidates = new ArrayList<>();
    for (int[] tile : new int[][] {{4, 8}, {4, 4}, {8, 8}, {32, 32}}) {
      for (int depth : new int[] {16, 32, 8, 4}) {
        if (direct) {
          candidates.add(new Configuration(tile[0], tile[1], depth, true));
        }
        candidates.add(new Configuration(tile[0], tile[1], depth, false));
      }
    }
    return candidates.stream()
        .filter(candidate -> candidate.threads() >= 32 || device.groupThreads() < 32)
        .filter(candidate -> source(candidate).fits(device))
        .toList();
  }

  @Override
  public Source source(Configuration configuration) {
    int lineBytes = SIDE * precision.arithmetic().bytes() + Alignment.PACK_BYTES;
    int numbers = SIDE * (SIDE + (configuration.direct ? 0 : 2 * configuration.depth));
    // Left to itself, the compiler spends twice as many on addresses, and few groups fit.
    int registers =
        (configuration.direct ? 52 : 40)
            + numbers / configuration.threads() * precision.arithmetic().bytes() / 4;
    return new Source(
        List.of("gemm_grouped.cl"),
        configuration.threads(),
        2 * configuration.depth * lineBytes,
        Math.max(1, 65536 / (registers * configuration.threads())),
        List.of(this, configuration));
  }

  @Override
  public void launch(GroupedGemm operation, Configuration configuration, Launcher launcher) {
    Product first = operation.table().products().getFirst();
    launcher
        .pointer(operation.table().memory())
        .scalar(operation.alpha(), precision)
        .pointer(first.a().memory())
        .pointer(first.b().memory())
        .scalar(operation.beta(), precision)
        .pointer(first.c().memory())
        .launch(operation.table().tiles());
  }
}
