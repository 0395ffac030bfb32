package dev.jetblast.internal.gpu;

import dev.jetblast.DriverException;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.store.Choices;
import dev.jetblast.internal.store.Choices.Choice;
import dev.jetblast.internal.store.Tuning;
import dev.jetblast.internal.store.Warnings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The compiled configurations of one variant, and the choice among them. */
public final class VariantKernels {
  /** Some compilers add a little local memory of their own, as for alignment or arguments. */
  private static final int LOCAL_MEMORY_RESERVE = 256;

  /** A loaded kernel, with what its launches need. */
  record Compiled(Record configuration, Driver.Kernel kernel, int threads) {

    /** Whether a group of this size fits in the registers, which only compiling shows. */
    boolean canRun() {
      return threads <= kernel.groupThreads();
    }
  }

  /** The kernel chosen under some tuning; null if the device can run none of the variant's. */
  private record Chosen(Choices choices, @Nullable Compiled compiled) {}

  private final Driver driver;
  private final Tuning tuning;
  private final ReentrantLock compiling = new ReentrantLock();

  /** Kernels outlive a change of tuning, since another thread may be about to launch one. */
  private final Map<Record, Compiled> loaded = new ConcurrentHashMap<>();

  private volatile @Nullable Chosen chosen;

  VariantKernels(Driver driver, Tuning tuning) {
    this.driver = driver;
    this.tuning = tuning;
  }

  /**
   * A variant's legal configurations, the default first. Those that leave no room under OpenCL's
   * limit of local memory come last, but a profile may still name them.
   */
  public static <C extends Record> List<C> ranked(Variant<?, C> variant, DeviceTraits device) {
    List<C> legal = variant.configurations(device);
    // NVIDIA's compilers run kernels that fill the limit exactly.
    if (device.computeCapability() > 0) {
      return legal;
    }
    int room = device.sharedBytes() - LOCAL_MEMORY_RESERVE;
    Map<Boolean, List<C>> byRoom =
        legal.stream()
            .collect(Collectors.groupingBy(each -> variant.source(each).sharedBytes() <= room));
    return Stream.of(true, false)
        .flatMap(fits -> byRoom.getOrDefault(fits, List.of()).stream())
        .toList();
  }

  /**
   * Chooses and compiles at first use, and again when the tuning has changed.
   *
   * @param forced the only configuration to try, if any
   * @return empty if the operation should go to the next family
   * @throws DriverException if the driver builds no configuration and no family follows
   */
  <C extends Record> Optional<Compiled> kernel(
      String family, Variant<?, C> variant, @Nullable C forced) {
    Choices choices = tuning.choices();
    Chosen known = chosen;
    if (known == null || known.choices != choices) {
      known =
          new Chosen(
              choices,
              forced == null ? choose(family, variant, choices) : runnable(variant, forced));
      chosen = known;
    }
    return Optional.ofNullable(known.compiled);
  }

  private <C extends Record> @Nullable Compiled choose(
      String family, Variant<?, C> variant, Choices choices) {
    List<C> legal = ranked(variant, driver.traits());
    if (legal.isEmpty()) {
      return null;
    }
    Choice<C> choice = choices.choose(family, (Record) variant, legal);
    if (!choice.configuration().equals(legal.getFirst())) {
      try {
        Compiled compiled = runnable(variant, choice.configuration());
        if (compiled != null) {
          return compiled;
        }
        choice.passOver(family, "its group needs more registers than there are");
      } catch (DriverException failure) {
        choice.passOver(family, String.valueOf(failure.getMessage()));
      }
    }
    return firstRunnable(family, variant, legal);
  }

  /** Goes on to smaller configurations when one has too many threads, or the driver refuses it. */
  private <C extends Record> @Nullable Compiled firstRunnable(
      String family, Variant<?, C> variant, List<C> configurations) {
    int mostThreads = Integer.MAX_VALUE;
    Source refused = null;
    DriverException refusal = null;
    Compiled found = null;
    for (C configuration : configurations) {
      Source source = variant.source(configuration);
      if (source.threads() > mostThreads || (refused != null && !isSmaller(source, refused))) {
        continue;
      }
      try {
        Compiled compiled = load(configuration, source);
        if (compiled.canRun()) {
          found = compiled;
          break;
        }
        mostThreads = compiled.kernel.groupThreads();
      } catch (DriverException failure) {
        // A lack of memory may pass, and must not leave the process with a slower kernel.
        if (failure.code().contains("MEMORY")) {
          throw failure;
        }
        refusal = refusal == null ? failure : refusal;
        refused = source;
      }
    }
    if (refusal != null) {
      if (found == null && isMostGeneral(family)) {
        throw refusal;
      }
      Warnings.once(
          driver.traits(),
          "Jetblast falls back to slower kernels on %s, whose driver refuses one of the family %s: %s"
              .formatted(driver.traits().name(), family, refusal.getMessage()));
    }
    return found;
  }

  /** Whether it has at most half the threads or shared memory, so that few compiles can fail. */
  private static boolean isSmaller(Source source, Source other) {
    return source.threads() <= other.threads()
        && source.sharedBytes() <= other.sharedBytes()
        && (2 * source.threads() <= other.threads()
            || (other.sharedBytes() > 0 && 2 * source.sharedBytes() <= other.sharedBytes()));
  }

  /** Whether the family is the last one for its operation. */
  private static boolean isMostGeneral(String name) {
    Class<?> operation = null;
    String last = name;
    for (Family<?> family : Family.ALL) {
      operation = family.name().equals(name) ? family.type() : operation;
      last = family.type().equals(operation) ? family.name() : last;
    }
    return last.equals(name);
  }

  /**
   * Compiles one configuration.
   *
   * @return null if its group needs more registers than there are
   * @throws DriverException if the compiler fails
   */
  <C extends Record> @Nullable Compiled runnable(Variant<?, C> variant, C configuration) {
    Compiled compiled = load(configuration, variant.source(configuration));
    return compiled.canRun() ? compiled : null;
  }

  private Compiled load(Record configuration, Source source) {
    compiling.lock();
    try {
      Compiled compiled = loaded.get(configuration);
      if (compiled == null) {
        Driver.Kernel kernel =
            driver.compile(source.name(), source.text(driver.traits()), source.sharedBytes());
        compiled = new Compiled(configuration, kernel, source.threads());
        loaded.put(configuration, compiled);
      }
      return compiled;
    } finally {
      compiling.unlock();
    }
  }

  void unload() {
    loaded.values().forEach(compiled -> driver.unload(compiled.kernel()));
  }
}
