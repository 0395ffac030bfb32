package dev.jetblast.capi.clblast;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;

/**
 * The OpenCL calls that the core does not make: querying the caller's objects, making events for
 * it, and synchronising with an out-of-order queue. A failure throws {@link StatusException} with
 * OpenCL's code.
 */
final class OpenCl {
  private static final int DEVICE_TYPE = 0x1000;
  private static final int QUEUE_CONTEXT = 0x1090;
  private static final int QUEUE_DEVICE = 0x1091;
  private static final int QUEUE_REFERENCE_COUNT = 0x1092;
  private static final int QUEUE_PROPERTIES = 0x1093;
  private static final int OUT_OF_ORDER = 1;
  private static final int MEM_SIZE = 0x1102;

  private static final SymbolLookup LOADER =
      SymbolLookup.libraryLookup("libOpenCL.so.1", Arena.global());

  // One handle serves each signature, since making one costs milliseconds.
  private static final MethodHandle ON_OBJECT = handle(JAVA_LONG);
  private static final MethodHandle ON_LIST = handle(JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG);
  private static final MethodHandle INFO =
      handle(JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG);

  private static final MemorySegment DEVICE_INFO = LOADER.findOrThrow("clGetDeviceInfo");
  private static final MemorySegment QUEUE_INFO = LOADER.findOrThrow("clGetCommandQueueInfo");
  private static final MemorySegment MEMORY_INFO = LOADER.findOrThrow("clGetMemObjectInfo");
  private static final MemorySegment CREATE_QUEUE = LOADER.findOrThrow("clCreateCommandQueue");
  private static final MemorySegment RETAIN_QUEUE = LOADER.findOrThrow("clRetainCommandQueue");
  private static final MemorySegment RELEASE_QUEUE = LOADER.findOrThrow("clReleaseCommandQueue");
  private static final MemorySegment RELEASE_EVENT = LOADER.findOrThrow("clReleaseEvent");
  private static final MemorySegment FLUSH = LOADER.findOrThrow("clFlush");
  private static final MemorySegment MARKER = LOADER.findOrThrow("clEnqueueMarkerWithWaitList");
  private static final MemorySegment BARRIER = LOADER.findOrThrow("clEnqueueBarrierWithWaitList");

  /** A native function that writes one value to the address given. */
  private interface Query {
    int call(long output) throws Throwable;
  }

  private OpenCl() {}

  private static MethodHandle handle(MemoryLayout... parameters) {
    return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(JAVA_INT, parameters));
  }

  static void requireDevice(long device) {
    long _ = info(DEVICE_INFO, device, DEVICE_TYPE);
  }

  static long bytesOf(long memory) {
    return info(MEMORY_INFO, memory, MEM_SIZE);
  }

  static boolean runsOutOfOrder(long queue) {
    return (info(QUEUE_INFO, queue, QUEUE_PROPERTIES) & OUT_OF_ORDER) != 0;
  }

  static long referencesTo(long queue) {
    return info(QUEUE_INFO, queue, QUEUE_REFERENCE_COUNT);
  }

  /** Makes an in-order queue on the same device and in the same context. */
  static long createInOrderQueue(long queue) {
    long context = info(QUEUE_INFO, queue, QUEUE_CONTEXT);
    long device = info(QUEUE_INFO, queue, QUEUE_DEVICE);
    MethodHandle create =
        Linker.nativeLinker()
            .downcallHandle(
                FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));
    long[] created = new long[1];
    long status =
        query(
            output -> {
              created[0] = (long) create.invokeExact(CREATE_QUEUE, context, device, 0L, output);
              return 0;
            });
    StatusException.require(status == 0, (int) status);
    return created[0];
  }

  static void retainQueue(long queue) {
    apply(RETAIN_QUEUE, queue);
  }

  static void releaseQueue(long queue) {
    apply(RELEASE_QUEUE, queue);
  }

  /** Enqueues a marker, flushes the queue, and returns the event of the marker. */
  static long mark(long queue) {
    long event = query(output -> (int) ON_LIST.invokeExact(MARKER, queue, 0, 0L, output));
    apply(FLUSH, queue);
    return event;
  }

  /** Holds back the later commands of a queue until all that is in another one is done. */
  static void enqueueWait(long queue, long other) {
    long event = mark(other);
    try (Arena arena = Arena.ofConfined()) {
      long list = arena.allocateFrom(JAVA_LONG, event).address();
      long _ = query(_ -> (int) ON_LIST.invokeExact(BARRIER, queue, 1, list, 0L));
    } finally {
      apply(RELEASE_EVENT, event);
    }
  }

  private static void apply(MemorySegment function, long object) {
    long _ = query(_ -> (int) ON_OBJECT.invokeExact(function, object));
  }

  private static long info(MemorySegment function, long object, int name) {
    return query(
        output -> (int) INFO.invokeExact(function, object, name, (long) Long.BYTES, output, 0L));
  }

  private static long query(Query query) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment output = arena.allocate(JAVA_LONG);
      int status = query.call(output.address());
      StatusException.require(status == 0, status);
      return output.get(JAVA_LONG, 0);
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable impossible) {
      throw new AssertionError(impossible);
    }
  }
}
