package dev.jetblast.internal.operation;

/** An event: it completes when the work queued before it is done. */
public interface Completion extends AutoCloseable {
  boolean isComplete();

  void await();

  @Override
  void close();
}
