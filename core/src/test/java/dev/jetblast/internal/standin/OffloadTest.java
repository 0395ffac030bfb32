package dev.jetblast.internal.standin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DriverException;
import dev.jetblast.ElementType;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The choice between host and GPU, with {@code cpu} passed off as a GPU and a clock of our own. */
class OffloadTest {
  /** The first guess for one core is 0.3 seconds. */
  private static final Cost LARGE = new Cost("gemm", 12e9);

  private static final Speeds FAST = new Speeds(10e9, 10e12);

  private double hostSeconds = 0.3;
  private double gpuSeconds = 0.01;
  private Runnable duringGpuCall = () -> {};
  private long nanos;
  private int searches;
  private Thread searcher;

  @Test
  void opensAGpuBesideTheLastCallBeforeItWouldHaveRepaidThat() {
    Offload offload = offload(FAST);
    Cost half = new Cost("gemm", 6e9);
    hostSeconds = 0.15;
    assertThat(run(offload, half, 1)).isEqualTo("h");
    assertThat(searches).isZero();
    assertThat(run(offload, half, 1)).isEqualTo("h");
    assertThat(searches).isOne();
    assertThat(searcher).isNotSameAs(Thread.currentThread());
    assertThat(run(offload, half, 3)).isEqualTo("ggg");
    assertThat(searches).isOne();
  }

  @Test
  void passesOverAGpuThatFailsToOpen() {
    Supplier<Optional<Device>> broken =
        () -> {
          throw new DriverException("cuInit", "CUDA_ERROR_UNKNOWN", "");
        };
    assertThat(run(new Offload(1, broken, Speeds::measure, () -> nanos), 4)).isEqualTo("hhhh");
  }

  @Test
  void keepsSmallCallsOnTheHost() {
    assertThat(Cost.of("gemm", 2.0 * 100 * 100 * 100)).isNull();
    hostSeconds = 50e-6;
    assertThat(run(offload(FAST), new Cost("gemm", 4e6), 30_000)).doesNotContain("g");
    assertThat(searches).isZero();
  }

  @Test
  void coldShortCallsStayOnTheHostAndReturnToIt() {
    Offload offload = offload(FAST);
    assertThat(run(offload, 4)).isEqualTo("hggg");
    Cost brief = new Cost("gemm", 4e6);
    hostSeconds = 0.001;
    gpuSeconds = 0.0002;
    assertThat(run(offload, brief, 90)).doesNotContain("g");
    assertThat(run(offload, brief, 30)).endsWith("ggg");
    assertThat(run(offload, brief, 1200)).contains("ghhhh");
  }

  @Test
  void keepsAwayFromSlowArithmeticAndSlowTransfers() {
    assertThat(run(offload(new Speeds(100, 10e12)), 10)).doesNotContain("g");
    hostSeconds = 3;
    assertThat(run(offload(new Speeds(10e9, 30e9)), new Cost("gemm", 120e9), 10))
        .doesNotContain("g");
  }

  @Test
  void aNewKindOfCallNeedsCreditForItsCompile() {
    Offload offload = offload(FAST);
    gpuSeconds = 0.6;
    assertThat(run(offload, 2)).isEqualTo("hg");
    hostSeconds = 0.06;
    gpuSeconds = 0.001;
    assertThat(run(offload, new Cost("gemm", 2.4e9), 10)).isEqualTo("hhhhhhgggg");
    assertThat(run(offload, new Cost("syrk", 2.4e9), 2)).isEqualTo("gg");
  }

  @Test
  void measuresTheArithmeticOnlyIfAsked() {
    try (Blas blas = Device.of("cpu").open()) {
      Speeds transfers = Speeds.measure(blas, ElementType.F32, false);
      assertThat(transfers.bytesPerSecond()).isBetween(1e6, 1e13);
      assertThat(transfers.operationsPerSecond()).isInfinite();
      assertThat(Speeds.measure(blas, ElementType.F32, true).operationsPerSecond())
          .isBetween(1e6, 1e15);
    }
  }

  @Test
  void timesOverruleTheFirstEstimates() {
    gpuSeconds = 0.6;
    assertThat(run(offload(FAST), 8)).isEqualTo("hgghhhhh");
    hostSeconds = 4;
    assertThat(run(offload(new Speeds(10e9, 12e9)), 8)).isEqualTo("hgghgggg");
  }

  @Test
  void triesTheSlowerDeviceAgainButSeldom() {
    Offload offload = offload(FAST);
    gpuSeconds = 0.6;
    assertThat(run(offload, 1000).replace("h", "").length()).isBetween(5, 15);
    gpuSeconds = 0.01;
    assertThat(run(offload, 400)).endsWith("g".repeat(50));
  }

  @Test
  void doesNotQueueForABusyGpu() {
    Offload offload = offload(FAST);
    gpuSeconds = 0.2;
    assertThat(run(offload, 4)).isEqualTo("hggg");
    duringGpuCall =
        () ->
            assertThat(CompletableFuture.supplyAsync(() -> run(offload, 1)).join()).isEqualTo("h");
    assertThat(run(offload, 1)).isEqualTo("g");
  }

  @Test
  void leavesACallToTheHostIfTheGpuIsFull() {
    duringGpuCall =
        () -> {
          throw new DriverException("cuMemAlloc_v2", "CUDA_ERROR_OUT_OF_MEMORY", "");
        };
    assertThat(run(offload(FAST), 5)).isEqualTo("hhhhh");
  }

  private Offload offload(Speeds speeds) {
    return new Offload(
        1,
        () -> {
          searches++;
          searcher = Thread.currentThread();
          return Optional.of(Device.of("cpu"));
        },
        (_, _, withArithmetic) ->
            withArithmetic ? speeds : new Speeds(speeds.bytesPerSecond(), Double.POSITIVE_INFINITY),
        () -> nanos);
  }

  private String run(Offload offload, int calls) {
    return run(offload, LARGE, calls);
  }

  /** A letter for each call: h if the host ran it, and g if the GPU did. */
  private String run(Offload offload, Cost cost, int calls) {
    StringBuilder devices = new StringBuilder();
    HostCall call =
        new HostCall() {
          @Override
          public ElementType type() {
            return ElementType.F64;
          }

          @Override
          public List<HostOperand> operands() {
            return List.of(
                new HostOperand(
                    MemorySegment.ofArray(new double[64]), 0, Shape.dense(8, 8), 8, true, true));
          }

          @Override
          public void runInPlace() {
            nanos += (long) (hostSeconds * 1e9);
            devices.append('h');
          }

          @Override
          public void runOn(Blas blas, List<Location> copies) {
            duringGpuCall.run();
            nanos += (long) (gpuSeconds * 1e9);
            devices.append('g');
          }
        };
    for (int index = 0; index < calls; index++) {
      offload.run(call, cost, call::runInPlace);
    }
    return devices.toString();
  }
}
