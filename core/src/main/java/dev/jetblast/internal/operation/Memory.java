package dev.jetblast.internal.operation;

/** A range of bytes on a device. */
public interface Memory extends AutoCloseable {
  long bytes();

  /** Whether the two have a byte in common, as two wraps of one pointer or one array do. */
  boolean overlaps(Memory other);

  /** Where the range starts. Addresses can be compared only between ranges that overlap. */
  long address();

  boolean isOpen();

  boolean isWritable();

  /** Gives the range back once the work queued on it is done. Foreign memory is never freed. */
  @Override
  void close();

  /** Gives new memory its first contents, and closes it if that fails. */
  default void fillOrClose(Runnable fill) {
    try {
      fill.run();
    } catch (RuntimeException | OutOfMemoryError failure) {
      close();
      throw failure;
    }
  }
}
