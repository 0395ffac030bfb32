package dev.jetblast.internal.gpu;

import dev.jetblast.DriverException;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.gpu.kernel.solver.FactorKernel;
import dev.jetblast.internal.gpu.kernel.solver.PanelKernel;
import dev.jetblast.internal.gpu.kernel.solver.SmallDecomposition;
import dev.jetblast.internal.memory.MemoryPressure;
import dev.jetblast.internal.operation.Builtins;
import dev.jetblast.internal.operation.Completion;
import dev.jetblast.internal.operation.Decomposition;
import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.HostData;
import dev.jetblast.internal.operation.HostLoop;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Operation;
import dev.jetblast.internal.operation.Panel;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A queue of a CUDA or OpenCL context. Its monitor is the queue's lock. */
public final class GpuExecutor implements Executor {
  /** The error codes for a lack of memory. A buffer above the driver's size limit gets another. */
  private static final Pattern FULL = Pattern.compile("OUT_OF_|ALLOCATION_FAILURE");

  final long queue;

  private final GpuContext context;
  private final Driver driver;
  private final boolean adopted;
  private final MemoryPressure pressure;
  private final BlockPool pool;
  private final Transfers transfers;
  private volatile IntFunction<HostLoop> hostLoops = _ -> HostLoop.SERIAL;
  private volatile int hostThreads = Integer.MAX_VALUE;
  private final Dispatcher dispatcher = new Dispatcher(this);
  private final WorkspaceBudget workspaceBudget = new WorkspaceBudget();
  private volatile long workspaceLimit = Long.MAX_VALUE;

  /** See {@link #counters}. */
  private BlockPool.@Nullable Block counters;

  /** Written under both the queue's lock and the context's, so either suffices to read it. */
  private boolean open = true;

  private GpuExecutor(GpuContext context, long queue, boolean adopted) {
    this.context = context;
    this.queue = queue;
    this.adopted = adopted;
    driver = context.driver();
    pressure = MemoryPressure.of(driver.traits());
    pool = new BlockPool(driver, queue, pressure);
    transfers = new Transfers(context, queue, pressure);
  }

  public static GpuExecutor create(GpuContext context) {
    return new GpuExecutor(context, context.driver().createQueue(), false);
  }

  /** Works on a caller's queue. */
  public static GpuExecutor adopt(GpuContext context, long queue) {
    context.driver().adoptQueue(queue);
    return new GpuExecutor(context, queue, true);
  }

  public GpuContext context() {
    return context;
  }

  /** The {@code CUstream} or the {@code cl_command_queue}. */
  public synchronized long queueHandle() {
    requireOpen();
    return queue;
  }

  public void select(Selection selection) {
    dispatcher.selection = selection;
  }

  @Override
  public synchronized void run(Operation operation) {
    requireOpen();
    boolean ran =
        workspaceLimit == Long.MAX_VALUE
            ? dispatcher.tryFamilies(operation)
            : workspaceBudget.attempt(workspaceShare(), () -> dispatcher.tryFamilies(operation));
    if (!ran) {
      throw new UnsupportedOperationException(
          driver.traits().name()
              + " has too little local memory for "
              + operation.getClass().getSimpleName());
    }
  }

  @Override
  public Memory allocate(long bytes) {
    return take(bytes, false);
  }

  @Override
  public Memory workspace(long bytes) {
    return take(bytes, true);
  }

  @Override
  public synchronized void limitWorkspace(long bytes) {
    requireOpen();
    workspaceLimit = bytes;
    pool.keepAtMost(bytes);
  }

  @Override
  public long workspaceLimit() {
    return workspaceLimit;
  }

  /** A routine may take its share as one block, and OpenCL's drivers limit the size of a block. */
  @Override
  public long workspaceShare() {
    return Math.min(Executor.super.workspaceShare(), driver.traits().largestAllocation());
  }

  private Memory take(long bytes, boolean workspace) {
    pressure.collectIfDue(this);
    synchronized (this) {
      requireOpen();
      workspaceBudget.spend(workspace ? bytes : 0);
      Supplier<BlockPool.Block> take = () -> pool.take(bytes, workspace);
      BlockPool.Block block = bytes > driver.traits().memoryBytes() ? take.get() : makingRoom(take);
      return new GpuMemory(this, block, block.handle(), bytes, driver.place(block.handle()));
    }
  }

  /**
   * Runs a step that may be repeated. If memory runs out, it tries again after emptying the pool,
   * and once more after reclaiming what the program has dropped. The caller holds the queue's lock.
   */
  private <T> T makingRoom(Supplier<T> step) {
    while (true) {
      try {
        return step.get();
      } catch (DriverException failure) {
        if (!FULL.matcher(failure.code()).find()) {
          throw failure;
        }
        if (!pool.empty()) {
          pressure.collectWhenFull();
          return step.get();
        }
      }
    }
  }

  /** OpenCL may allocate a buffer only at its first use, which is a fill or an upload. */
  private synchronized void initialise(Runnable overwrite) {
    requireOpen();
    makingRoom(
        () -> {
          overwrite.run();
          return true;
        });
  }

  /**
   * Counters for split-K kernels. Each kernel leaves them zero, which saves a launch to clear them.
   */
  long counters() {
    if (counters == null) {
      BlockPool.Block block =
          makingRoom(() -> pool.take((long) Integer.BYTES * driver.traits().computeUnits(), false));
      try {
        driver.fillWithZeros(queue, block.handle(), block.capacity());
      } catch (RuntimeException failure) {
        pool.give(block, List.of());
        throw failure;
      }
      counters = block;
    }
    return counters.handle();
  }

  /** Uses a caller's memory, which is never freed here. */
  public synchronized Memory wrap(long handle, long bytes) {
    requireOpen();
    return new GpuMemory(this, null, handle, bytes, driver.placeForeign(handle, bytes));
  }

  synchronized void release(GpuMemory memory) {
    inContext(
        () -> {
          if (memory.open.getAndSet(false) && memory.block != null) {
            giveBack(memory, memory.block);
          }
        });
    pool.freeRetired(false);
  }

  /**
   * Frees dropped memory once the work on it is done. It bypasses the pool, so it does not need the
   * queue's lock, which a thread that is waiting for this very memory may hold.
   */
  void reclaim(GpuMemory memory) {
    if (!memory.open.getAndSet(false) || memory.block == null) {
      return;
    }
    List<Long> events = new ArrayList<>();
    try {
      inContext(
          () -> {
            fence(events);
            memory.borrowers.forEach(other -> other.fence(events));
          });
    } finally {
      pool.freeAfter(memory.block, events);
    }
  }

  /**
   * Adds an event behind all work so far. A caller's CUDA stream gets none, since the caller may
   * have destroyed it by now; {@code cuMemFree} itself waits for the device.
   */
  private void fence(List<Long> events) {
    if (open && !(adopted && driver.traits().language() == DeviceTraits.Language.CUDA)) {
      events.add(driver.record(queue));
    }
  }

  private void giveBack(GpuMemory memory, BlockPool.Block block) {
    if (!open) {
      // Another thread closed the queue during this workspace's call, and waited for its work.
      pool.freeAfter(block, List.of());
    } else if (memory.borrowers.isEmpty()) {
      pool.give(block, List.of());
    } else {
      pool.give(
          block,
          memory.borrowers.stream().filter(other -> other.open).map(other -> other.queue).toList());
    }
  }

  @Override
  public boolean hasDoubles() {
    return driver.traits().doubles();
  }

  @Override
  public boolean reaches(Memory memory) {
    return memory instanceof GpuMemory onDevice && onDevice.owner.context == context;
  }

  @Override
  public void fillWithZeros(Memory memory) {
    if (memory.bytes() > Driver.LONGEST_FILL) {
      View all = View.compact(memory, Precision.F16, memory.bytes() / Precision.F16.bytes(), 1);
      initialise(
          () -> run(new Elementwise(Builtins.CLEAR, Precision.F32, List.of(), List.of(all))));
    } else if (memory.bytes() > 0) {
      GpuMemory target = (GpuMemory) memory;
      initialise(
          () -> using(target, () -> driver.fillWithZeros(queue, target.handle(), target.bytes())));
    }
  }

  @Override
  public synchronized void limitThreads(int threads) {
    requireOpen();
    transfers.limitThreads(threads);
    hostThreads = threads;
  }

  /** Sets what runs the host's part of a call, on at most a given number of threads. */
  public void useHostLoops(IntFunction<HostLoop> loops) {
    hostLoops = loops;
  }

  @Override
  public HostLoop hostLoop() {
    return hostLoops.apply(hostThreads);
  }

  @Override
  public int largestFactorization(boolean cholesky) {
    return FactorKernel.largestSide(cholesky, driver.traits());
  }

  @Override
  public int panelWidth(Panel.Factoring kind, View panel) {
    return PanelKernel.width(kind, panel, driver.traits());
  }

  @Override
  public boolean suits(Decomposition decomposition) {
    return SmallDecomposition.suits(decomposition, driver.traits());
  }

  @Override
  public MemorySegment allocatePinned(long bytes, Arena arena) {
    pressure.collectIfDue(this);
    synchronized (this) {
      requireOpen();
      return context.pinned.allocate(bytes, arena, pressure);
    }
  }

  @Override
  public void write(HostData source, Memory target, long byteOffset) {
    initialise(() -> transfers.upload(source, uploadTo(target, byteOffset)));
  }

  @Override
  public synchronized void read(Memory source, long byteOffset, HostData target) {
    requireOpen();
    transfers.download(target, downloadFrom(source, byteOffset));
    pool.freeRetired(false);
  }

  @Override
  public synchronized void enqueueWrite(MemorySegment source, Memory target, long byteOffset) {
    requireOpen();
    if (!transfers.enqueueIfPinned(HostData.of(source), uploadTo(target, byteOffset))) {
      write(HostData.of(source), target, byteOffset);
    }
  }

  @Override
  public synchronized void enqueueRead(Memory source, long byteOffset, MemorySegment target) {
    requireOpen();
    if (!transfers.enqueueIfPinned(HostData.of(target), downloadFrom(source, byteOffset))) {
      read(source, byteOffset, HostData.of(target));
    }
  }

  private Transfers.Dma uploadTo(Memory memory, long start) {
    GpuMemory target = (GpuMemory) memory;
    return (pinned, offset) ->
        using(target, () -> driver.upload(queue, pinned, target.handle(), start + offset));
  }

  private Transfers.Dma downloadFrom(Memory memory, long start) {
    GpuMemory source = (GpuMemory) memory;
    return (pinned, offset) ->
        using(source, () -> driver.download(queue, source.handle(), start + offset, pinned));
  }

  @Override
  public synchronized Completion mark() {
    requireOpen();
    pressure.collectIfDue(this);
    return new GpuEvent(context, driver.record(queue), pressure);
  }

  @Override
  public void waitFor(Completion completion) {
    if (completion instanceof GpuEvent event && event.context == context) {
      synchronized (this) {
        requireOpen();
        event.use(handle -> driver.waitFor(queue, handle));
      }
    } else {
      completion.await();
    }
  }

  @Override
  public synchronized void finish() {
    requireOpen();
    driver.finish(queue);
    pool.freeRetired(false);
  }

  @Override
  public synchronized void close() {
    if (open) {
      try {
        driver.finish(queue);
      } finally {
        inContext(() -> open = false);
        dispatcher.close();
        if (counters != null) {
          pool.freeAfter(counters, List.of());
        }
        pool.empty();
        transfers.close();
        driver.releaseQueue(queue, adopted);
      }
    }
  }

  private void using(GpuMemory memory, Runnable enqueue) {
    inContext(
        () -> {
          memory.useOn(this);
          enqueue.run();
        });
  }

  private void inContext(Runnable action) {
    context.lock.lock();
    try {
      action.run();
    } finally {
      context.lock.unlock();
    }
  }

  private void requireOpen() {
    if (!open) {
      throw new IllegalStateException("the Blas is closed");
    }
  }
}
