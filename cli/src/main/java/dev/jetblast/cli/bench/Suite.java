package dev.jetblast.cli.bench;

import dev.jetblast.Device;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The named sets of cases. */
public enum Suite {
  QUICK,
  BATCHED,
  BLAS,
  GEMM,
  EXTRAS;

  public List<Case> cases(Device device) {
    // Large enough to defeat the caches of each kind of device.
    long operandBytes = device.isGpu() ? 256L << 20 : 64L << 20;
    return switch (this) {
      case QUICK -> new BatchedCases(operandBytes).quick();
      case BATCHED -> new BatchedCases(operandBytes).all();
      case GEMM -> device.isGpu() ? GemmCases.forGpu(operandBytes) : GemmCases.forHost();
      case EXTRAS ->
          Stream.concat(
                  new ExtraCases(operandBytes).all().stream(),
                  FusedGemm.cases(device.isGpu() ? 4096 : 512).stream())
              .toList();
      case BLAS ->
          Stream.of(
                  new VectorCases(operandBytes / Float.BYTES).all(),
                  device.isGpu() ? MatrixCases.all(8192, 4096) : MatrixCases.all(4096, 1024))
              .flatMap(List::stream)
              .toList();
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
