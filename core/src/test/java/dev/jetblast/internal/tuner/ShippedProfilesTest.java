package dev.jetblast.internal.tuner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Device;
import dev.jetblast.Warned;
import dev.jetblast.internal.cpu.product.PackedClass;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.gpu.RecordingDriver;
import dev.jetblast.internal.store.Choices;
import dev.jetblast.internal.store.Tuning;
import dev.jetblast.internal.trial.Call;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A shipped rule that has gone stale is passed over in silence, so it has to be found here. */
class ShippedProfilesTest {
  private static final Path SHIPPED = Path.of("src/main/resources/dev/jetblast/internal/store");
  private static final String RETIRED_FAMILY = "gemm-small ";

  private static final Map<Optional<DeviceTraits>, List<Task>> TASKS = new ConcurrentHashMap<>();

  @TempDir Path folder;

  /** A device that the profile is meant for; empty for the host. */
  private static Optional<DeviceTraits> deviceFor(String name) {
    if (name.startsWith("cpu-")) {
      return Optional.empty();
    }
    boolean nvidia = name.endsWith("-sm90");
    return Optional.of(
        name.startsWith("cuda-")
            ? (nvidia ? RecordingDriver.HOPPER : WorkloadsTest.WORKSTATION)
            : new DeviceTraits(
                DeviceTraits.Language.OPENCL,
                "",
                "",
                "",
                true,
                1L << 36,
                nvidia ? 132 : 16,
                nvidia ? 90 : 0,
                nvidia ? 1024 : 256,
                nvidia ? 48 << 10 : 32 << 10,
                1 << 23,
                true,
                1L << 36,
                false));
  }

  private long kernelsServed(String name, boolean usesShipped) {
    Tuning tuning =
        new Tuning(
            folder,
            List.of(name),
            name.startsWith("cpu-")
                ? Set.of(PackedClass.FAMILY)
                : Set.copyOf(WorkloadsTest.FAMILIES),
            usesShipped);
    return TASKS
        .computeIfAbsent(
            deviceFor(name),
            device ->
                WorkloadsTest.usualTasks(
                    device
                        .map(traits -> WorkloadsTest.target(traits, tuning))
                        .orElse(new HostTarget(Device.of("cpu"), tuning))))
        .stream()
        .filter(task -> !task.kernel().choice(tuning.choices()).origin().equals(Choices.DEFAULT))
        .count();
  }

  @Test
  void everyRuleServesSomeKernel() throws IOException {
    try (Stream<Path> files = Files.list(SHIPPED)) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString().replace(".profile", "");
        assertThat(kernelsServed(name, false)).as("%s, set aside", name).isZero();
        assertThat(kernelsServed(name, true)).as(name).isPositive();
        assertThatEachRuleServesAlone(file, name);
      }
    }
  }

  @Test
  void aUsersProfileOfFormat1OpensWhole() throws Exception {
    Path sample = Path.of("../compatibility/format-1.profile");
    Files.copy(sample, folder.resolve("cuda-sm90.profile"));
    assertThat(
            Warned.about(folder, () -> assertThat(kernelsServed("cuda-sm90", false)).isPositive()))
        .isEmpty();
    // An H100 runs large F32 products on its tensor cores, so the rule for gemm-tiled serves
    // elsewhere.
    assertThatEachRuleServesAlone(sample, "cuda-sm89");
  }

  @Test
  void tuningKeepsTheRulesOfARetiredFamily() throws IOException {
    Path file =
        Files.copy(Path.of("../compatibility/format-1.profile"), folder.resolve("gpu.profile"));
    List<String> before = Files.readAllLines(file);
    Tuning tuning = new Tuning(folder, List.of("gpu"), Set.copyOf(WorkloadsTest.FAMILIES), false);
    Tunable kernel =
        WorkloadsTest.target(RecordingDriver.HOPPER, tuning)
            .kernelsOf(Call.parse("gemm F32 4x4x4x4096"))
            .getFirst();
    tuning.save(kernel.family(), kernel.variant(), kernel.legal().getLast(), "another");
    assertThat(Files.readAllLines(file))
        .containsAll(before)
        .anyMatch(rule -> rule.startsWith(RETIRED_FAMILY))
        .anyMatch(rule -> rule.startsWith("gemm-batch "));
  }

  private void assertThatEachRuleServesAlone(Path file, String name) throws IOException {
    for (String rule : Files.readAllLines(file)) {
      if (rule.contains("->") && !rule.startsWith(RETIRED_FAMILY)) {
        Files.write(folder.resolve(name + ".profile"), List.of("jetblast-profile 1", rule));
        assertThat(kernelsServed(name, false)).as("%s: %s", name, rule).isPositive();
      }
    }
  }
}
