package dev.jetblast.internal.device;

import java.util.List;
import java.util.Optional;

/** What stands behind a public {@code Device}, whose methods of the same names say more. */
public sealed interface PhysicalDevice permits CpuDevice, GpuDevice {
  String id();

  String name();

  boolean isGpu();

  long memoryBytes();

  List<String> features();

  boolean hasDoubles();

  /** Why the device must not be used. The first answer for an unproven driver takes seconds. */
  Optional<String> refusal();

  ManagedQueue open();

  default String label() {
    return id() + " (" + name() + ")";
  }
}
