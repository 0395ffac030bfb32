package dev.jetblast.tuning;

import dev.jetblast.DriverException;
import dev.jetblast.internal.store.Components;
import dev.jetblast.internal.store.Migrations;
import dev.jetblast.internal.tuner.Target;
import dev.jetblast.internal.tuner.Task;
import dev.jetblast.internal.tuner.Tunable;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The code that serves one class of calls on one device, and its parameters. Parameters change the
 * speed and may change the order of sums, but never the meaning. The names of families, conditions
 * and parameters may differ between releases. Instances may be shared between threads.
 *
 * {@snippet :
 * Kernel kernel =
 *     Tuner.of(device).types(F32).shapes(Shape.parse("1024x1024x1024")).kernels().getFirst();
 * kernel.override(kernel.legalParameters().get(1));
 * }
 */
public final class Kernel {
  private final Target target;
  private final Task task;
  private final Tunable kernel;

  Kernel(Target target, Task task) {
    this.target = target;
    this.task = task;
    kernel = task.kernel();
  }

  /** {@return the family, such as {@code gemm-tiled}} */
  public String family() {
    return kernel.family();
  }

  /** {@return what the calls that it serves have in common, as a profile names it} */
  public Map<String, String> conditions() {
    return Components.of(kernel.variant());
  }

  /** {@return the calls that it is tuned on, in words for people, such as "axpy F32 4096"} */
  public List<String> calls() {
    return task.calls().stream().map(Object::toString).toList();
  }

  /** {@return the parameters that are chosen now} */
  public Map<String, String> parameters() {
    return Components.of(kernel.choice(target.tuning().choices()).configuration());
  }

  /** {@return who chose them: {@code override}, a profile's name or path, or {@code default}} */
  public String origin() {
    return kernel.choice(target.tuning().choices()).origin();
  }

  /** {@return each set of parameters that is legal on the device, the default first} */
  public List<Map<String, String>> legalParameters() {
    return kernel.legal().stream().map(Components::of).toList();
  }

  /**
   * Changes parameters for all later calls of this process on the device, and waits for the
   * compile. No file but the cache is written.
   *
   * @param changes new values by name, as numbers, booleans or their text; the others stay
   * @throws IllegalArgumentException with the reason, if the outcome is not legal or the device
   *     cannot run it; nothing has changed then
   * @throws DriverException if the compiler fails
   */
  public void override(Map<String, ?> changes) {
    Map<String, String> wanted = new LinkedHashMap<>(parameters());
    List<Map<String, String>> legal = legalParameters();
    Map<String, String> migrated = Migrations.apply(family(), changes);
    migrated.forEach(
        (name, value) -> {
          if (!wanted.containsKey(name)) {
            throw refusal("has no parameter " + name + ", only " + wanted.keySet());
          }
          List<String> values =
              legal.stream().map(set -> set.getOrDefault(name, "")).distinct().toList();
          if (!values.contains(value)) {
            throw refusal(
                "cannot have %s=%s for these calls on this device, only one of %s"
                    .formatted(name, value, values));
          }
          wanted.put(name, value);
        });
    int index = legal.indexOf(wanted);
    if (index < 0) {
      Map<String, String> nearest =
          legal.stream()
              .max(Comparator.comparingLong(set -> closeness(set, wanted, migrated)))
              .orElseThrow();
      throw refusal(
          "cannot combine %s; the nearest legal set is %s"
              .formatted(Components.text(wanted), Components.text(nearest)));
    }
    Record configuration = kernel.legal().get(index);
    if (!target.prepare(kernel, configuration)) {
      throw refusal(
          "needs more registers with " + Components.text(wanted) + " than the device has");
    }
    target.tuning().override(kernel.variant(), configuration);
  }

  /** Counts the values that agree; one that the caller asked for outweighs all that stayed. */
  private static long closeness(
      Map<String, String> set, Map<String, String> wanted, Map<String, ?> changes) {
    return set.entrySet().stream()
        .filter(wanted.entrySet()::contains)
        .mapToLong(same -> changes.containsKey(same.getKey()) ? set.size() : 1)
        .sum();
  }

  private IllegalArgumentException refusal(String reason) {
    return new IllegalArgumentException(family() + " " + reason);
  }

  /** Drops any override, so that the profiles choose again. */
  public void reset() {
    target.tuning().override(kernel.variant(), null);
  }

  /** {@return the line that would set the present parameters in a profile} */
  @Override
  public String toString() {
    return family() + " " + Components.text(conditions()) + " -> " + Components.text(parameters());
  }
}
