package dev.jetblast.internal.operation;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One in-order queue on a device. Every method may be called from any thread. */
public interface Executor extends AutoCloseable {
  /** The alignment of pinned memory on every device: a cache line. */
  long PINNED_ALIGNMENT = 64;

  /** Queues an operation. The routines have checked its arguments, and its output is not empty. */
  void run(Operation operation);

  /**
   * Returns the reduction of x, or for a dot product of x and y, if the device has a shorter way
   * than a {@link Reduce}, and else null. The value is not rounded yet. An index is returned as the
   * real part.
   */
  default @Nullable Scalar reduceAtOnce(Reduce.Kind kind, View x, View y, boolean doubleSums) {
    return null;
  }

  /** Writes such a reduction to memory if the device has a shorter way, and says whether it did. */
  default boolean reduceAtOnce(Reduce.Kind kind, View x, View y, View result) {
    return false;
  }

  /**
   * Runs {@link VectorRoutine#on} if the device has a shorter way for these checked vectors, and
   * says whether it did.
   */
  default boolean runAtOnce(
      VectorRoutine routine, View x, View y, double a, double b, double c, double d) {
    return false;
  }

  /**
   * Runs a checked {@code c = alpha a b + beta c}, whose a is mirrored, if the device has a way
   * that needs no workspace, and says whether it did. c is not empty, and alpha is not zero.
   */
  default boolean multiplyMirrored(Scalar alpha, View a, View b, Scalar beta, View c) {
    return false;
  }

  /** Allocates memory with undefined contents. */
  Memory allocate(long bytes);

  /** Allocates temporary memory for one call, from a pool. */
  Memory workspace(long bytes);

  /** Sets the most workspace that a call should take. */
  void limitWorkspace(long bytes);

  long workspaceLimit();

  /** Sets the most threads of the host that work on one call or transfer. */
  default void limitThreads(int threads) {}

  /**
   * The workspace that one routine may take for itself: two fifths of the limit. Another two fifths
   * are for the operations that it runs, and the last fifth covers rounding blocks up.
   */
  default long workspaceShare() {
    return workspaceLimit() / 5 * 2;
  }

  /** The most rows of a {@link TriangleBlock} with the given b. */
  default int largestTriangle(View b) {
    return TriangleBlock.LARGEST_SIDE;
  }

  /**
   * The most columns of a {@link Panel} with the rows and the items of a view. It is 0 if the
   * device cannot run one.
   */
  int panelWidth(Panel.Factoring kind, View panel);

  /** The longer side up to which a {@link Factorization} is faster than {@link Panel}s. */
  int largestFactorization(boolean cholesky);

  /**
   * Whether a small or nearly small decomposition is faster as it stands than by the blocked
   * methods.
   */
  boolean suits(Decomposition decomposition);

  /** Runs a method on all items, on as many at a time as its workspace allows. */
  default void inPieces(Items items, Items.Work work) {
    long most = items.countThatFits(workspaceShare() / 2);
    for (long first = 0; first < items.count(); first += most) {
      work.run(this, items.piece(first, Math.min(most, items.count() - first)));
    }
  }

  /** The threads for the part of a routine that runs on the host. */
  default HostLoop hostLoop() {
    return HostLoop.SERIAL;
  }

  /** Whether the device computes in double precision. */
  boolean hasDoubles();

  /** Whether operations of this queue can use the memory. */
  boolean reaches(Memory memory);

  void fillWithZeros(Memory memory);

  /** Queues an upload. The source may be changed as soon as this returns. */
  void write(HostData source, Memory target, long byteOffset);

  /** Waits for the queued work, then downloads. */
  void read(Memory source, long byteOffset, HostData target);

  /** Zeroed host memory that the device can reach directly, and that lives as long as the arena. */
  default MemorySegment allocatePinned(long bytes, Arena arena) {
    return arena.allocate(bytes, PINNED_ALIGNMENT);
  }

  /** Queues an upload that may read its source at any time until the queue has passed it. */
  default void enqueueWrite(MemorySegment source, Memory target, long byteOffset) {
    write(HostData.of(source), target, byteOffset);
  }

  /** Queues a download that is complete once the queue has passed it. */
  default void enqueueRead(Memory source, long byteOffset, MemorySegment target) {
    read(source, byteOffset, HostData.of(target));
  }

  /** Returns a point in the queue that is reached when all work queued so far is done. */
  Completion mark();

  /** Makes later work of this queue wait until the point is reached. */
  void waitFor(Completion completion);

  void finish();

  @Override
  void close();
}
