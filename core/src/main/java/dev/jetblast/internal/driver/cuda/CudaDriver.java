package dev.jetblast.internal.driver.cuda;

import static dev.jetblast.internal.driver.NativeLibrary.output;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.internal.driver.Arguments;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.driver.NativeLibrary.Function;
import dev.jetblast.internal.driver.TensorMap;
import dev.jetblast.internal.store.CodeCache;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A device's primary context, which the CUDA runtime and other libraries share. */
final class CudaDriver implements Driver {
  private static final int CU_STREAM_NON_BLOCKING = 1;
  private static final int CU_EVENT_DISABLE_TIMING = 2;
  private static final int CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9;
  private static final int CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0;
  private static final int CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8;
  private static final int CU_TENSOR_MAP_DATA_TYPE_UINT16 = 1;
  private static final int CU_TENSOR_MAP_DATA_TYPE_TFLOAT32 = 11;
  private static final int CU_TENSOR_MAP_SWIZZLE_128B = 3;
  private static final int CU_TENSOR_MAP_L2_PROMOTION_L2_128B = 2;
  private static final int CU_TENSOR_MAP_INTERLEAVE_NONE = 0;
  private static final int CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE = 0;
  private static final int CU_TENSOR_MAP_NUM_QWORDS = 16;
  private static final int CUDA_ERROR_NOT_READY = 600;

  private static final int TENSOR_MAP_BYTES = CU_TENSOR_MAP_NUM_QWORDS * Long.BYTES;
  private static final int MOST_TENSOR_MAPS = 1024;

  /** Receives the popped context, which nobody reads. */
  private static final long DISCARD = Arena.global().allocate(JAVA_LONG).address();

  private final Cuda cuda;
  private final Nvrtc nvrtc;
  private final int device;
  private final DeviceTraits traits;
  private final long context;
  private final String compiler;

  /** Encoding takes the host longer than a launch, and depends on nothing but the description. */
  private final Map<TensorMap, long[]> tensorMaps = new ConcurrentHashMap<>();

  CudaDriver(Cuda cuda, Nvrtc nvrtc, int device, DeviceTraits traits) {
    this.cuda = cuda;
    this.nvrtc = nvrtc;
    this.device = device;
    this.traits = traits;
    compiler = nvrtc.identity(traits.computeCapability());
    context = output(slot -> cuda.call(cuda.primaryCtxRetain, slot, device));
    // Linking takes milliseconds for each signature, which would fall to the first call.
    List.of(cuda.moduleLoadData, cuda.moduleGetFunction, cuda.funcSetAttribute, cuda.launchKernel)
        .forEach(Function::link);
  }

  /**
   * A context is current per OS thread, and a virtual thread may move to another whenever it
   * blocks. So the context is pushed around each single call, with nothing between that can block.
   * Popping it leaves the caller's own context as it was.
   */
  private long status(Function function, long... arguments) {
    return function.guard(() -> inContext(function, arguments));
  }

  private long inContext(Function function, long... arguments) {
    function.link();
    cuda.ctxPopCurrent.link();
    cuda.callUnguarded(cuda.ctxPushCurrent, context);
    long status = function.callUnguarded(arguments);
    cuda.ctxPopCurrent.callUnguarded(DISCARD);
    return status;
  }

  private void call(Function function, long... arguments) {
    cuda.check(function, status(function, arguments));
  }

  @Override
  public DeviceTraits traits() {
    return traits;
  }

  @Override
  public long allocate(long bytes) {
    return output(slot -> call(cuda.memAlloc, slot, bytes));
  }

  @Override
  public void free(long memory) {
    call(cuda.memFree, memory);
  }

  @Override
  public Placement place(long memory) {
    return new Placement(this, memory);
  }

  @Override
  public Placement placeForeign(long memory, long bytes) {
    // Virtual memory management can back one array with several adjacent ranges.
    for (long covered = 0; covered < bytes; ) {
      long address = memory + covered;
      long base = output(slot -> status(cuda.memGetAddressRange, slot, DISCARD, address));
      long size = output(slot -> status(cuda.memGetAddressRange, DISCARD, slot, address));
      int ordinal = CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL;
      long owner = output(slot -> status(cuda.pointerGetAttribute, slot, ordinal, address));
      if (size == 0 || owner != device) {
        throw new IllegalArgumentException(
            "the pointer 0x%x has %s bytes of this device's memory behind it, not %s"
                .formatted(memory, covered, bytes));
      }
      covered = base + size - memory;
    }
    return place(memory);
  }

  @Override
  public Pinned pin(long queue, long bytes) {
    long address = output(slot -> call(cuda.memHostAlloc, slot, bytes, 0));
    return new Pinned(address, MemorySegment.ofAddress(address).reinterpret(bytes));
  }

  @Override
  public void unpin(long queue, Pinned pinned) {
    call(cuda.memFreeHost, pinned.handle());
  }

  @Override
  public long createQueue() {
    return output(slot -> call(cuda.streamCreate, slot, CU_STREAM_NON_BLOCKING));
  }

  @Override
  public void adoptQueue(long queue) {
    if (output(slot -> call(cuda.streamGetCtx, queue, slot)) != context) {
      throw new IllegalArgumentException(
          "the stream does not belong to the primary context of " + traits.name());
    }
  }

  @Override
  public void releaseQueue(long queue, boolean adopted) {
    if (!adopted) {
      call(cuda.streamDestroy, queue);
    }
  }

  @Override
  public void upload(long queue, MemorySegment pinned, long memory, long byteOffset) {
    call(cuda.memcpyHtoDAsync, memory + byteOffset, pinned.address(), pinned.byteSize(), queue);
  }

  @Override
  public void download(long queue, long memory, long byteOffset, MemorySegment pinned) {
    call(cuda.memcpyDtoHAsync, pinned.address(), memory + byteOffset, pinned.byteSize(), queue);
  }

  @Override
  public void fillWithZeros(long queue, long memory, long bytes) {
    call(cuda.memsetD8Async, memory, 0, bytes, queue);
  }

  @Override
  public Kernel compile(String name, String source, int sharedBytes) {
    String key = CodeCache.key(traits.name(), traits.driverVersion(), compiler, source);
    return CodeCache.USER
        .load(key, code -> load(code, sharedBytes))
        .orElseGet(
            () -> {
              byte[] code = nvrtc.compile(name, source, traits.computeCapability());
              Kernel kernel = load(code, sharedBytes);
              CodeCache.USER.store(key, () -> code);
              return kernel;
            });
  }

  private Kernel load(byte[] machineCode, int sharedBytes) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment code =
          arena.allocate(machineCode.length, 16).copyFrom(MemorySegment.ofArray(machineCode));
      long entry = arena.allocateFrom(ENTRY_POINT).address();
      long module = output(slot -> call(cuda.moduleLoadData, slot, code.address()));
      try {
        long function = output(slot -> call(cuda.moduleGetFunction, slot, module, entry));
        if (sharedBytes > 0) {
          int limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
          call(cuda.funcSetAttribute, function, limit, sharedBytes);
        }
        int largest = CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
        long threads = output(slot -> call(cuda.funcGetAttribute, slot, largest, function));
        return new Kernel(module, function, (int) threads, sharedBytes);
      } catch (RuntimeException failure) {
        status(cuda.moduleUnload, module);
        throw failure;
      }
    }
  }

  @Override
  public void unload(Kernel kernel) {
    // Unlike OpenCL, CUDA does not keep a module alive for launches that are still queued.
    call(cuda.ctxSynchronize);
    call(cuda.moduleUnload, kernel.module());
  }

  @Override
  public void addTensorMap(Arguments arguments, TensorMap map) {
    long[] encoded = tensorMaps.get(map);
    if (encoded == null) {
      if (tensorMaps.size() >= MOST_TENSOR_MAPS) {
        tensorMaps.clear();
      }
      encoded = encode(map);
      tensorMaps.put(map, encoded);
    }
    arguments.addBlob(encoded);
  }

  private long[] encode(TensorMap map) {
    int type =
        switch (map.element()) {
          case BITS16 -> CU_TENSOR_MAP_DATA_TYPE_UINT16;
          case TF32 -> CU_TENSOR_MAP_DATA_TYPE_TFLOAT32;
        };
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment encoded = arena.allocate(TENSOR_MAP_BYTES, TENSOR_MAP_BYTES);
      call(
          cuda.tensorMapEncodeTiled,
          encoded.address(),
          type,
          3,
          map.address(),
          arena.allocateFrom(JAVA_LONG, map.lineLength(), map.lines(), map.items()).address(),
          arena.allocateFrom(JAVA_LONG, map.lineStepBytes(), map.itemStepBytes()).address(),
          arena.allocateFrom(JAVA_INT, map.boxLength(), map.boxLines(), 1).address(),
          arena.allocateFrom(JAVA_INT, 1, 1, 1).address(),
          CU_TENSOR_MAP_INTERLEAVE_NONE,
          CU_TENSOR_MAP_SWIZZLE_128B,
          CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
          CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
      return encoded.toArray(JAVA_LONG);
    }
  }

  @Override
  public void launch(long queue, Kernel kernel, long groups, int threads, Arguments arguments) {
    long status = cuda.launchKernel.guard(() -> enqueue(queue, kernel, groups, threads, arguments));
    cuda.check(cuda.launchKernel, status);
  }

  /**
   * Small launches are bound by the host, so they avoid the push: like the CUDA runtime, they leave
   * the primary context current on a thread that had none.
   */
  private long enqueue(long queue, Kernel kernel, long groups, int threads, Arguments arguments) {
    cuda.launchKernel.link();
    cuda.ctxSetCurrent.link();
    MemorySegment scratch = arguments.scratch();
    cuda.callUnguarded(cuda.ctxGetCurrent, scratch.address());
    long current = scratch.get(JAVA_LONG, 0);
    if (current == 0) {
      cuda.callUnguarded(cuda.ctxSetCurrent, context);
    }
    LaunchConfiguration.write(
        scratch, queue, groups, threads, kernel.sharedBytes(), traits.computeCapability() >= 90);
    long[] all = {scratch.address(), kernel.function(), arguments.table(), 0};
    return current == 0 || current == context
        ? cuda.launchKernel.callUnguarded(all)
        : inContext(cuda.launchKernel, all);
  }

  /** CUDA has no call for this, but submits a stream's work when asked whether it is done. */
  @Override
  public void flush(long queue) {
    var _ = isDone(cuda.streamQuery, queue);
  }

  @Override
  public long record(long queue) {
    long event = output(slot -> call(cuda.eventCreate, slot, CU_EVENT_DISABLE_TIMING));
    long status = status(cuda.eventRecord, event, queue);
    if (status != 0) {
      status(cuda.eventDestroy, event);
    }
    cuda.check(cuda.eventRecord, status);
    return event;
  }

  @Override
  public boolean isReached(long event) {
    return isDone(cuda.eventQuery, event);
  }

  private boolean isDone(Function query, long subject) {
    long status = status(query, subject);
    cuda.check(query, status == CUDA_ERROR_NOT_READY ? 0 : status);
    return status == 0;
  }

  @Override
  public void await(long event) {
    call(cuda.eventSynchronize, event);
  }

  @Override
  public void waitFor(long queue, long event) {
    call(cuda.streamWaitEvent, queue, event, 0);
  }

  @Override
  public void releaseEvent(long event) {
    call(cuda.eventDestroy, event);
  }

  @Override
  public void finish(long queue) {
    call(cuda.streamSynchronize, queue);
  }

  @Override
  public void close() {
    cuda.call(cuda.primaryCtxRelease, device);
  }
}
