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
    return bytes / speed(COPY + ", GB/s", timeCopy);
  }

  private double speed(String name, DoubleSupplier measure) {
    return 1e9 * speeds.computeIfAbsent(name, _ -> measure.getAsDouble() / 1e9);
  }

  double seconds(ElementType type, double copySeconds, double operations) {
    double arithmetic =
        operations == 0
            ? 0
            : operations / speed("GEMM " + type + ", GFLOP/s", () -> timeGemm.applyAsDouble(type));
    return Math.max(copySeconds, arithmetic);
  }

  /** What has been measured, by name and unit. */
  Map<String, Double> speeds() {
    return new LinkedHashMap<>(speeds);
  }
}
