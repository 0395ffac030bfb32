package dev.jetblast.internal.gpu;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.Layout.COLUMN_MAJOR;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.DriverException;
import dev.jetblast.Internals;
import dev.jetblast.Programs;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.gpu.RecordingDriver.Launch;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A shape that earns its own kernel while it runs on a general one. */
@Timeout(60)
class BackgroundCompileTest {
  private interface Pause {
    void run() throws InterruptedException;
  }

  private final RecordingDriver driver = new RecordingDriver(RecordingDriver.HOPPER);
  private final CompletableFuture<Boolean> begun = new CompletableFuture<>();

  /** A context in which each compile on the background thread begins with the pause. */
  private GpuContext context(Pause pause) {
    return Internals.untuned(
        (Driver)
            Proxy.newProxyInstance(
                Driver.class.getClassLoader(),
                new Class<?>[] {Driver.class},
                (_, method, arguments) -> {
                  if (method.getName().equals("compile")
                      && Thread.currentThread().getName().equals("jetblast-compiler")) {
                    begun.complete(true);
                    pause.run();
                  }
                  return method.invoke(driver, arguments);
                }));
  }

  /** Enough small batches for their shape to earn its kernel. */
  private static void multiply(Blas blas, int side) {
    var a = blas.allocateBatch(F32, COLUMN_MAJOR, 100, side, side);
    var c = blas.allocateBatch(F32, COLUMN_MAJOR, 100, side, side);
    for (int call = 0; call < 100; call++) {
      blas.gemm(1, a, a, 0, c);
    }
  }

  private long kernelsLaunched() {
    return driver.launches.stream().map(Launch::file).distinct().count();
  }

  @Test
  void callsGoOnUntilTheKernelIsReady() {
    CompletableFuture<Boolean> mayEnd = new CompletableFuture<>();
    try (GpuContext context = context(mayEnd::join);
        Blas blas = Internals.open(GpuExecutor.create(context))) {
      try {
        multiply(blas, 7);
        assertThat(driver.launches).hasSize(100);
        assertThat(kernelsLaunched()).isEqualTo(1);
      } finally {
        mayEnd.complete(true);
      }
      context.kernels.compiler.await();
      multiply(blas, 7);
      assertThat(kernelsLaunched()).isEqualTo(2);
    }
    assertThat(driver.sources).hasSize(2);
    assertThat(driver.live).isEmpty();
  }

  @Test
  void afterAFailureInTheBackgroundTheNextCallCompiles() {
    Pause fail =
        () -> {
          throw new DriverException("compile", "OUT_OF_MEMORY", "");
        };
    try (GpuContext context = context(fail);
        Blas blas = Internals.open(GpuExecutor.create(context))) {
      multiply(blas, 7);
      context.kernels.compiler.await();
      multiply(blas, 7);
      assertThat(begun).isDone();
      assertThat(kernelsLaunched()).isEqualTo(2);
    }
    assertThat(driver.live).isEmpty();
  }

  @Test
  void closingAContextWaitsForTheRunningCompileAndDropsTheRest() {
    Thread closer = Thread.currentThread();
    CompletableFuture<Boolean> closing = new CompletableFuture<>();
    Pause untilTheCloseWaits =
        () -> {
          closing.join();
          while (closer.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
          }
        };
    try (GpuContext context = context(untilTheCloseWaits)) {
      try (Blas blas = Internals.open(GpuExecutor.create(context))) {
        multiply(blas, 7);
        multiply(blas, 9);
        begun.join();
      } finally {
        closing.complete(true);
      }
    }
    assertThat(driver.sources).as("the general kernel, and one of the two").hasSize(2);
    assertThat(driver.live).isEmpty();
  }

  @Test
  void theJvmExitsOnlyAfterTheRunningCompile() throws Exception {
    assertThat(Programs.runJava(Map.of(), getClass().getName()))
        .isEqualToIgnoringNewLines("exiting" + "compiled");
  }

  public static void main(String[] arguments) {
    BackgroundCompileTest test = new BackgroundCompileTest();
    CompletableFuture<Boolean> exiting = new CompletableFuture<>();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> exiting.complete(true)));
    GpuContext context =
        test.context(
            () -> {
              exiting.join();
              Thread.sleep(500);
              System.out.println("compiled");
            });
    Blas blas = Internals.open(GpuExecutor.create(context));
    multiply(blas, 7);
    multiply(blas, 9);
    test.begun.join();
    System.out.println("exiting");
  }
}
