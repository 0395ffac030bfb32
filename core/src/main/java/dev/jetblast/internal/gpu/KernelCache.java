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

  private static void unload(List<Entry> removed) {
    removed.forEach(entry -> entry.kernels.unload());
  }
}
