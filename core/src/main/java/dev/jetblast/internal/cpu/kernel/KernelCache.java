package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Kernel;
import org.jspecify.annotations.Nullable;

/**
 * The compiled variants of one loop. None has a stride among its components, or a size beyond a
 * vector's, so their number is bounded and all are kept. A look-up neither locks nor allocates.
 */
public final class KernelCache {
  private static final int BUCKET_BITS = 8;

  /** Its fields are final, so a thread that sees it without the lock sees all of it. */
  private record Entry(long key, Kernel kernel, @Nullable Entry next) {}

  private final @Nullable Entry[] buckets = new Entry[1 << BUCKET_BITS];

  public Kernel get(Key key, Loop loop) {
    Kernel kernel = find(key.bits());
    return kernel != null ? kernel : compile(key.bits(), loop);
  }

  /**
   * A brief call asks this first, since a loop that it passed on would be an object on the heap.
   */
  public @Nullable Kernel known(Key key) {
    return find(key.bits());
  }

  private @Nullable Kernel find(long key) {
    for (Entry entry = buckets[Key.hash(key, BUCKET_BITS)]; entry != null; entry = entry.next) {
      if (entry.key == key) {
        return entry.kernel;
      }
    }
    return null;
  }

  private synchronized Kernel compile(long key, Loop loop) {
    Kernel kernel = find(key);
    if (kernel == null) {
      kernel = Kernels.compile(loop);
      int bucket = Key.hash(key, BUCKET_BITS);
      buckets[bucket] = new Entry(key, kernel, buckets[bucket]);
    }
    return kernel;
  }
}
