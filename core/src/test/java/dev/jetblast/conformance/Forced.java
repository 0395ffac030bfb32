package dev.jetblast.conformance;

import dev.jetblast.Backend;
import dev.jetblast.Internals;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.Selection;
import dev.jetblast.internal.gpu.kernel.Variant;
import java.util.List;
import java.util.Optional;

/**
 * Sends every product to one GEMM family, which must then take it.
 *
 * @param rank which of the legal configurations to use, counted round from the first
 */
record Forced(String family, int rank, DeviceTraits device) implements Selection {
  @Override
  public boolean allows(String other) {
    return other.equals(family) || !other.startsWith("gemm-");
  }

  @Override
  public boolean alwaysSpecialises() {
    return true;
  }

  @Override
  public <C extends Record> Optional<C> configuration(Variant<?, C> variant) {
    if (rank == 0) {
      return Optional.empty();
    }
    List<C> legal = variant.configurations(device);
    return Optional.of(legal.get(rank % legal.size()));
  }

  static void on(Rig rig, String family, int rank) {
    if (rig.blas.device().backend() != Backend.CPU) {
      var gpu = Internals.gpu(rig.blas);
      gpu.select(new Forced(family, rank, gpu.context().driver().traits()));
      rig.note("forced", family, "configuration", rank);
    }
  }
}
