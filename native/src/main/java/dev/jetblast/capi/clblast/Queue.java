package dev.jetblast.capi.clblast;

import dev.jetblast.Blas;
import java.util.function.Consumer;

/**
 * A {@link Blas} for one of the caller's queues. Jetblast needs an in-order queue, so for an
 * out-of-order one it makes its own and synchronises the two with events.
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
      inOrder = OpenCl.createInOrderQueue(handle);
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
      OpenCl.enqueueWait(inOrder, handle);
      work.accept(blas);
      OpenCl.enqueueWait(handle, inOrder);
    }
  }

  /** Whether the caller has released the queue. */
  boolean isReleasedByCaller() {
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
