package dev.jetblast.internal.operation;

/** Spreads a loop of Java code over the threads that a queue may use. */
public interface HostLoop {
  HostLoop SERIAL = (count, _, range) -> range.run(0, count);

  /** A part of a loop. */
  interface Range {
    void run(long from, long to);
  }

  /** Runs the units from 0 to the count, in any grouping, and returns when all are done. */
  void split(long count, double nanosPerUnit, Range range);
}
