package dev.jetblast.cli;

import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.tuning.Shape;
import dev.jetblast.tuning.Tuner;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The choice of a device and of calls that the commands for kernels share. */
final class SelectionOptions {
  @Mixin DeviceOption deviceOption = new DeviceOption();

  @Option(
      names = "--routine",
      split = ",",
      paramLabel = "NAME",
      description =
          "A BLAS name without its precision letter, such as gemm. Default: enough for every kernel family.")
  Routine[] routines = {};

  @Option(
      names = "--type",
      split = ",",
      paramLabel = "TYPE",
      description = "F16, BF16, F32, F64, C32 or C64. Default: all.")
  ElementType[] types = {};

  @Option(
      names = "--shape",
      split = ",",
      paramLabel = "MxNxK[xBATCH]",
      description =
          "A shape of your own, for gemm unless --routine is given. Default: one of each class.")
  Shape[] shapes = {};

  Tuner tuner() {
    String[] names = Stream.of(routines).map(Routine::name).toArray(String[]::new);
    return Tuner.of(deviceOption.device()).routines(names).types(types).shapes(shapes);
  }
}
