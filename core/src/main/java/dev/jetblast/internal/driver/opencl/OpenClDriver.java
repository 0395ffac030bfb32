package dev.jetblast.internal.driver.opencl;

import static dev.jetblast.internal.driver.NativeLibrary.output;
import static dev.jetblast.internal.driver.opencl.OpenCl.call;
import static dev.jetblast.internal.driver.opencl.OpenCl.number;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.DriverException;
import dev.jetblast.internal.driver.Arguments;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.driver.NativeLibrary.Function;
import dev.jetblast.internal.driver.TensorMap;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** One device in one OpenCL context. */
final class OpenClDriver implements Driver {
  static final int CL_QUEUE_CONTEXT = 0x1090;
  static final int CL_QUEUE_DEVICE = 0x1091;
  private static final int CL_QUEUE_PROPERTIES = 0x1093;
  private static final int CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE = 1;
  private static final int CL_MEM_READ_WRITE = 1;
  private static final int CL_MEM_ALLOC_HOST_PTR = 16;
  private static final int CL_MEM_SIZE = 0x1102;
  private static final int CL_MEM_CONTEXT = 0x1106;
  private static final int CL_MEM_ASSOCIATED_MEMOBJECT = 0x1107;
  private static final int CL_MEM_OFFSET = 0x1108;
  private static final int CL_MAP_READ = 1;
  private static final int CL_MAP_WRITE = 2;
  private static final int CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11D3;
  private static final long ZEROS = Arena.global().allocate(16, 16).address();

  /** A context has functions of its own, so that the first calls into each driver are guarded. */
  private final OpenCl cl = new OpenCl();

  private final long context;
  private final long device;
  private final DeviceTraits traits;
  private final int groupAxis;
  private final OpenClPrograms programs;

  OpenClDriver(long context, long device, Platform platform, DeviceTraits traits) {
    this.context = context;
    this.device = device;
    this.traits = traits;
    groupAxis = platform.groupAxis();
    programs = new OpenClPrograms(cl, context, device, platform, traits);
    // Linking takes milliseconds for each signature, which would fall to the first call.
    List.of(
            cl.createProgramWithBinary,
            cl.buildProgram,
            cl.createKernel,
            cl.setKernelArg,
            cl.enqueueNdRangeKernel)
        .forEach(Function::link);
  }

  long context() {
    return context;
  }

  @Override
  public DeviceTraits traits() {
    return traits;
  }

  @Override
  public long allocate(long bytes) {
    // A driver that allocates at the first use may accept any size here.
    if (bytes > traits.memoryBytes()) {
      throw new DriverException(
          "clCreateBuffer",
          "CL_INVALID_BUFFER_SIZE",
          "",
          "%s bytes are more than the memory of %s, %s bytes"
              .formatted(bytes, traits.name(), traits.memoryBytes()));
    }
    try {
      return OpenCl.create(cl.createBuffer, context, CL_MEM_READ_WRITE, bytes, 0);
    } catch (DriverException failure) {
      if (bytes <= traits.largestAllocation()) {
        throw failure;
      }
      String reason =
          "%s bytes are more than the largest allocation of %s, %s bytes"
              .formatted(bytes, traits.name(), traits.largestAllocation());
      throw new DriverException(failure.call(), failure.code(), "", reason);
    }
  }

  @Override
  public void free(long memory) {
    call(cl.releaseMemObject, memory);
  }

  @Override
  public Placement place(long memory) {
    return new Placement(memory, 0);
  }

  @Override
  public Placement placeForeign(long memory, long bytes) {
    if (number(cl.getMemObjectInfo, memory, CL_MEM_CONTEXT) != context) {
      throw new IllegalArgumentException("the cl_mem belongs to another context than the queue");
    }
    long size = number(cl.getMemObjectInfo, memory, CL_MEM_SIZE);
    if (size < bytes) {
      throw new IllegalArgumentException("the cl_mem has " + size + " bytes, not " + bytes);
    }
    long parent = number(cl.getMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT);
    return parent == 0
        ? place(memory)
        : new Placement(parent, number(cl.getMemObjectInfo, memory, CL_MEM_OFFSET));
  }

  @Override
  public Pinned pin(long queue, long bytes) {
    long buffer =
        OpenCl.create(
            cl.createBuffer, context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, 0);
    try {
      long address =
          OpenCl.create(
              cl.enqueueMapBuffer, queue, buffer, 1, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, 0, 0);
      return new Pinned(buffer, MemorySegment.ofAddress(address).reinterpret(bytes));
    } catch (DriverException failure) {
      cl.releaseMemObject.call(buffer);
      throw failure;
    }
  }

  @Override
  public void unpin(long queue, Pinned pinned) {
    try {
      call(cl.enqueueUnmapMemObject, queue, pinned.handle(), pinned.segment().address(), 0, 0, 0);
      finish(queue);
    } finally {
      free(pinned.handle());
    }
  }

  @Override
  public long createQueue() {
    return OpenCl.create(cl.createCommandQueue, context, device, 0);
  }

  @Override
  public void adoptQueue(long queue) {
    if ((number(cl.getCommandQueueInfo, queue, CL_QUEUE_PROPERTIES)
            & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        != 0) {
      throw new IllegalArgumentException(
          "the queue runs out of order; Jetblast needs an in-order one");
    }
    call(cl.retainCommandQueue, queue);
  }

  @Override
  public void releaseQueue(long queue, boolean adopted) {
    call(cl.releaseCommandQueue, queue);
  }

  @Override
  public void upload(long queue, MemorySegment pinned, long memory, long byteOffset) {
    transfer(cl.enqueueWriteBuffer, queue, memory, byteOffset, pinned);
  }

  @Override
  public void download(long queue, long memory, long byteOffset, MemorySegment pinned) {
    transfer(cl.enqueueReadBuffer, queue, memory, byteOffset, pinned);
  }

  private static void transfer(
      Function enqueue, long queue, long memory, long byteOffset, MemorySegment pinned) {
    call(enqueue, queue, memory, 0, byteOffset, pinned.byteSize(), pinned.address(), 0, 0, 0);
  }

  @Override
  public void fillWithZeros(long queue, long memory, long bytes) {
    long patternBytes = Long.lowestOneBit(bytes | 16);
    call(cl.enqueueFillBuffer, queue, memory, ZEROS, patternBytes, 0, bytes, 0, 0, 0);
  }

  @Override
  public Kernel compile(String name, String source, int sharedBytes) {
    return programs.compile(name, source);
  }

  @Override
  public void unload(Kernel kernel) {
    call(cl.releaseKernel, kernel.function());
    call(cl.releaseProgram, kernel.module());
  }

  @Override
  public void addTensorMap(Arguments arguments, TensorMap map) {
    throw new UnsupportedOperationException("OpenCL has no tensor maps");
  }

  @Override
  public void launch(long queue, Kernel kernel, long groups, int threads, Arguments arguments) {
    long function = kernel.function();
    for (int index = 0; index < arguments.count(); index++) {
      call(cl.setKernelArg, function, index, arguments.size(index), arguments.address(index));
    }
    try (Arena arena = Arena.ofConfined()) {
      // The global size in three dimensions, then the group's.
      long[] shape = {threads, 1, 1, threads, 1, 1};
      shape[groupAxis] *= groups;
      long global = arena.allocateFrom(JAVA_LONG, shape).address();
      long local = global + 3 * Long.BYTES;
      call(cl.enqueueNdRangeKernel, queue, function, groupAxis + 1, 0, global, local, 0, 0, 0);
    }
  }

  @Override
  public void flush(long queue) {
    call(cl.flush, queue);
  }

  @Override
  public long record(long queue) {
    long event = output(slot -> call(cl.enqueueMarker, queue, 0, 0, slot));
    // Without a flush, polling or another queue could wait for work that was never submitted.
    long status = cl.flush.call(queue);
    if (status != 0) {
      cl.releaseEvent.call(event);
    }
    OpenCl.check(cl.flush, status);
    return event;
  }

  @Override
  public boolean isReached(long event) {
    int status = (int) number(cl.getEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    OpenCl.check(cl.getEventInfo, Math.min(status, 0));
    return status == 0;
  }

  @Override
  public void await(long event) {
    try (Arena arena = Arena.ofConfined()) {
      call(cl.waitForEvents, 1, arena.allocateFrom(JAVA_LONG, event).address());
    }
  }

  @Override
  public void waitFor(long queue, long event) {
    try (Arena arena = Arena.ofConfined()) {
      call(cl.enqueueBarrier, queue, 1, arena.allocateFrom(JAVA_LONG, event).address(), 0);
    }
  }

  @Override
  public void releaseEvent(long event) {
    call(cl.releaseEvent, event);
  }

  @Override
  public void finish(long queue) {
    call(cl.finish, queue);
  }

  @Override
  public void close() {
    call(cl.releaseContext, context);
  }
}
