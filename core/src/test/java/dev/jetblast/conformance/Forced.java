package dev.jetblast.conformance;

import dev.jetblast.Backend;
import dev.jetblast.Internals;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.Selection;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.gpu.kernel.product.EveryTile;
import java.util.List;
import java.util.Optional;

/**
 * Sends every product to one GEMM family, which must then take it, unless the device has too little
 * local memory for any of its configurations.
 */
final class Forced implements Selection {
  private final String family;
  private final int rank;
  private final DeviceTraits device;
  private boolean askingFamily;
  private boolean impossible;

  private Forced(String family, int rank, DeviceTraits device) {
    this.family = family;
    this.rank = rank;
    this.device = device;
  }

  /** The rank tells which of the legal configurations to use, counted round from the first. */
  static void on(Rig rig, String family, int rank) {
    if (rig.blas.device().backend() != Backend.CPU) {
      var gpu = Internals.gpu(rig.blas);
      gpu.select(new Forced(family, rank, gpu.context().driver().traits()));
      rig.note("forced", family, "configuration", rank);
    }
  }

  @Override
  public boolean allows(String other) {
    askingFamily = other.equals(family);
    return askingFamily || impossible || !other.startsWith("gemm-") || !family.startsWith("gemm-");
  }

  @Override
  public boolean insistsOn(String other) {
    return other.equals(family);
  }

  @Override
  public boolean alwaysSpecialises() {
    return true;
  }

  @Override
  public <C extends Record> Optional<C> configuration(Variant<?, C> variant) {
    if (!askingFamily) {
      return Optional.empty();
    }
    List<C> legal = EveryTile.of(variant, device);
    impossible = legal.isEmpty() && device.sharedBytes() < 100 << 10;
    return rank == 0 || legal.isEmpty()
        ? Optional.empty()
        : Optional.of(legal.get(rank % legal.size()));
  }
}
