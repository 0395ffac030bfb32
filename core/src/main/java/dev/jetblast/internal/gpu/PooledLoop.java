package dev.jetblast.internal.gpu;

import dev.jetblast.internal.operation.HostLoop;
import dev.jetblast.internal.store.HostThreads;
import java.util.stream.LongStream;

/** The host's part of a call on a GPU, in the JDK's common pool. */
record PooledLoop(int threads) implements HostLoop {
  /** The least work that repays waking a thread. */
  private static final double SMALLEST_SHARE_NANOS = 40_000;

  @Override
  public void split(long count, double nanosPerUnit, Range range) {
    long most = Math.min(count, Math.min(threads, HostThreads.MOST));
    long shares = Math.min(most, (long) (count * nanosPerUnit / SMALLEST_SHARE_NANOS));
    if (shares < 2) {
      range.run(0, count);
    } else {
      LongStream.range(0, shares)
          .parallel()
          .forEach(share -> range.run(count * share / shares, count * (share + 1) / shares));
    }
  }
}
