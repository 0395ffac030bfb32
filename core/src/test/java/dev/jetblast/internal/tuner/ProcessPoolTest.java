package dev.jetblast.internal.tuner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.Internals;
import dev.jetblast.internal.cpu.CpuExecutor;
import dev.jetblast.internal.cpu.product.Blocking;
import dev.jetblast.internal.cpu.product.HostTuning;
import dev.jetblast.internal.cpu.product.PackedClass;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Gemm;
import dev.jetblast.internal.operation.HostData;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.tuner.Reply.Status;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real worker processes, on a host some of whose block sizes are sabotaged. */
class ProcessPoolTest {
  private static final int WRONG_AT_THE_EDGE = 1;
  private static final int WRITES_PAST_THE_END = 2;
  private static final int CRASHES = 3;
  private static final int HANGS = 4;
  private static final int SOUND = 5;
  private static final Duration PLENTY = Duration.ofMinutes(5);

  @TempDir Path folder;

  private Request check(int rank) {
    Target target = SearchTest.target(folder);
    Task task = SearchTest.tasks(target).getFirst();
    return Request.check(
        task.kernel(),
        Blocking.legal().get(rank),
        RaggedCalls.of(target, task.kernel(), task.calls().getFirst()));
  }

  /** The folder tells this test's workers from those of others. */
  private List<String> sabotaged() {
    List<String> command =
        WorkerProcess.command(
            System.getProperty("java.class.path"), Sabotaged.class, Device.of("cpu"));
    command.addAll(1, List.of("-Dtest=" + folder, "-XX:TieredStopAtLevel=1"));
    return command;
  }

  private void assertThatNoWorkerIsLeft() throws Exception {
    for (ProcessHandle child : ProcessHandle.current().children().toList()) {
      if (child.info().commandLine().orElse("").contains(folder.toString())) {
        assertThat(child.onExit().get(10, TimeUnit.SECONDS).isAlive()).isFalse();
      }
    }
  }

  @Test
  void aCandidateThatIsWrongOrCrashesCostsOnlyItself() throws Exception {
    try (ProcessPool workers = new ProcessPool(sabotaged(), 2, PLENTY, PLENTY)) {
      List<Reply> replies =
          workers.askAll(
              List.of(
                  check(WRONG_AT_THE_EDGE),
                  check(WRITES_PAST_THE_END),
                  check(CRASHES),
                  check(SOUND)));
      assertThat(replies)
          .extracting(Reply::status)
          .containsExactly(Status.WRONG, Status.WRONG, Status.FAILED, Status.DONE);
      assertThat(replies.get(1).detail()).contains("in c, ", "is 7.0, not NaN");
      assertThat(replies.get(2).detail()).contains("crashed with status 139");
    }
    assertThatNoWorkerIsLeft();
  }

  @Test
  void aCandidateThatHangsCostsOnlyItself() throws Exception {
    Request trifle = Request.check(new Call(Routine.named("swap"), ElementType.F16, 1, 1, 1, 1));
    try (ProcessPool workers = new ProcessPool(sabotaged(), 1, PLENTY, Duration.ofSeconds(6))) {
      assertThat(workers.askAll(List.of(check(HANGS), trifle)))
          .extracting(Reply::status)
          .containsExactly(Status.HUNG, Status.DONE);
    }
    assertThatNoWorkerIsLeft();
  }

  @Test
  void theBudgetEndsARequestThatIsStillRunning() throws Exception {
    Request endless = check(HANGS);
    long start = System.nanoTime();
    try (ProcessPool workers = new ProcessPool(sabotaged(), 1, Duration.ofSeconds(2), PLENTY)) {
      assertThatExceptionOfType(TimeoutException.class)
          .isThrownBy(() -> workers.askAll(List.of(endless)));
    }
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(6));
    assertThatNoWorkerIsLeft();
  }

  @Test
  void aWorkerThatFindsAnotherDeviceSaysSo() {
    List<String> command = new ArrayList<>(WorkerProcess.command(Device.of("cpu")));
    command.set(command.size() - 1, "another");
    try (ProcessPool workers = new ProcessPool(command, 1, PLENTY, PLENTY)) {
      assertThatIllegalStateException()
          .isThrownBy(() -> workers.ask(check(SOUND), false))
          .withMessageContaining("in place of another");
    }
  }

  @Test
  void theSelfTestGoesOnAfterACrash() {
    Call crashing = new Call(Routine.named("gemm"), ElementType.F64, 5, 6, 7, 1);
    Call sound = new Call(Routine.named("axpy"), ElementType.F64, 5, 1, 1, 1);
    try (ProcessPool workers = new ProcessPool(sabotaged(), 1, PLENTY, PLENTY)) {
      assertThat(SelfTestRun.run(List.of(List.of(crashing, sound)), workers).values())
          .extracting(reply -> reply.orElseThrow().status())
          .containsExactly(Status.FAILED, Status.DONE);
    }
  }

  static final class Sabotaged {
    private Sabotaged() {}

    public static void main(String[] arguments) throws InterruptedException {
      Worker.serve(
          () -> new Worker(Device.of("cpu"), () -> Internals.open(executor(new CpuExecutor()))));
    }

    private static Executor executor(Executor real) {
      return (Executor)
          Proxy.newProxyInstance(
              Executor.class.getClassLoader(),
              new Class<?>[] {Executor.class},
              (_, method, arguments) -> {
                Object result = method.invoke(real, arguments);
                if (arguments != null && arguments[0] instanceof Gemm gemm) {
                  sabotage(real, gemm);
                }
                return result;
              });
    }

    private static void sabotage(Executor executor, Gemm gemm) {
      View c = gemm.c();
      Blocking blocking =
          HostTuning.tuning()
              .choices()
              .choose(PackedClass.FAMILY, PackedClass.of(gemm), Blocking.legal())
              .configuration();
      long last = c.position(c.rows() - 1, c.columns() - 1) * Float.BYTES;
      MemorySegment seven = MemorySegment.ofArray(new float[] {7});
      switch (c.precision().isDouble() ? CRASHES : Blocking.legal().indexOf(blocking)) {
        case WRONG_AT_THE_EDGE -> {
          if (c.rows() % 2 == 1 && c.rows() != c.columns()) {
            executor.write(
                HostData.of(MemorySegment.ofArray(new float[] {0.5f})), c.memory(), last);
          }
        }
        case WRITES_PAST_THE_END ->
            executor.write(HostData.of(seven), c.memory(), last + Float.BYTES);
        case CRASHES -> Runtime.getRuntime().halt(139);
        case HANGS -> new Semaphore(0).acquireUninterruptibly();
        default -> {}
      }
    }
  }
}
