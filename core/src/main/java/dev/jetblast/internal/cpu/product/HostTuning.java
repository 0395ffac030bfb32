package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.store.Choices;
import dev.jetblast.internal.store.Folders;
import dev.jetblast.internal.store.Tuning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The host's profiles, which are read once. None is shipped. */
public final class HostTuning {
  /** Absent until there can be any, since naming the processor would slow a first call. */
  private static volatile @Nullable Tuning tuning =
      Files.exists(Folders.USER.profiles()) ? read() : null;

  private record Settled(Choices choices, Blocking blocking) {}

  /** For smaller products and for large ones. */
  private static final List<Map<Precision, Settled>> SETTLED =
      List.of(new ConcurrentHashMap<>(), new ConcurrentHashMap<>());

  private HostTuning() {}

  public static synchronized Tuning tuning() {
    Tuning known = tuning;
    if (known == null) {
      known = read();
      tuning = known;
    }
    return known;
  }

  private static Tuning read() {
    return Tuning.of(names(), Set.of(PackedClass.FAMILY));
  }

  static Blocking blocking(PackedClass product) {
    Tuning tuned = tuning;
    if (tuned == null) {
      return Blocking.USUAL;
    }
    Choices choices = tuned.choices();
    Map<Precision, Settled> known = SETTLED.get(product.large() ? 1 : 0);
    Settled settled = known.get(product.precision());
    if (settled == null || settled.choices != choices) {
      settled =
          new Settled(
              choices,
              choices.choose(PackedClass.FAMILY, product, Blocking.legal()).configuration());
      known.put(product.precision(), settled);
    }
    return settled.blocking;
  }

  /** The processor, its architecture with the width of its vectors, and that alone. */
  private static List<String> names() {
    String architecture = System.getProperty("os.arch").replace("x86_64", "amd64");
    return List.of(
        Tuning.name("cpu", model()),
        Tuning.name(
            "cpu", architecture, String.valueOf(Kernels.TARGET.vectorBytes(false) * Byte.SIZE)),
        Tuning.name("cpu", architecture));
  }

  private static String model() {
    String elsewhere = System.getenv().getOrDefault("PROCESSOR_IDENTIFIER", "host");
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
      return lines
          .filter(line -> line.startsWith("model name"))
          .map(line -> line.substring(line.indexOf(':') + 1))
          .findFirst()
          .orElse(elsewhere);
    } catch (IOException notLinux) {
      return elsewhere;
    }
  }
}
