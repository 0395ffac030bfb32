package dev.jetblast.internal.gpu;

import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.gpu.kernel.Variant;
import dev.jetblast.internal.store.Tuning;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The compiled kernels of a context. The least recently used make room for new ones. */
final class KernelCache {
  static final int CAPACITY = 1024;

  private record Key(Variant<?, ?> variant, @Nullable Record forced) {}

  /** A claim on a variant's kernels, which are not unloaded until the claim is closed. */
  final class Entry implements AutoCloseable {
    final VariantKernels kernels = new VariantKernels(driver, tuning);
    private final Key key;
    private int claims;

    /** Whether the kernel is waiting for the background compiler, or is being compiled there. */
    private volatile boolean pending;

    private Entry(Key key) {
      this.key = key;
    }

    boolean serves(Variant<?, ?> variant, @Nullable Record forced) {
      return key.variant.equals(variant) && Objects.equals(key.forced, forced);
    }

    @Override
    public void close() {
      synchronized (entries) {
        claims--;
      }
    }
  }

  final BackgroundCompiler compiler = new BackgroundCompiler();

  private final Driver driver;
  private final Tuning tuning;
  private final LinkedHashMap<Key, Entry> entries = new LinkedHashMap<>(64, 0.75f, true);
  private final CompileBudget budget = new CompileBudget();

  KernelCache(Driver driver, Tuning tuning) {
    this.driver = driver;
    this.tuning = tuning;
  }

  /**
   * Claims a variant's kernels.
   *
   * @param specialisedBytes see {@link Variant#specialisedBytes}
   * @return null if a general kernel should run, because this one is for an exact shape and has not
   *     earned its compile or is still being compiled
   */
  <C extends Record> @Nullable Entry claim(
      String family, Variant<?, C> variant, @Nullable C forced, long specialisedBytes) {
    Key key = new Key(variant, forced);
    boolean optional = specialisedBytes > 0;
    List<Entry> evicted = List.of();
    Entry entry;
    synchronized (entries) {
      entry = entries.get(key);
      if (entry == null) {
        // At a shape's first call, the general kernel might need a compile just as long.
        boolean runsOnGeneral = optional && budget.hasSeen(variant);
        if (optional && !budget.grants(variant, specialisedBytes)) {
          return null;
        }
        evicted = removeIdle(CAPACITY - 1);
        entry = new Entry(key);
        entries.put(key, entry);
        if (runsOnGeneral && BackgroundCompiler.IS_SAFE) {
          compileInBackground(entry, family, variant, forced);
        }
      }
      if (optional && entry.pending) {
        entry = null;
      } else {
        entry.claims++;
      }
    }
    unload(evicted);
    return entry;
  }

  private <C extends Record> void compileInBackground(
      Entry entry, String family, Variant<?, C> variant, @Nullable C forced) {
    entry.pending = true;
    compiler.submit(
        () -> {
          try {
            var _ = entry.kernels.kernel(family, variant, forced);
          } catch (RuntimeException failure) {
            // The shape's next call compiles again, and throws to its caller if that fails too.
          } finally {
            entry.pending = false;
          }
        });
  }

  /** Unloads all kernels, once no queue has a claim. */
  void close() {
    compiler.close();
    List<Entry> removed;
    synchronized (entries) {
      entries.values().forEach(entry -> entry.pending = false);
      removed = removeIdle(0);
    }
    unload(removed);
  }

  private List<Entry> removeIdle(int keep) {
    List<Entry> removed = new ArrayList<>();
    for (Iterator<Entry> oldest = entries.values().iterator();
        oldest.hasNext() && entries.size() > keep; ) {
      Entry entry = oldest.next();
      if (entry.claims == 0 && !entry.pending) {
        oldest.remove();
        removed.add(entry);
      }
    }
    return removed;
  }

  private static void unload(List<Entry> removed) {
    removed.forEach(entry -> entry.kernels.unload());
  }
}
