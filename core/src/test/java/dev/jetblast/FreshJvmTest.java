package dev.jetblast;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.conformance.Targets;
import dev.jetblast.internal.driver.NativeLibrary;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only a JVM of its own shows. None of them has the Vector API. */
class FreshJvmTest {
  private static String run(String task, Map<String, String> environment)
      throws IOException, InterruptedException {
    return Programs.runJava(environment, Child.class.getName(), task);
  }

  @Test
  void withoutMachineCodeOrTheVectorApiTheHostWarnsOnceAndIsRight() throws Exception {
    Map<String, String> asking = Map.of("JETBLAST_CPU", "vector-api");
    assertThat(Programs.runJava(asking, "-XX:TieredStopAtLevel=4", Child.class.getName(), "scalar"))
        .containsOnlyOnce("--add-modules jdk.incubator.vector")
        .contains("largest error 0.0");
  }

  @Test
  void loadingTheDriversLeavesIntegerDivisionIntact() throws Exception {
    assertThat(run("divide", Map.of())).contains("ArithmeticException: / by zero");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void compilingLeavesTheJvmItsSignalHandlers(@TempDir Path cache) throws Exception {
    assertThat(run("signals", Map.of("POCL_CACHE_DIR", cache.toString())))
        .contains("handler kept true");
  }

  /** PoCL gets enough threads to run the launches side by side on a machine of any size. */
  @Test
  void oneKernelRunsOnSeveralQueuesWithEverMoreGroups() throws Exception {
    for (Device device : Targets.accelerators()) {
      assertThat(run("grow", Map.of("JETBLAST_DEVICE", device.id(), "POCL_MAX_PTHREAD_COUNT", "8")))
          .isEqualToIgnoringNewLines("wrong elements 0");
    }
  }

  /** The shell spells the accent, since this JVM may not be able to. */
  @ParameterizedTest
  @CsvSource({"-Duser.home, true", "-Duser.home, false", "-Dunused, false"})
  @EnabledOnOs(OS.LINUX)
  void aHomeThatTheLocaleCannotSpellIsAtMostAWarning(
      String property, boolean ownHome, @TempDir Path folder) throws Exception {
    String accented = "\"$PWD/jos$(printf '\\303\\251')\"";
    String home = ownHome ? "\"$PWD\"" : property.equals("-Dunused") ? accented : "";
    String script =
        "java=$1; shift; unset XDG_CONFIG_HOME XDG_CACHE_HOME; LC_ALL=C JETBLAST_HOME=%s \"$java\" %s=%s \"$@\""
            .formatted(home, property, accented);
    List<String> command = new ArrayList<>(List.of("sh", "-c", script, "sh"));
    command.addAll(Programs.java(Child.class.getName(), "scalar"));
    String output = Programs.run(folder, command.toArray(String[]::new));
    assertThat(output).contains("largest error 0.0");
    assertThat(output.lines().filter(line -> line.contains("JETBLAST_HOME")))
        .hasSize(ownHome ? 0 : 1);
  }

  @Test
  void aNamedDeviceNeverFallsBack() throws Exception {
    assertThat(run("best", Map.of("JETBLAST_DEVICE", "cpu"))).isEqualToIgnoringNewLines("cpu");
    assertThat(run("best", Map.of("JETBLAST_DEVICE", "cuda:99")))
        .contains("JETBLAST_DEVICE: there is no device cuda:99: ");
    assertThat(run("best", Map.of("JETBLAST_DEVICE", "gpu"))).contains("'gpu' is not a device id");
  }

  @Test
  void aSecondStartLoadsItsKernelAndADamagedOneIsCompiledAgain(@TempDir Path home)
      throws Exception {
    for (Device device : Targets.accelerators()) {
      // With its own cache off, PoCL hands out binaries like any other driver.
      Path own = home.resolve(device.id().replace(':', '-'));
      Map<String, String> environment =
          Map.of(
              "JETBLAST_DEVICE",
              device.id(),
              "JETBLAST_HOME",
              own.toString(),
              "POCL_KERNEL_CACHE",
              "0");
      assertThat(run("scale", environment)).isEqualToIgnoringNewLines("[3.0, 6.0]");
      Path file = own.resolve("cache").toFile().listFiles()[0].toPath();
      // Storing it again would make a new file.
      Path link = Files.createLink(own.resolve("link"), file);
      assertThat(run("scale", environment)).isEqualToIgnoringNewLines("[3.0, 6.0]");
      assertThat(Files.isSameFile(link, file)).isTrue();
      Files.writeString(file, "rubbish");
      assertThat(run("scale", environment)).containsOnlyOnce("is damaged").contains("[3.0, 6.0]");
      assertThat(Files.isSameFile(link, file)).isFalse();
    }
  }

  static final class Child {
    private Child() {}

    public static void main(String[] arguments) {
      switch (arguments[0]) {
        case "best" -> System.out.println(Device.best().id());
        case "scale" -> {
          try (Blas blas = Device.best().open()) {
            var x = blas.upload(new float[] {1, 2});
            blas.scal(3, x.asVector());
            System.out.println(Arrays.toString(x.toFloatArray()));
          }
        }
        case "grow" -> System.out.println("wrong elements " + wrongInGrowingSums());
        case "divide" -> {
          Device.all().forEach(device -> device.open().close());
          System.out.println(5 / (arguments.length - 1));
        }
        case "signals" -> {
          long before = segmentationFaultHandler();
          for (Device device : Device.all()) {
            try (Blas blas = device.open()) {
              var x = blas.upload(new float[] {1, 2}).asVector();
              blas.scal(blas.nrm2(x), x);
            }
          }
          System.out.println("handler kept " + (segmentationFaultHandler() == before));
        }
        default -> System.out.println("largest error " + scalarError());
      }
    }

    private static long wrongInGrowingSums() {
      int calls = 1000;
      int step = 1024;
      float[] ones = new float[calls * step];
      Arrays.fill(ones, 1);
      var queues = Stream.generate(Device.best()::open).limit(8).toList();
      var inputs = queues.stream().map(blas -> blas.upload(ones)).toList();
      var sums = queues.stream().map(blas -> blas.allocate(ElementType.F32, ones.length)).toList();
      for (int length = step; length <= ones.length; length += step) {
        for (int queue = 0; queue < queues.size(); queue++) {
          var x = inputs.get(queue).asVector(0, length, 1);
          queues.get(queue).axpy(1, x, sums.get(queue).asVector(0, length, 1));
        }
      }
      long wrong = 0;
      for (var sum : sums) {
        float[] values = sum.toFloatArray();
        wrong +=
            IntStream.range(0, values.length)
                .filter(index -> (int) values[index] != calls - index / step)
                .count();
      }
      queues.forEach(Blas::close);
      return wrong;
    }

    private static long segmentationFaultHandler() {
      MemorySegment action = Arena.global().allocate(256, 8);
      new NativeLibrary(Linker.nativeLinker().defaultLookup())
          .function("sigaction", "i:ipp")
          .callUnguarded(11, 0, action.address());
      return action.get(ValueLayout.JAVA_LONG, 0);
    }

    private static double scalarError() {
      int n = 101;
      double[] values = new Random(1).ints((long) n * n, -3, 4).asDoubleStream().toArray();
      try (Blas blas = Device.of("cpu").open()) {
        var a = blas.upload(values).asRowMajor(n, n);
        var c = blas.upload(values).asRowMajor(n, n);
        blas.gemm(1, a, a, 0, c);
        blas.gemv(-1, a, a.column(0), 1, c.column(0));
        blas.axpy(1, a.row(0), c.row(1));
        double[] wanted = new double[n * n];
        for (int index = 0; index < n * n * n; index++) {
          int row = index / n / n;
          int column = index % n;
          wanted[row * n + column] += column == 0 ? 0 : values[index / n] * values[index % (n * n)];
        }
        double[] actual = c.toDoubleArray();
        Arrays.setAll(
            actual,
            index ->
                Math.abs(actual[index] - wanted[index] - (index / n == 1 ? values[index - n] : 0)));
        return Arrays.stream(actual).max().orElseThrow();
      }
    }
  }
}
