package dev.jetblast.capi.clblast;

import static dev.jetblast.internal.driver.NativeLibrary.output;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.internal.driver.NativeLibrary;
import dev.jetblast.internal.driver.NativeLibrary.Function;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;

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

  // The caller has loaded and started the driver, so no call needs the guard of signal handlers.
  private static final NativeLibrary LOADER =
      new NativeLibrary(SymbolLookup.libraryLookup("libOpenCL.so.1", Arena.global()));

  private static final Function DEVICE_INFO = LOADER.function("clGetDeviceInfo", "i:pilpp");
  private static final Function QUEUE_INFO = LOADER.function("clGetCommandQueueInfo", "i:pilpp");
  private static final Function MEMORY_INFO = LOADER.function("clGetMemObjectInfo", "i:pilpp");
  private static final Function CREATE_QUEUE = LOADER.function("clCreateCommandQueue", "p:pplp");
  private static final Function RETAIN_QUEUE = LOADER.function("clRetainCommandQueue", "i:p");
  private static final Function RELEASE_QUEUE = LOADER.function("clReleaseCommandQueue", "i:p");
  private static final Function RELEASE_EVENT = LOADER.function("clReleaseEvent", "i:p");
  private static final Function FLUSH = LOADER.function("clFlush", "i:p");
  private static final Function MARKER = LOADER.function("clEnqueueMarkerWithWaitList", "i:pipp");
  private static final Function BARRIER = LOADER.function("clEnqueueBarrierWithWaitList", "i:pipp");

  private OpenCl() {}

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
    long[] created = new long[1];
    long status = output(slot -> created[0] = CREATE_QUEUE.callUnguarded(context, device, 0, slot));
    StatusException.require(status == 0, (int) status);
    return created[0];
  }

  static void retainQueue(long queue) {
    call(RETAIN_QUEUE, queue);
  }

  static void releaseQueue(long queue) {
    call(RELEASE_QUEUE, queue);
  }

  /** Enqueues a marker, flushes the queue, and returns the event of the marker. */
  static long mark(long queue) {
    long event = output(slot -> call(MARKER, queue, 0, 0, slot));
    call(FLUSH, queue);
    return event;
  }

  /** Holds back the later commands of a queue until all that is in another one is done. */
  static void enqueueWait(long queue, long other) {
    long event = mark(other);
    try (Arena arena = Arena.ofConfined()) {
      call(BARRIER, queue, 1, arena.allocateFrom(JAVA_LONG, event).address(), 0);
    } finally {
      call(RELEASE_EVENT, event);
    }
  }

  private static long info(Function function, long object, int name) {
    return output(slot -> call(function, object, name, Long.BYTES, slot, 0));
  }

  private static void call(Function function, long... arguments) {
    int status = (int) function.callUnguarded(arguments);
    StatusException.require(status == 0, status);
  }
}
