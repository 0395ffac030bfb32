package dev.jetblast.internal.tuner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.Family;
import dev.jetblast.internal.gpu.RecordingDriver;
import dev.jetblast.internal.store.Tuning;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.trial.Trial;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** That the tuner and the self-test leave nothing out. A new family or routine fails here first. */
class WorkloadsTest {
  static final List<String> FAMILIES = Family.ALL.stream().map(Family::name).toList();
  static final DeviceTraits POCL =
      new DeviceTraits(
          DeviceTraits.Language.OPENCL,
          "cpu",
          "",
          "",
          false,
          1L << 32,
          2,
          0,
          4096,
          512 << 10,
          1 << 20,
          true,
          1L << 32,
          false);

  /** A GPU whose tensor cores do not serve F32 and F64. */
  static final DeviceTraits WORKSTATION =
      new DeviceTraits(
          DeviceTraits.Language.CUDA,
          "",
          "",
          "",
          true,
          1L << 36,
          128,
          89,
          1024,
          99 << 10,
          1 << 23,
          true,
          1L << 36,
          false);

  private static final Tuning NONE = new Tuning(Path.of(""), List.of(), Set.of(), false);
  private static final Target HOPPER = target(RecordingDriver.HOPPER, NONE);
  private static final List<Target> TARGETS = List.of(HOPPER, target(POCL, NONE));
  private static final List<Task> TASKS = usualTasks(HOPPER, ElementType.F32, ElementType.F16);

  static Target target(DeviceTraits traits, Tuning tuning) {
    return new GpuTarget(
        Device.of("cpu"),
        traits,
        tuning,
        () -> {
          throw new AssertionError("planning opened the device");
        });
  }

  static List<Task> usualTasks(Target target, ElementType... types) {
    return Task.of(target, Workloads.of(target, List.of(), List.of(types), List.of()));
  }

  /** Those of the blocked methods are tuned only with a routine and a size that the user names. */
  @Test
  void everyFamilyIsTuned() {
    Set<String> blocked = Set.of("panel-steps", "condense", "row-permutation");
    Stream<Task> elsewhere =
        Stream.of(POCL, WORKSTATION)
            .flatMap(
                traits ->
                    usualTasks(target(traits, NONE), ElementType.F32, ElementType.F64).stream());
    assertThat(Stream.concat(TASKS.stream(), elsewhere))
        .extracting(task -> task.kernel().family())
        .containsAll(FAMILIES.stream().filter(family -> !blocked.contains(family)).toList());
  }

  @Test
  void everyFamilyIsSelfTested() {
    assertThat(
            SelfTestRun.sequences(Device.of("cpu")).stream()
                .flatMap(List::stream)
                .flatMap(
                    call -> TARGETS.stream().flatMap(target -> target.kernelsOf(call).stream()))
                .map(Tunable::family))
        .containsAll(FAMILIES);
  }

  @Test
  void everyRoutineHasATrial() {
    assertThat(Routine.ALL)
        .extracting(Routine::name)
        .containsAll(
            Arrays.stream(Blas.class.getMethods())
                .filter(
                    method ->
                        Arrays.stream(method.getParameterTypes())
                            .anyMatch(type -> type.getSimpleName().matches(".*(Matrix|Vector).*")))
                .map(method -> method.getName().replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT))
                .toList());
  }

  @Test
  void largeKernelsAreCheckedOnRaggedShapesThatAreNotSquare() {
    for (Task task : TASKS) {
      Call timed = task.calls().getFirst();
      Call check = RaggedCalls.of(HOPPER, task.kernel(), timed).getFirst();
      assertThat(HOPPER.kernelsOf(check)).contains(task.kernel());
      for (long size : new long[] {check.m(), check.n(), check.batch()}) {
        assertThat(size <= 64 || size % 16 != 0).as("%s", check).isTrue();
      }
      assertThat(check.m() <= 64 || check.m() != check.n()).as("%s", check).isTrue();
    }
  }

  @Test
  void theTrialsAgreeWithTheHostAndSurviveTheTripToAWorker() {
    Device cpu = Device.of("cpu");
    for (List<Call> sequence : SelfTestRun.sequences(cpu).subList(0, 2)) {
      for (Call call : sequence) {
        assertThat(Call.parse(call.toString())).isEqualTo(call);
        try (Trial trial = Trial.of(cpu.open(), call)) {
          assertThat(trial.check()).as("%s", call).isEmpty();
        }
      }
    }
  }
}
