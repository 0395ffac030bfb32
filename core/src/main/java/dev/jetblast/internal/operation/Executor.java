package dev.jetblast.internal.operation;

import java.lang.foreign.MemorySegment;

/** One in-order queue on a device. Every method may be called from any thread. */
public interface Executor extends AutoCloseable {
  /** Queues an operation that the routines have checked and that is not empty. */
  void run(Operation operation);

  /** Allocates memory with undefined contents. */
  Memory allocate(long bytes);

  /** Allocates memory for the length of one call, from a store that makes this cheap. */
  Memory workspace(long bytes);

  /** Sets the most workspace that a call should take. */
  void limitWorkspace(long bytes);

  long workspaceLimit();

  /**
   * What a routine may take of the limit. As much again is for the operations that it runs, and the
   * rest for rounding blocks up.
   */
  default long workspaceShare() {
    return workspaceLimit() / 5 * 2;
  }

  /** Whether the device computes in double precision. */
  boolean hasDoubles();

  /** Whether operations of this queue can use the memory. */
  boolean reaches(Memory memory);

  void fillWithZeros(Memory memory);

  /** Queues a transfer. The source may be changed as soon as this returns. */
  void write(MemorySegment source, Memory target, long byteOffset);

  /** Waits for the queued work, then transfers. */
  void read(Memory source, long byteOffset, MemorySegment target);

  /** Marks the end of all that has been queued. */
  Completion mark();

  /** Holds back later work until the completion is reached. */
  void waitFor(Completion completion);

  void finish();

  @Override
  void close();
}
