package dev.jetblast.capi.clblast;

import dev.jetblast.Blas;
import java.util.function.Consumer;

/**
 * The library on one of the caller's queues. It needs a queue that runs in order, so for any other
 * it works on one of its own, which is held in step with the caller's by events.
 */
final class Queue implements AutoCloseable {
  /** The calls that are under way. Guarded by {@link Queues}. */
  int users;

  private final long handle;
  private final long inOrder;
  private final Blas blas;

  /** Holds one reference to the caller's queue until it is closed. */
  Queue(long handle) {
    this.handle = handle;
    if (OpenCl.runsOutOfOrder(handle)) {
      inOrder = OpenCl.createQueueBeside(handle);
      try {
        blas = Blas.wrapOpenClQueue(inOrder);
      } finally {
        OpenCl.releaseQueue(inOrder);
      }
      OpenCl.retainQueue(handle);
    } else {
      inOrder = handle;
      blas = Blas.wrapOpenClQueue(handle);
    }
  }

  /** Queues work after all that the caller has queued, and before all that it will. */
  void run(Consumer<Blas> work) {
    if (inOrder == handle) {
      work.accept(blas);
    } else {
      OpenCl.follow(inOrder, handle);
      work.accept(blas);
      OpenCl.follow(handle, inOrder);
    }
  }

  /** Whether the caller has released the queue. */
  boolean isAbandoned() {
    return OpenCl.referencesTo(handle) == 1;
  }

  @Override
  public void close() {
    try {
      blas.close();
    } finally {
      if (inOrder != handle) {
        OpenCl.releaseQueue(handle);
      }
    }
  }
}
