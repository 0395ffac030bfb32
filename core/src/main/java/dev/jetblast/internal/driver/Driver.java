package dev.jetblast.internal.driver;

import java.lang.foreign.MemorySegment;

/**
 * One context of CUDA or OpenCL. Memory, queues and events are the back end's own handles, and a
 * failed call throws {@link dev.jetblast.DriverException}. Any thread may call any method, but
 * launches of one kernel must not run at the same time.
 */
public interface Driver extends AutoCloseable {
  /** The name of the entry point in every kernel source. */
  String ENTRY_POINT = "run";

  /** NVIDIA's OpenCL can fault when it fills a buffer of several gigabytes, even piece by piece. */
  long LONGEST_FILL = 1L << 30;

  /** Host memory that the device can reach without the driver copying it first. */
  record Pinned(long handle, MemorySegment segment) {}

  /** Where memory lies, for finding overlaps and alignment. Equal spaces share addresses. */
  record Placement(Object space, long address) {}

  /**
   * A compiled kernel.
   *
   * @param groupThreads the largest group that its use of registers allows
   * @param sharedBytes the shared memory of a group
   */
  record Kernel(long module, long function, int groupThreads, int sharedBytes) {}

  DeviceTraits traits();

  long allocate(long bytes);

  void free(long memory);

  /** Locates memory that {@link #allocate} returned. */
  Placement place(long memory);

  /**
   * Locates a caller's memory.
   *
   * @throws IllegalArgumentException if it is not this context's or is too short
   */
  Placement placeForeign(long memory, long bytes);

  Pinned pin(long queue, long bytes);

  void unpin(long queue, Pinned pinned);

  long createQueue();

  /**
   * Prepares a caller's queue for use.
   *
   * @throws IllegalArgumentException if it is not an in-order queue of this context
   */
  void adoptQueue(long queue);

  void releaseQueue(long queue, boolean adopted);

  void upload(long queue, MemorySegment pinned, long memory, long byteOffset);

  void download(long queue, long memory, long byteOffset, MemorySegment pinned);

  /** Fills at most {@link #LONGEST_FILL} bytes. */
  void fillWithZeros(long queue, long memory, long bytes);

  /** Loads a kernel, compiling it unless the cache on disk has it. */
  Kernel compile(String name, String source, int sharedBytes);

  void unload(Kernel kernel);

  /** Appends a tensor map to a kernel's arguments. Only CUDA has them, from Hopper on. */
  void addTensorMap(Arguments arguments, TensorMap map);

  /**
   * Launches a one-dimensional grid. A kernel that runs in clusters says so in its source. It may
   * start before the writes of the one before have landed, and waits for them in {@code
   * WAIT_FOR_PREVIOUS_KERNEL}.
   */
  void launch(long queue, Kernel kernel, long groups, int threads, Arguments arguments);

  /** Submits the queued work. A watchdog times all launches of one submission together. */
  void flush(long queue);

  /** Returns an event that is reached when all earlier work of the queue is done. */
  long record(long queue);

  boolean isReached(long event);

  void await(long event);

  void waitFor(long queue, long event);

  void releaseEvent(long event);

  void finish(long queue);

  @Override
  void close();
}
