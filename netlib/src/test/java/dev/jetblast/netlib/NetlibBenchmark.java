package dev.jetblast.netlib;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.lapack.LAPACK;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.netlib.util.intW;

/**
 * Times routines through netlib's interfaces: Jetblast, netlib's native library, and its two
 * fallbacks in Java. Each runs in a process of its own, so that none meets another's spinning
 * threads. Arguments, both optional: a seed for the sizes, and a pattern for the routines.
 */
final class NetlibBenchmark {
  private static final List<String> CONTENDERS =
      List.of("Jetblast", "JNIBLAS", "VectorBLAS", "Java11BLAS");
  private static final int SIZES = 12;
  private static final int SMALLEST = 4;
  private static final int LARGEST = 2000;

  /** Beyond this the fallbacks take long over level 3, and are far behind. */
  private static final int LARGEST_IN_JAVA = 150;

  /** The best counts, since a neighbour on the host can slow a whole pass. */
  private static final int PASSES = 5;

  /** The contenders take turns, since a shared host can be slow for the life of a process. */
  private static final int ROUNDS = 3;

  private static final long WARM_UP_NANOS = 10_000_000;
  private static final int WARM_UP_CALLS = 10_000;
  private static final long TIMED_NANOS = 4_000_000;
  private static final long BATCH_NANOS = 200_000;

  private record Case(String routine, int n, boolean transposeA, boolean transposeB) {}

  @SuppressWarnings("unused") // It keeps the JIT from dropping a dot product.
  private static double sink;

  private NetlibBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    String seed = arguments.length > 0 ? arguments[0] : "1";
    String routines = arguments.length > 1 ? arguments[1] : ".*";
    List<Case> cases = cases(Long.parseLong(seed), routines);
    if (arguments.length > 2) {
      time(arguments[2], cases);
      return;
    }
    List<double[]> nanos = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      for (int index = 0; index < CONTENDERS.size(); index++) {
        double[] times = inOwnProcess(seed, routines, CONTENDERS.get(index));
        if (round == 0) {
          nanos.add(times);
        }
        double[] least = nanos.get(index);
        Arrays.setAll(least, one -> Math.min(least[one], times[one]));
      }
    }
    report(cases, nanos);
  }

  /** One size in each twelfth of the logarithmic range. */
  private static List<Case> cases(long seed, String routines) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Case> cases = new ArrayList<>();
    for (String routine : List.of("axpy", "dot", "gemv", "spr", "gemm", "getrf")) {
      for (int index = 0; index < SIZES; index++) {
        double n =
            SMALLEST * Math.pow((double) LARGEST / SMALLEST, (index + random.nextDouble()) / SIZES);
        cases.add(new Case(routine, (int) n, random.nextBoolean(), random.nextBoolean()));
      }
    }
    return cases.stream().filter(one -> one.routine.matches(routines)).toList();
  }

  private static double[] inOwnProcess(String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(List.of(ProcessHandle.current().info().command().orElseThrow()));
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), NetlibBenchmark.class.getName()));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    return new String(process.getInputStream().readAllBytes(), UTF_8)
        .lines()
        .mapToDouble(Double::parseDouble)
        .toArray();
  }

  private static void time(String contender, List<Case> cases) {
    boolean ours = contender.equals("Jetblast");
    boolean inJava = !ours && !contender.equals("JNIBLAS");
    BLAS blas = ours ? JetblastNetlib.blas() : Peers.blas(contender);
    LAPACK lapack =
        ours ? JetblastNetlib.lapack() : Peers.lapack(inJava ? "F2jLAPACK" : "JNILAPACK");
    List<Optional<Runnable>> calls = new ArrayList<>();
    for (Case one : cases) {
      boolean skipped = inJava && one.n > LARGEST_IN_JAVA && one.routine.matches("gemm|getrf");
      calls.add(skipped ? Optional.empty() : Optional.of(call(one, blas, lapack)));
    }
    // All calls warm up before any is timed, so that the JIT has compiled for every path.
    for (int round = 0; round < 2; round++) {
      calls.forEach(call -> call.ifPresent(NetlibBenchmark::warmUp));
    }
    double[] least = new double[calls.size()];
    Arrays.fill(least, Double.POSITIVE_INFINITY);
    for (int pass = 0; pass < PASSES; pass++) {
      for (int index = 0; index < least.length; index++) {
        double nanos = calls.get(index).map(NetlibBenchmark::medianNanos).orElse(Double.NaN);
        least[index] = Math.min(least[index], nanos);
      }
    }
    Arrays.stream(least).forEach(System.out::println);
  }

  /** It counts calls and not time, since under -Xbatch a call waits for the JIT. */
  private static void warmUp(Runnable call) {
    double fastest = batchNanos(call, 1);
    for (int calls = 1; calls < WARM_UP_CALLS && calls * fastest < WARM_UP_NANOS; calls++) {
      fastest = Math.min(fastest, batchNanos(call, 1));
    }
  }

  private static Runnable call(Case one, BLAS blas, LAPACK lapack) {
    int n = one.n;
    SplittableRandom random = new SplittableRandom(n);
    double[] a =
        random.doubles(one.routine.matches("axpy|dot") ? n : (long) n * n, -1, 1).toArray();
    double[] b = a.clone();
    double[] c = a.clone();
    String first = one.transposeA ? "T" : "N";
    String second = one.transposeB ? "T" : "N";
    int[] pivots = new int[n];
    intW info = new intW(0);
    return switch (one.routine) {
      case "axpy" -> () -> blas.daxpy(n, 0.5, a, 1, b, 1);
      case "dot" -> () -> sink = blas.ddot(n, a, 1, b, 1);
      case "gemv" -> () -> blas.dgemv(first, n, n, 1, a, n, b, 1, 0, c, 1);
      case "spr" -> () -> blas.dspr("U", n, 0.5, a, 1, b);
      case "gemm" -> () -> blas.dgemm(first, second, n, n, n, 1, a, n, b, n, 0, c, n);
      default ->
          () -> {
            System.arraycopy(a, 0, b, 0, a.length);
            lapack.dgetrf(n, n, b, n, pivots, info);
          };
    };
  }

  private static double medianNanos(Runnable call) {
    int repeats = 1;
    while (batchNanos(call, repeats) * repeats < BATCH_NANOS) {
      repeats *= 2;
    }
    List<Double> times = new ArrayList<>();
    for (long end = System.nanoTime() + TIMED_NANOS;
        times.size() < 3 || System.nanoTime() < end; ) {
      times.add(batchNanos(call, repeats));
    }
    Collections.sort(times);
    return times.get(times.size() / 2);
  }

  private static double batchNanos(Runnable call, int repeats) {
    long start = System.nanoTime();
    for (int index = 0; index < repeats; index++) {
      call.run();
    }
    return Math.max(1.0, (double) (System.nanoTime() - start) / repeats);
  }

  private static void report(List<Case> cases, List<double[]> nanos) {
    System.out.printf(
        "%-12s%12s%12s%12s%12s%13s%13s%n",
        "ns", "Jetblast", "native", "Vector API", "plain Java", "over native", "behind Java");
    double logarithms = 0;
    double worst = Double.POSITIVE_INFINITY;
    double lag = Double.NEGATIVE_INFINITY;
    for (int index = 0; index < cases.size(); index++) {
      Case one = cases.get(index);
      double ours = nanos.get(0)[index];
      double ratio = nanos.get(1)[index] / ours;
      double behind = ours - Math.min(nanos.get(2)[index], nanos.get(3)[index]);
      System.out.printf(
          "%-6s%5d %12.0f%12.0f%12.0f%12.0f%13.2f%13.0f%n",
          one.routine,
          one.n,
          ours,
          nanos.get(1)[index],
          nanos.get(2)[index],
          nanos.get(3)[index],
          ratio,
          behind);
      logarithms += Math.log(ratio);
      worst = Math.min(worst, ratio);
      lag = behind > lag ? behind : lag;
    }
    System.out.printf(
        "over native: mean %.2f, worst %.2f; at most %.0f ns behind the faster fallback%n",
        Math.exp(logarithms / cases.size()), worst, lag);
  }
}
