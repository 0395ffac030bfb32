package dev.jetblast.internal.store;

import org.jspecify.annotations.Nullable;

/** The setting {@code JETBLAST_THREADS}. */
public final class HostThreads {
  /** The number of processors, or the setting if that is less. */
  public static final int MOST = limitedTo(System.getenv("JETBLAST_THREADS"));

  private HostThreads() {}

  private static int limitedTo(@Nullable String limit) {
    int present = Runtime.getRuntime().availableProcessors();
    if (limit == null || limit.isEmpty()) {
      return present;
    }
    if (!limit.matches("[1-9][0-9]{0,8}")) {
      Warnings.once(
          HostThreads.class,
          "Jetblast ignores JETBLAST_THREADS=" + limit + ", which is no count from 1 on");
      return present;
    }
    return Math.min(present, Integer.parseInt(limit));
  }
}
