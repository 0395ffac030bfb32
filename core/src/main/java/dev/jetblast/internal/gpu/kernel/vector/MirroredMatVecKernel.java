package dev.jetblast.internal.gpu.kernel.vector;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.kernel.Alignment;
import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.operation.MatVec;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import java.util.List;
import java.util.Optional;

/** The family of {@code mirrored_matvec.cl}, for symmetric matrices too large for the cache. */
public record MirroredMatVecKernel(Precision precision, int width)
    implements Variant<MatVec, MirroredMatVecKernel.Configuration> {
  private static final int LANES = 32;

  /** Below this, reading the matrix twice is as fast, and fills the device better. */
  private static final int MIN_SIDE = 512;

  /** The shape of a group. */
  record Configuration(int groupThreads) {}

  public static Optional<Variant<MatVec, ?>> of(MatVec operation, DeviceTraits device) {
    View a = operation.a();
    Structure structure = a.structure();
    boolean suits =
        structure.isMirrored()
            && (structure.isInFullStorage() || structure.isPacked())
            && a.rows() >= MIN_SIDE;
    return suits
        ? Optional.of(new MirroredMatVecKernel(a.precision(), Alignment.widestOrOne(a)))
        : Optional.empty();
  }

  @Override
  public List<Configuration> configurations(DeviceTraits device) {
    return Streaming.groupSizes(device)
        .filter(threads -> threads >= LANES)
        .mapToObj(Configuration::new)
        .filter(configuration -> source(configuration).fits(device))
        .toList();
  }

  @Override
  public Source source(Configuration configuration) {
    int numbers = width * (configuration.groupThreads + LANES * (LANES + 1));
    return new Source(
        "vector/mirrored_matvec.cl",
        configuration.groupThreads,
        numbers * precision.arithmetic().bytes(),
        2,
        this,
        configuration);
  }

  @Override
  public void launch(MatVec operation, Configuration configuration, Launcher launcher) {
    long size = operation.a().rows();
    long blocks = Math.ceilDiv(size, LANES * width);
    try (Memory partials =
        launcher.executor().workspace(blocks * size * precision.arithmetic().bytes())) {
      for (int pass = 0; pass < 2; pass++) {
        launcher.int32("second_pass", pass).int64("size", size).int64("blocks", blocks);
        MatVecKernel.operands(launcher, operation, partials)
            .launch(pass == 0 ? blocks * (blocks + 1) / 2 : Math.ceilDiv(size, LANES));
      }
    }
  }
}
