package dev.jetblast.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Times the first products of a new JVM, each from opening the device to having the result. */
public final class FirstCalls {
  private static final int JVMS = 3;
  private static final int CALLS = 60;

  private FirstCalls() {}

  /** The case's call beside the last third of the calls, in the median of several JVMs. */
  static Result measure(Case row, int call) {
    double[] early = new double[JVMS];
    double[] late = new double[JVMS];
    for (int index = 0; index < JVMS; index++) {
      double[] seconds = runJvm(row.call().m());
      early[index] = seconds[call - 1];
      late[index] = median(Arrays.copyOfRange(seconds, 2 * CALLS / 3, CALLS));
    }
    var ours = new Result.Timing(median(early), row.unit().show(1, median(early)), 0, 1);
    return new Result(
            row.group(),
            row.label(),
            row.unit().symbol,
            Map.of(Result.JETBLAST, ours),
            Map.of(),
            Map.of())
        .beside("warm", median(late), row.unit());
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }

  private static double[] runJvm(long side) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(FirstCalls.class.getName(), String.valueOf(side)));
    try {
      Process jvm = new ProcessBuilder(command).redirectErrorStream(true).start();
      String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);
      double[] seconds =
          output
              .lines()
              .filter(line -> line.matches("\\d+"))
              .mapToDouble(line -> Long.parseLong(line) * 1e-9)
              .toArray();
      if (seconds.length != CALLS) {
        throw new IllegalStateException("the new JVM failed: " + output);
      }
      return seconds;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Prints the nanoseconds of each product of two matrices of ones, whose side is the argument. */
  public static void main(String[] arguments) {
    int side = Integer.parseInt(arguments[0]);
    double[] ones = new double[side * side];
    double[] result = new double[ones.length];
    Arrays.fill(ones, 1);
    long[] nanos = new long[CALLS];
    for (int call = 0; call < CALLS; call++) {
      long start = System.nanoTime();
      try (Blas blas = Device.of("cpu").open()) {
        var a = blas.upload(ones).asColumnMajor(side, side);
        var c = blas.allocate(ElementType.F64, ones.length);
        blas.gemm(1, a, a, 0, c.asColumnMajor(side, side));
        c.read(0, MemorySegment.ofArray(result));
      }
      nanos[call] = System.nanoTime() - start;
      if (result[result.length - 1] != side) {
        throw new IllegalStateException("the product is wrong");
      }
    }
    Arrays.stream(nanos).forEach(System.out::println);
  }
}
