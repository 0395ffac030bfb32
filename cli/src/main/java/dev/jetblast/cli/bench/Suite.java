package dev.jetblast.cli.bench;

import dev.jetblast.Device;
import java.util.List;
import java.util.Locale;

/** The named sets of cases. */
public enum Suite {
  QUICK,
  BATCHED;

  public List<Case> cases(Device device) {
    // Large enough to defeat the caches of each kind of device.
    long operandBytes = device.isGpu() ? 256L << 20 : 64L << 20;
    return switch (this) {
      case QUICK -> new BatchedCases(operandBytes).quick();
      case BATCHED -> new BatchedCases(operandBytes).all();
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
