package dev.jetblast.proofs;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.Family;
import dev.jetblast.internal.gpu.Selection;
import dev.jetblast.internal.gpu.kernel.Variant;
import java.util.List;
import java.util.Optional;

/** Keeps a probe from the families that would take it first, and picks its configuration. */
final class Steering implements Selection {
  /** Whether the probe's family took the call, and has a configuration of that rank. */
  boolean arrived;

  private final Probe probe;
  private final DeviceTraits device;
  private final List<String> rivals;
  private String asked = "";

  Steering(Probe probe, DeviceTraits device) {
    this.probe = probe;
    this.device = device;
    int index = Family.ALL.stream().map(Family::name).toList().indexOf(probe.family());
    rivals =
        Family.ALL.subList(0, index).stream()
            .filter(family -> family.type() == Family.ALL.get(index).type())
            .map(Family::name)
            // It makes the parts that gemm-gram takes.
            .filter(name -> !name.equals("split-gemm") || !probe.family().equals("gemm-gram"))
            .toList();
  }

  @Override
  public boolean allows(String family) {
    asked = family;
    return !rivals.contains(family);
  }

  @Override
  public boolean insistsOn(String family) {
    return family.equals(probe.family());
  }

  @Override
  public boolean alwaysSpecialises() {
    return true;
  }

  @Override
  public <C extends Record> Optional<C> configuration(Variant<?, C> variant) {
    List<C> legal = asked.equals(probe.family()) ? variant.configurations(device) : List.of();
    if (Math.abs(probe.rank()) >= legal.size()) {
      return Optional.empty();
    }
    arrived = true;
    return Optional.of(legal.get(Math.floorMod(probe.rank(), legal.size())));
  }
}
