package dev.jetblast.internal.device;

import dev.jetblast.internal.cpu.CpuExecutor;
import dev.jetblast.internal.cpu.runtime.HostMemory;
import dev.jetblast.internal.gpu.GpuExecutor;
import dev.jetblast.internal.gpu.GpuMemory;
import dev.jetblast.internal.memory.Lease;
import dev.jetblast.internal.operation.Completion;
import dev.jetblast.internal.operation.Decomposition;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.HostData;
import dev.jetblast.internal.operation.HostLoop;
import dev.jetblast.internal.operation.Items;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Operation;
import dev.jetblast.internal.operation.Panel;
import dev.jetblast.internal.operation.Reduce;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.VectorRoutine;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/**
 * An executor as the API holds it: the queue and all that it hands out have a {@link Lease}.
 *
 * <p>The JIT lets an object be collected after its last use, even in the middle of a call. Every
 * call reaches the device through this class, so the reachability fences for operands are all here.
 */
public final class ManagedQueue implements Executor {
  private final Executor executor;
  private final Lease lease;

  public ManagedQueue(Executor executor) {
    this(executor, () -> {});
  }

  ManagedQueue(Executor executor, Runnable afterClose) {
    this.executor = executor;
    if (executor instanceof GpuExecutor gpu) {
      gpu.useHostLoops(CpuExecutor::hostLoop);
    }
    lease =
        Lease.ofQueue(
            executor,
            () -> {
              try {
                executor.close();
              } finally {
                afterClose.run();
              }
            });
  }

  /** The executor itself, which may be used only while this queue is reachable. */
  public Executor executor() {
    return executor;
  }

  /** The {@code CUstream} or the {@code cl_command_queue}, which then lives until it is closed. */
  public long handle() {
    GpuExecutor gpu = gpu();
    lease.keepUntilClosed();
    return gpu.queueHandle();
  }

  /** Uses a caller's device memory, which is never freed here. */
  public Memory wrap(long handle, long bytes) {
    return leased(gpu().wrap(handle, bytes));
  }

  /** Uses a caller's host memory, which is never freed here. */
  public Memory wrap(MemorySegment segment) {
    return leased(((CpuExecutor) executor).wrap(segment));
  }

  /** Uses a Java array. It has nothing to free, and so needs no lease. */
  public Memory wrapArray(MemorySegment array) {
    return ((CpuExecutor) executor).wrap(array);
  }

  public boolean isHost() {
    return executor instanceof CpuExecutor;
  }

  private GpuExecutor gpu() {
    if (executor instanceof GpuExecutor gpu) {
      return gpu;
    }
    throw new UnsupportedOperationException("the cpu device has no native handles");
  }

  @Override
  public Memory allocate(long bytes) {
    return leased(executor.allocate(bytes));
  }

  private Memory leased(Memory memory) {
    if (memory instanceof HostMemory host) {
      Runnable close = host::close;
      return host.leased(lease.lease(close, close));
    }
    // The tuner's dry runs allocate nothing.
    return memory instanceof GpuMemory gpu
        ? gpu.leased(lease.lease(gpu::close, gpu::reclaim))
        : memory;
  }

  @Override
  public Completion mark() {
    return executor.mark();
  }

  /** Leases an event that {@link #mark} has just made. */
  public Lease lease(Completion event) {
    return lease.lease(event::close, event::close);
  }

  @Override
  public void run(Operation operation) {
    try {
      executor.run(operation);
    } finally {
      Reference.reachabilityFence(operation);
      Reference.reachabilityFence(lease);
    }
  }

  @Override
  public boolean reduceAtOnce(Reduce.Kind kind, View x, View y, View result) {
    try {
      return executor.reduceAtOnce(kind, x, y, result);
    } finally {
      Reference.reachabilityFence(x);
      Reference.reachabilityFence(y);
      Reference.reachabilityFence(result);
      Reference.reachabilityFence(lease);
    }
  }

  @Override
  public boolean runAtOnce(
      VectorRoutine routine, View x, View y, double a, double b, double c, double d) {
    try {
      return executor.runAtOnce(routine, x, y, a, b, c, d);
    } finally {
      Reference.reachabilityFence(x);
      Reference.reachabilityFence(y);
      Reference.reachabilityFence(lease);
    }
  }

  @Override
  public boolean multiplyMirrored(Scalar alpha, View a, View b, Scalar beta, View c) {
    try {
      return executor.multiplyMirrored(alpha, a, b, beta, c);
    } finally {
      Reference.reachabilityFence(a);
      Reference.reachabilityFence(b);
      Reference.reachabilityFence(c);
      Reference.reachabilityFence(lease);
    }
  }

  @Override
  public Memory workspace(long bytes) {
    // The call that uses the workspace follows, and keeps this queue reachable until then.
    return executor.workspace(bytes);
  }

  @Override
  public @Nullable Scalar reduceAtOnce(Reduce.Kind kind, View x, View y, boolean doubleSums) {
    try {
      return executor.reduceAtOnce(kind, x, y, doubleSums);
    } finally {
      Reference.reachabilityFence(x);
      Reference.reachabilityFence(y);
      Reference.reachabilityFence(lease);
    }
  }

  @Override
  public void limitWorkspace(long bytes) {
    keeping(null, () -> executor.limitWorkspace(bytes));
  }

  @Override
  public void limitThreads(int threads) {
    keeping(null, () -> executor.limitThreads(threads));
  }

  @Override
  public void fillWithZeros(Memory memory) {
    try {
      executor.fillWithZeros(memory);
    } finally {
      Reference.reachabilityFence(memory);
      Reference.reachabilityFence(lease);
    }
  }

  @Override
  public void write(HostData source, Memory target, long byteOffset) {
    try {
      executor.write(source, target, byteOffset);
    } finally {
      Reference.reachabilityFence(target);
      Reference.reachabilityFence(lease);
    }
  }

  @Override
  public void read(Memory source, long byteOffset, HostData target) {
    try {
      executor.read(source, byteOffset, target);
    } finally {
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(lease);
    }
  }

  @Override
  public MemorySegment allocatePinned(long bytes, Arena arena) {
    try {
      return executor.allocatePinned(bytes, arena);
    } finally {
      Reference.reachabilityFence(lease);
    }
  }

  @Override
  public void enqueueWrite(MemorySegment source, Memory target, long byteOffset) {
    keeping(target, () -> executor.enqueueWrite(source, target, byteOffset));
  }

  @Override
  public void enqueueRead(Memory source, long byteOffset, MemorySegment target) {
    keeping(source, () -> executor.enqueueRead(source, byteOffset, target));
  }

  @Override
  public void waitFor(Completion completion) {
    keeping(null, () -> executor.waitFor(completion));
  }

  @Override
  public void finish() {
    keeping(null, executor::finish);
  }

  @Override
  public long workspaceLimit() {
    return executor.workspaceLimit();
  }

  @Override
  public long workspaceShare() {
    return executor.workspaceShare();
  }

  @Override
  public int largestTriangle(View b) {
    return executor.largestTriangle(b);
  }

  @Override
  public int panelWidth(Panel.Factoring kind, View panel) {
    return executor.panelWidth(kind, panel);
  }

  @Override
  public int largestFactorization(boolean cholesky) {
    return executor.largestFactorization(cholesky);
  }

  @Override
  public boolean suits(Decomposition decomposition) {
    return executor.suits(decomposition);
  }

  @Override
  public void inPieces(Items items, Items.Work work) {
    keeping(items, () -> executor.inPieces(items, work));
  }

  @Override
  public HostLoop hostLoop() {
    return executor.hostLoop();
  }

  @Override
  public boolean hasDoubles() {
    return executor.hasDoubles();
  }

  @Override
  public boolean reaches(Memory memory) {
    return executor.reaches(memory);
  }

  @Override
  public void close() {
    lease.close();
  }

  /** Makes a call during which this queue and the operands stay reachable. */
  private void keeping(@Nullable Object operands, Runnable call) {
    try {
      call.run();
    } finally {
      Reference.reachabilityFence(operands);
      Reference.reachabilityFence(lease);
    }
  }
}
