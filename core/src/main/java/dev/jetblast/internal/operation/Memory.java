package dev.jetblast.internal.operation;

/** A range of bytes on a device. */
public interface Memory extends AutoCloseable {
  long bytes();

  /** Two ranges can share bytes only if their spaces are equal, as two wraps of one pointer are. */
  Object space();

  /** Where the range starts in its space. */
  long address();

  boolean isOpen();

  boolean isWritable();

  /** Gives the range back once the work queued on it is done. Foreign memory is never freed. */
  @Override
  void close();
}
