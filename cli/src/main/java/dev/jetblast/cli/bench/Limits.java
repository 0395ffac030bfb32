package dev.jetblast.cli.bench;

import dev.jetblast.ElementType;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;

/**
 * The limit of a call is the longer of two times: its bytes at the speed of copy, and its
 * arithmetic at the speed of the best large GEMM in its type. Each speed is measured once, when it
 * is first needed.
 */
final class Limits {
  static final String COPY = "copy";

  private final DoubleSupplier timeCopy;
  private final ToDoubleFunction<ElementType> timeGemm;
  private final Map<String, Double> speeds = new LinkedHashMap<>();

  /** The arguments measure bytes and operations per second. */
  Limits(DoubleSupplier timeCopy, ToDoubleFunction<ElementType> timeGemm) {
    this.timeCopy = timeCopy;
    this.timeGemm = timeGemm;
  }

  double copySeconds(double bytes) {
    return bytes / speeds.computeIfAbsent(COPY + ", GB/s", _ -> timeCopy.getAsDouble() / 1e9) / 1e9;
  }

  double seconds(ElementType type, double bytes, double operations) {
    double arithmetic =
        operations == 0
            ? 0
            : operations
                / speeds.computeIfAbsent(
                    "GEMM " + type + ", GFLOP/s", _ -> timeGemm.applyAsDouble(type) / 1e9)
                / 1e9;
    return Math.max(copySeconds(bytes), arithmetic);
  }

  /** What has been measured, by name and unit. */
  Map<String, Double> speeds() {
    return new LinkedHashMap<>(speeds);
  }
}
