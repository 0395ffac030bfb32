package dev.jetblast.internal.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.DriverException;
import dev.jetblast.ElementType;
import dev.jetblast.Internals;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Call.Form;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.trial.Trial;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Every routine on a driver that fails at each of its steps in turn. */
class FaultsTest {
  private static final boolean LONG = Boolean.getBoolean("jetblast.long");

  /** Blocked methods repeat the same steps hundreds of times, so a short run samples later ones. */
  private static final int EVERY_STEP_UP_TO = 32;

  private static final Set<String> FAILING =
      Set.of(
          "allocate",
          "pin",
          "upload",
          "download",
          "fillWithZeros",
          "compile",
          "addTensorMap",
          "launch");

  private static List<Call> calls() {
    List<Call> calls = new ArrayList<>();
    for (ElementType type : LONG ? ElementType.all() : List.<ElementType>of(ElementType.F16)) {
      for (Routine routine : Routine.ALL) {
        ElementType taken =
            routine.takes().test(type)
                ? type
                : routine.takes().test(ElementType.F32)
                    ? ElementType.F32
                    : routine.takes().test(ElementType.C32) ? ElementType.C32 : ElementType.F16;
        calls.add(new Call(routine, taken, 99, 75, 37, 3, Form.LISTED));
      }
    }
    calls.add(new Call(Routine.named("gemm"), ElementType.F16, 2049, 2049, 2049, 1));
    calls.add(new Call(Routine.named("gemm-split"), ElementType.F32, 2048, 2048, 2048, 1));
    calls.add(new Call(Routine.named("gemm"), ElementType.F32, 40, 24, 5001, 1));
    calls.add(new Call(Routine.named("symv"), ElementType.F32, 2048, 1, 1, 1));
    return calls;
  }

  /** Returns false once the call has fewer steps than that. */
  private static boolean failAt(Call call, int step) {
    RecordingDriver driver = new RecordingDriver(RecordingDriver.HOPPER);
    List<String> steps = new ArrayList<>();
    Driver failing =
        (Driver)
            Proxy.newProxyInstance(
                Driver.class.getClassLoader(),
                new Class<?>[] {Driver.class},
                (_, method, arguments) -> {
                  if (FAILING.contains(method.getName())
                      && steps.add(method.getName())
                      && steps.size() == step) {
                    throw new DriverException(method.getName(), "INJECTED", "");
                  }
                  return method.invoke(driver, arguments);
                });
    try (GpuContext context = Internals.untuned(failing)) {
      Blas blas = Internals.open(GpuExecutor.create(context));
      try (Trial trial = Trial.of(blas, call)) {
        try {
          trial.repeat(1);
        } catch (DriverException failure) {
          assertThat(failure).hasMessageContainingAll(steps.get(step - 1), "INJECTED");
          trial.repeat(1);
        }
        assertThat(driver.launches).as("%s, after step %d", call, step).isNotEmpty();
      } catch (DriverException whileMakingOperands) {
        assertThat(whileMakingOperands).hasMessageContainingAll(steps.get(step - 1), "INJECTED");
        assertThat(driver.launches).isEmpty();
      }
    }
    assertThat(driver.live).as("%s, failing at %d of %s", call, step, steps).isEmpty();
    return steps.size() >= step;
  }

  @Test
  void theErrorNamesTheCallTheQueueStaysUsableAndNothingLeaks() {
    for (Call call : calls()) {
      int step = 1;
      while (failAt(call, step)) {
        step += LONG || step < EVERY_STEP_UP_TO ? 1 : step / 2;
      }
      assertThat(step).as("%s", call).isGreaterThan(3);
    }
  }
}
