package dev.jetblast.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.lapack.LAPACK;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;

/**
 * Runs the {@link NetlibJobs} in three processes: on netlib's Java code, on its native library, and
 * with our jar first on the class path. It compares their results and prints their times.
 * Arguments: {@code breeze} or {@code ml}, our jar, and OpenBLAS's library.
 */
final class NetlibBenchmark {
  /** The JIT takes half of two cores during Spark's first rounds. */
  private static final int ROUNDS = 8;

  /** A job's first and best seconds, and some of its results. */
  @SuppressWarnings("ArrayRecordComponent") // Results are never compared with equals.
  private record Result(String job, double first, double best, double[] values) {
    static Result parse(String line) {
      String[] words = line.split(" ", -1);
      double[] numbers = Arrays.stream(words).skip(1).mapToDouble(Double::parseDouble).toArray();
      return new Result(
          words[0], numbers[0], numbers[1], Arrays.copyOfRange(numbers, 2, numbers.length));
    }

    double distance(Result other) {
      double difference = 0;
      double largest = 0;
      for (int index = 0; index < values.length; index++) {
        difference = Math.max(difference, Math.abs(values[index] - other.values[index]));
        largest = Math.max(largest, Math.abs(other.values[index]));
      }
      return difference / largest;
    }
  }

  private NetlibBenchmark() {}

  public static void main(String[] arguments) throws IOException {
    if (arguments.length == 1) {
      runJobs(arguments[0]);
      return;
    }
    String classes = System.getProperty("java.class.path");
    List<Result> inJava = inOwnProcess(arguments[0], classes, "allowNative=false");
    List<Result> inNative = inOwnProcess(arguments[0], classes, "nativeLibPath=" + arguments[2]);
    List<Result> ours =
        inOwnProcess(
            arguments[0], arguments[1] + File.pathSeparator + classes, "allowNative=false");
    System.out.printf(
        "%-12s%18s%18s%18s%12s%n", "best (first)", "Java", "OpenBLAS", "Jetblast", "difference");
    for (int index = 0; index < inJava.size(); index++) {
      Result reference = inJava.get(index);
      System.out.printf("%-12s", reference.job);
      for (Result result : List.of(reference, inNative.get(index), ours.get(index))) {
        System.out.printf("%9.3f (%6.3f)", result.best, result.first);
      }
      double distance = ours.get(index).distance(reference);
      System.out.printf("%12.1e%n", distance);
      // ALS keeps its factors as floats.
      if (!(distance < (reference.job.equals("ALS") ? 1e-5 : 1e-9))) {
        throw new AssertionError("the results of " + reference.job + " differ");
      }
    }
  }

  private static List<Result> inOwnProcess(String jobs, String classes, String setting)
      throws IOException {
    List<String> command =
        new ArrayList<>(List.of(ProcessHandle.current().info().command().orElseThrow()));
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(
        List.of("-Ddev.ludovic.netlib.blas." + setting, "-Ddev.ludovic.netlib.lapack." + setting));
    command.addAll(List.of("-cp", classes, NetlibBenchmark.class.getName(), jobs));
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new AssertionError("the jobs failed with " + setting);
    }
    return output.lines().map(Result::parse).toList();
  }

  private static void runJobs(String jobs) throws IOException {
    if (jobs.equals("breeze")) {
      time(NetlibJobs.ofBreeze());
    } else {
      try (SparkSession spark =
          SparkSession.builder().config(Loopback.conf("local[*]")).getOrCreate()) {
        time(NetlibJobs.ofSpark(spark));
      }
    }
    System.err.println(
        "ran on "
            + BLAS.getInstance().getClass().getSimpleName()
            + " and "
            + LAPACK.getInstance().getClass().getSimpleName());
  }

  private static void time(Map<String, Supplier<double[]>> jobs) {
    jobs.keySet().removeIf(name -> !name.matches(System.getProperty("jetblast.jobs", ".*")));
    jobs.forEach(
        (name, job) -> {
          double[] seconds = new double[ROUNDS];
          double[] result = {};
          for (int round = 0; round < ROUNDS; round++) {
            long start = System.nanoTime();
            result = job.get();
            seconds[round] = (System.nanoTime() - start) / 1e9;
          }
          String values =
              Arrays.stream(result)
                  .limit(200_000)
                  .mapToObj(Double::toString)
                  .collect(Collectors.joining(" "));
          System.out.println(
              name
                  + " "
                  + seconds[0]
                  + " "
                  + Arrays.stream(seconds).min().orElseThrow()
                  + " "
                  + values);
        });
  }
}
