package dev.jetblast.internal.gpu;

import dev.jetblast.DriverException;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.gpu.kernel.Variant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The compiled kernels of a context. The least recently used make room for new ones. */
final class KernelCache {
  static final int CAPACITY = 1024;

  /** A loaded kernel, with what its launches need. */
  record Compiled(
      Record configuration, Driver.Kernel kernel, int threads, int dynamicSharedBytes) {}

  private record Key(Variant<?, ?> variant, @Nullable Record forced) {}

  /** A claim on a kernel, which is not unloaded until the claim is closed. */
  final class Entry implements AutoCloseable {
    private final ReentrantLock compiling = new ReentrantLock();
    private volatile boolean settled;
    private @Nullable Compiled compiled;
    private final Key key;
    private int claims;

    private Entry(Key key) {
      this.key = key;
    }

    boolean serves(Variant<?, ?> variant, @Nullable Record forced) {
      return key.variant.equals(variant) && Objects.equals(key.forced, forced);
    }

    /** Compiles at first use. Empty if the device can run no configuration of the variant. */
    <C extends Record> Optional<Compiled> kernel(Variant<?, C> variant, @Nullable C forced) {
      if (!settled) {
        compiling.lock();
        try {
          if (!settled) {
            compiled =
                compile(
                    variant,
                    forced == null ? variant.configurations(driver.traits()) : List.of(forced));
            settled = true;
          }
        } finally {
          compiling.unlock();
        }
      }
      return Optional.ofNullable(compiled);
    }

    @Override
    public void close() {
      synchronized (entries) {
        claims--;
      }
    }
  }

  private final Driver driver;
  private final LinkedHashMap<Key, Entry> entries = new LinkedHashMap<>(64, 0.75f, true);
  private final CompileBudget budget = new CompileBudget();

  KernelCache(Driver driver) {
    this.driver = driver;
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
      if (entry.compiled != null) {
        driver.unload(entry.compiled.kernel());
      }
    }
  }

  /**
   * Takes the first configuration whose group the device can run, which only the compiled kernel's
   * use of registers decides.
   *
   * @throws DriverException if the compiler fails
   */
  private <C extends Record> @Nullable Compiled compile(
      Variant<?, C> variant, List<C> configurations) {
    DeviceTraits device = driver.traits();
    int mostThreads = Integer.MAX_VALUE;
    for (C configuration : configurations) {
      Source source = variant.source(configuration);
      if (source.threads() <= mostThreads) {
        int dynamicSharedBytes =
            device.language() == DeviceTraits.Language.CUDA ? source.sharedBytes() : 0;
        Driver.Kernel kernel =
            driver.compile(source.name(), source.text(device), dynamicSharedBytes);
        if (source.threads() <= kernel.groupThreads()) {
          return new Compiled(configuration, kernel, source.threads(), dynamicSharedBytes);
        }
        mostThreads = kernel.groupThreads();
        driver.unload(kernel);
      }
    }
    return null;
  }
}
