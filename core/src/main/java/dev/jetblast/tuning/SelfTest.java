package dev.jetblast.tuning;

import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.internal.tuner.Reply;
import dev.jetblast.internal.tuner.SelfTestRun;
import dev.jetblast.internal.tuner.Target;
import java.lang.module.ModuleDescriptor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The outcome of checking each routine on one device, with the user's profiles. Immutable.
 *
 * {@snippet :
 * SelfTest test = SelfTest.run(Device.best(), Duration.ofSeconds(60));
 * if (!test.passed()) {
 *   test.failures().forEach(System.err::println);
 * }
 * }
 */
public final class SelfTest {
  private final Device device;
  private final Map<Call, Optional<Reply>> replies;
  private final List<String> profiles;
  private final Duration taken;

  SelfTest(Device device, Map<Call, Optional<Reply>> replies, Duration taken) {
    this.device = device;
    this.replies = replies;
    this.taken = taken;
    profiles = Target.of(device).tuning().origins();
  }

  /**
   * Checks every routine in each type against exact results, and waits. The calls run in other
   * processes of this Java, so a driver that crashes or hangs is reported like a wrong result. An
   * interrupt ends the run like the budget, and leaves the thread's flag set.
   *
   * @param device the device
   * @param budget the longest that this may take; what is not reached is reported as not run
   * @return the outcome
   * @throws IllegalArgumentException if the budget is not positive
   * @throws IllegalStateException if no worker process can open the device
   */
  public static SelfTest run(Device device, Duration budget) {
    long start = System.nanoTime();
    Map<Call, Optional<Reply>> replies = SelfTestRun.run(device, Tuner.checked(budget));
    return new SelfTest(device, replies, Duration.ofNanos(System.nanoTime() - start));
  }

  /** {@return whether some checks ran and none of them failed} */
  public boolean passed() {
    return failures().isEmpty() && notRun() < replies.size();
  }

  /** {@return whether every check was reached} */
  public boolean isComplete() {
    return notRun() == 0;
  }

  /** {@return each call that was wrong, crashed or hung, with what happened} */
  public List<String> failures() {
    List<String> failures = new ArrayList<>();
    replies.forEach(
        (call, reply) ->
            reply
                .filter(given -> !given.isDone())
                .ifPresent(
                    fault -> failures.add(call + ": " + fault.detail().replace(call + ": ", ""))));
    return failures;
  }

  private long notRun() {
    return replies.values().stream().filter(Optional::isEmpty).count();
  }

  /** {@return the report for a bug tracker: the versions, a table of routines, and each failure} */
  @Override
  public String toString() {
    List<String> lines = new ArrayList<>();
    lines.add("Jetblast " + version() + " self-test");
    lines.add("device:   " + device + "; " + String.join(", ", device.features()));
    lines.add("system:   " + properties("os.name", "os.version", "os.arch"));
    lines.add("Java:     " + properties("java.vendor", "java.runtime.version"));
    // The report is meant to be published, and a home folder shows its owner's name.
    String files = String.join(", ", profiles).replace(System.getProperty("user.home"), "~");
    lines.add("profiles: " + (profiles.isEmpty() ? "none" : files));
    lines.add("");
    lines.add(row("routine", ElementType::toString));
    Routine.ALL.forEach(routine -> lines.add(row(routine.name(), type -> cell(routine, type))));
    lines.add("");
    failures().forEach(failure -> lines.add("FAILED " + failure));
    long passed = replies.size() - failures().size() - notRun();
    lines.add(
        "%s passed, %s failed, %s not run, in %s s."
            .formatted(passed, failures().size(), notRun(), taken.toSeconds()));
    if (!isComplete()) {
      lines.add("Compiled kernels are kept, so another run gets further.");
    }
    return String.join(System.lineSeparator(), lines);
  }

  /** A module has it in its descriptor, and a jar on the class path in its manifest. */
  private static String version() {
    return Optional.ofNullable(SelfTest.class.getModule().getDescriptor())
        .flatMap(ModuleDescriptor::rawVersion)
        .or(() -> Optional.ofNullable(SelfTest.class.getPackage().getImplementationVersion()))
        .orElse("(unpackaged)");
  }

  private static String properties(String... names) {
    return String.join(" ", List.of(names).stream().map(System::getProperty).toList());
  }

  private static String row(String name, Function<ElementType, String> cell) {
    StringBuilder row = new StringBuilder(String.format("%-14s", name));
    ElementType.all().forEach(type -> row.append(String.format("%-9s", cell.apply(type))));
    return row.toString().strip();
  }

  private String cell(Routine routine, ElementType type) {
    List<Optional<Reply>> all =
        replies.entrySet().stream()
            .filter(
                entry ->
                    entry.getKey().routine().equals(routine) && entry.getKey().type().equals(type))
            .map(Map.Entry::getValue)
            .toList();
    List<Reply> given = all.stream().flatMap(Optional::stream).toList();
    if (!given.stream().allMatch(Reply::isDone)) {
      return "FAILED";
    }
    return all.isEmpty()
        ? "-"
        : given.isEmpty() ? "not run" : given.size() < all.size() ? "partly" : "ok";
  }
}
