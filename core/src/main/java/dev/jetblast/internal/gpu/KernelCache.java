package dev.jetblast.internal.gpu;

import dev.jetblast.DriverException;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.store.Choices;
import dev.jetblast.internal.store.Choices.Choice;
import dev.jetblast.internal.store.Tuning;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The compiled kernels of a context. The least recently used make room for new ones. */
final class KernelCache {
  static final int CAPACITY = 1024;

  /** A loaded kernel, with what its launches need. */
  record Compiled(
      Record configuration, Driver.Kernel kernel, int threads, int dynamicSharedBytes) {}

  private record Key(Variant<?, ?> variant, @Nullable Record forced) {}

  /** The kernel that some choices led to; null if the device can run none of the variant's. */
  private record Settled(Choices choices, @Nullable Compiled compiled) {}

  /** A claim on a variant's kernel, which is not unloaded until the claim is closed. */
  final class Entry implements AutoCloseable {
    private final ReentrantLock compiling = new ReentrantLock();

    /** Kernels outlive a change of tuning, since another thread may be about to launch one. */
    private final Map<Record, Compiled> loaded = new ConcurrentHashMap<>();

    private volatile @Nullable Settled settled;
    private final Key key;
    private int claims;

    private Entry(Key key) {
      this.key = key;
    }

    boolean serves(Variant<?, ?> variant, @Nullable Record forced) {
      return key.variant.equals(variant) && Objects.equals(key.forced, forced);
    }

    /**
     * Chooses and compiles at first use, and again when the tuning has changed. Empty if the device
     * can run no configuration of the variant.
     */
    <C extends Record> Optional<Compiled> kernel(
        String family, Variant<?, C> variant, @Nullable C forced) {
      Choices choices = tuning.choices();
      Settled known = settled;
      if (known == null || known.choices != choices) {
        known =
            new Settled(
                choices,
                forced == null
                    ? chosen(family, variant, choices)
                    : firstRunnable(variant, List.of(forced)));
        settled = known;
      }
      return Optional.ofNullable(known.compiled);
    }

    private <C extends Record> @Nullable Compiled chosen(
        String family, Variant<?, C> variant, Choices choices) {
      List<C> legal = variant.configurations(driver.traits());
      if (legal.isEmpty()) {
        return null;
      }
      Choice<C> choice = choices.choose(family, (Record) variant, legal);
      if (!choice.configuration().equals(legal.getFirst())) {
        try {
          Compiled compiled = firstRunnable(variant, List.of(choice.configuration()));
          if (compiled != null) {
            return compiled;
          }
          choice.passOver(family, "its group needs more registers than there are");
        } catch (DriverException failure) {
          choice.passOver(family, String.valueOf(failure.getMessage()));
        }
      }
      return firstRunnable(variant, legal);
    }

    /**
     * Takes the first configuration whose group the device can run, which only the compiled
     * kernel's use of registers decides.
     *
     * @throws DriverException if the compiler fails
     */
    <C extends Record> @Nullable Compiled firstRunnable(
        Variant<?, C> variant, List<C> configurations) {
      int mostThreads = Integer.MAX_VALUE;
      compiling.lock();
      try {
        for (C configuration : configurations) {
          Source source = variant.source(configuration);
          if (source.threads() <= mostThreads) {
            Compiled compiled = loaded.get(configuration);
            if (compiled == null) {
              compiled = compile(configuration, source);
              loaded.put(configuration, compiled);
            }
            if (compiled.threads <= compiled.kernel.groupThreads()) {
              return compiled;
            }
            mostThreads = compiled.kernel.groupThreads();
          }
        }
        return null;
      } finally {
        compiling.unlock();
      }
    }

    @Override
    public void close() {
      synchronized (entries) {
        claims--;
      }
    }
  }

  private final Driver driver;
  private final Tuning tuning;
  private final LinkedHashMap<Key, Entry> entries = new LinkedHashMap<>(64, 0.75f, true);
  private final CompileBudget budget = new CompileBudget();

  KernelCache(Driver driver, Tuning tuning) {
    this.driver = driver;
    this.tuning = tuning;
  }

  /**
   * Claims a variant's kernel, or returns null if it is specialised and has not earned its compile.
   *
   * @param specialisedBytes see {@link Variant#specialisedBytes}
   */
  @Nullable Entry claim(Variant<?, ?> variant, @Nullable Record forced, long specialisedBytes) {
    Key key = new Key(variant, forced);
    Entry entry;
    List<Entry> evicted = List.of();
    synchronized (entries) {
      entry = entries.get(key);
      if (entry == null) {
        if (specialisedBytes > 0 && !budget.grants(variant, specialisedBytes)) {
          return null;
        }
        evicted = removeIdle(CAPACITY - 1);
        entry = new Entry(key);
        entries.put(key, entry);
      }
      entry.claims++;
    }
    unload(evicted);
    return entry;
  }

  void clear() {
    List<Entry> removed;
    synchronized (entries) {
      removed = removeIdle(0);
    }
    unload(removed);
  }

  private List<Entry> removeIdle(int keep) {
    List<Entry> removed = new ArrayList<>();
    for (Iterator<Entry> oldest = entries.values().iterator();
        oldest.hasNext() && entries.size() > keep; ) {
      Entry entry = oldest.next();
      if (entry.claims == 0) {
        oldest.remove();
        removed.add(entry);
      }
    }
    return removed;
  }

  private void unload(List<Entry> removed) {
    for (Entry entry : removed) {
      entry.loaded.values().forEach(compiled -> driver.unload(compiled.kernel()));
    }
  }

  private Compiled compile(Record configuration, Source source) {
    DeviceTraits device = driver.traits();
    int dynamicSharedBytes =
        device.language() == DeviceTraits.Language.CUDA ? source.sharedBytes() : 0;
    Driver.Kernel kernel = driver.compile(source.name(), source.text(device), dynamicSharedBytes);
    return new Compiled(configuration, kernel, source.threads(), dynamicSharedBytes);
  }
}
