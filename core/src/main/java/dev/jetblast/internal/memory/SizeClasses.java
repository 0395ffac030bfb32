package dev.jetblast.internal.memory;

/** The sizes of pooled blocks. */
public final class SizeClasses {
  private static final long SMALLEST = 256;

  private SizeClasses() {}

  /** Eight sizes to each doubling let nearby requests share blocks and waste an eighth at most. */
  public static long roundUp(long bytes) {
    long step = Math.max(SMALLEST, Long.highestOneBit(bytes) / 8);
    return Math.max(1, Math.ceilDiv(bytes, step)) * step;
  }
}
