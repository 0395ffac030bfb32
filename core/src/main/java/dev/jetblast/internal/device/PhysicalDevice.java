package dev.jetblast.internal.device;

import java.util.List;
import java.util.Optional;

/** What stands behind a public {@code Device}, whose Javadoc describes these members. */
public abstract sealed class PhysicalDevice permits CpuDevice, GpuDevice {
  public final String id;
  public final String name;
  public final boolean isGpu;
  public final boolean hasDoubles;

  PhysicalDevice(String id, String name, boolean isGpu, boolean hasDoubles) {
    this.id = id;
    this.name = name;
    this.isGpu = isGpu;
    this.hasDoubles = hasDoubles;
  }

  public abstract long memoryBytes();

  public abstract List<String> features();

  public abstract ManagedQueue open();

  /** Why the device must not be used. The first answer for an unproven driver takes seconds. */
  Optional<String> refusal() {
    return Optional.empty();
  }

  @Override
  public String toString() {
    return id + " (" + name + ")";
  }
}
