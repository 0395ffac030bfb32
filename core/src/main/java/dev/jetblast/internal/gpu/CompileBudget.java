package dev.jetblast.internal.gpu;

import java.util.LinkedHashMap;

/**
 * Decides when a kernel for one exact shape is worth its compile, which takes as long as moving
 * tens of gigabytes through the general kernel. Not thread-safe.
 *
 * <p>Most programs have a few shapes, so the first ones are compiled as soon as they show real
 * work. After those, a shape must have cost about one compile in the general kernel. A caller with
 * endless shapes therefore loses at most a fixed time plus a constant factor.
 */
final class CompileBudget {
  static final int EARLY_GRANTS = 128;
  static final long EARLY_BYTES = 1L << 20;
  static final long LATE_BYTES = 32L << 30;
  private static final int MOST_TRACKED = 4096;

  private final LinkedHashMap<Object, Long> bytesMoved = new LinkedHashMap<>(64, 0.75f, true);
  private int grants;

  /** Whether calls of the shape have been counted, and so have run on a general kernel. */
  boolean hasSeen(Object shape) {
    return bytesMoved.containsKey(shape);
  }

  /** Counts one call of a shape that has no kernel, and says whether it should now get one. */
  boolean grants(Object shape, long bytes) {
    long total = bytesMoved.merge(shape, bytes, Long::sum);
    if (total >= (grants < EARLY_GRANTS ? EARLY_BYTES : LATE_BYTES)) {
      bytesMoved.remove(shape);
      grants = Math.min(grants + 1, EARLY_GRANTS);
      return true;
    }
    if (bytesMoved.size() > MOST_TRACKED) {
      bytesMoved.pollFirstEntry();
    }
    return false;
  }
}
