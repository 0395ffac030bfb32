package dev.jetblast.internal.operation;

/** A point in an executor's queue. */
public interface Completion extends AutoCloseable {
  boolean isComplete();

  void await();

  @Override
  void close();
}
