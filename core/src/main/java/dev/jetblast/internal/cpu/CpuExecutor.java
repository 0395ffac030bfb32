package dev.jetblast.internal.cpu;

import dev.jetblast.internal.cpu.copy.HostTransfers;
import dev.jetblast.internal.cpu.formula.BriefVectors;
import dev.jetblast.internal.cpu.formula.CpuReduce;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.product.MirroredGemm;
import dev.jetblast.internal.cpu.runtime.BriefCalls;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.HostBlock;
import dev.jetblast.internal.cpu.runtime.HostMemory;
import dev.jetblast.internal.cpu.runtime.HostQueue;
import dev.jetblast.internal.cpu.runtime.Workers;
import dev.jetblast.internal.cpu.solver.CpuDecomposition;
import dev.jetblast.internal.cpu.solver.CpuFactorization;
import dev.jetblast.internal.cpu.solver.CpuTriangles;
import dev.jetblast.internal.operation.Completion;
import dev.jetblast.internal.operation.Decomposition;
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
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The host as a device. Each call is complete when it returns. */
public final class CpuExecutor implements HostQueue {
  /** Larger workspace is freed after its call, so that an idle queue does not hold it. */
  static final long LARGEST_KEPT_WORKSPACE = 512L << 20;

  private static final class CompletedEvent implements Completion {
    private volatile boolean open = true;

    @Override
    public boolean isComplete() {
      await();
      return true;
    }

    @Override
    public void await() {
      if (!open) {
        throw new IllegalStateException("the event is closed");
      }
    }

    @Override
    public void close() {
      open = false;
    }
  }

  // Fresh pages cost a fault each, so workspace that is too large for the pool is kept here.
  private final ArrayDeque<HostBlock> idleWorkspace;

  /** Each is used only by the thread that has its slot. */
  private final @Nullable Call[] calls = new Call[BriefCalls.SLOTS];

  private volatile boolean open = true;
  private volatile long workspaceLimit = Long.MAX_VALUE;
  private volatile Workers workers = Workers.ALL;

  public CpuExecutor() {
    this(new ArrayDeque<>());
  }

  private CpuExecutor(ArrayDeque<HostBlock> idleWorkspace) {
    this.idleWorkspace = idleWorkspace;
  }

  /** This queue as one of so many threads of a call sees it, with its part of the workspace. */
  CpuExecutor forOneThread(long threads) {
    CpuExecutor alone = new CpuExecutor(idleWorkspace);
    alone.workers = Workers.ALONE;
    alone.workspaceLimit = workspaceLimit / threads;
    return alone;
  }

  /** The number of threads, and the back end with the width of its vectors. */
  public static List<String> features() {
    int bits = Kernels.TARGET.vectorBytes(false) * Byte.SIZE;
    String code =
        Kernels.TARGET.label() + (Kernels.TARGET.isMachineCode() ? " machine code" : " bytecode");
    return List.of(
        Workers.CORES + " threads", bits == 0 ? code : code + ", " + bits + "-bit vectors");
  }

  @Override
  public void limitThreads(int threads) {
    requireOpen();
    workers = Workers.atMost(threads);
  }

  @Override
  public void run(Operation operation) {
    requireOpen();
    try (Call call = call()) {
      CpuOperations.run(operation, call);
    }
  }

  @Override
  public boolean reduceAtOnce(Reduce.Kind kind, View x, View y, View result) {
    requireOpen();
    try (Call call = call()) {
      CpuReduce.store(CpuReduce.value(kind, x, y, false, call), 0, result, call);
    }
    return true;
  }

  @Override
  public boolean runAtOnce(
      VectorRoutine routine, View x, View y, double a, double b, double c, double d) {
    requireOpen();
    return BriefVectors.run(this, routine, x, y, a, b, c, d);
  }

  @Override
  public boolean multiplyMirrored(Scalar alpha, View a, View b, Scalar beta, View c) {
    requireOpen();
    if (!MirroredGemm.takes(c)) {
      return false;
    }
    try (Call call = call()) {
      MirroredGemm.run(alpha, a, b, beta, c, call);
    }
    return true;
  }

  @Override
  public Call call() {
    int slot = BriefCalls.enter();
    if (slot == BriefCalls.NO_SLOT) {
      return new Call(this, slot);
    }
    Call kept = calls[slot];
    return kept != null ? kept : firstCall(slot);
  }

  private Call firstCall(int slot) {
    try {
      Call call = new Call(this, slot);
      calls[slot] = call;
      return call;
    } catch (OutOfMemoryError full) {
      // A slot that stayed marked would hold up the release of every buffer.
      BriefCalls.leave(slot);
      throw full;
    }
  }

  @Override
  public Workers workers() {
    return workers;
  }

  @Override
  public Memory allocate(long bytes) {
    requireOpen();
    return new HostMemory(HostBlock.take(this, bytes), bytes);
  }

  @Override
  public Memory workspace(long bytes) {
    requireOpen();
    if (bytes > LARGEST_KEPT_WORKSPACE) {
      HostBlock block = HostBlock.take(this, bytes);
      return new HostMemory(block.segment, block::release);
    }
    HostBlock idle = takeIdleWorkspace();
    if (idle != null && idle.segment.byteSize() < bytes) {
      idle.release();
      idle = null;
    }
    HostBlock block = idle != null ? idle : HostBlock.take(this, bytes + bytes / 4);
    return new HostMemory(
        HostMemory.unguarded(block.segment.asSlice(0, bytes)),
        () -> {
          synchronized (idleWorkspace) {
            idleWorkspace.addFirst(block);
          }
          if (!open || block.segment.byteSize() > workspaceLimit) {
            freeIdleWorkspace();
          }
        });
  }

  @Override
  public void limitWorkspace(long bytes) {
    requireOpen();
    workspaceLimit = bytes;
    freeIdleWorkspace();
  }

  @Override
  public long workspaceLimit() {
    return workspaceLimit;
  }

  /** Uses a caller's memory, which is never freed here. */
  public Memory wrap(MemorySegment segment) {
    requireOpen();
    return new HostMemory(segment, () -> {});
  }

  @Override
  public Scalar reduceAtOnce(Reduce.Kind kind, View x, View y, boolean doubleSums) {
    requireOpen();
    try (Call call = call()) {
      return CpuReduce.value(kind, x, y, doubleSums, call);
    }
  }

  @Override
  public int largestTriangle(View b) {
    return CpuTriangles.largestSide(b);
  }

  @Override
  public int panelWidth(Panel.Factoring kind, View panel) {
    return CpuFactorization.panelWidth(kind, panel);
  }

  @Override
  public int largestFactorization(boolean cholesky) {
    return CpuFactorization.largestSide(cholesky);
  }

  @Override
  public boolean suits(Decomposition decomposition) {
    return CpuDecomposition.suits(decomposition);
  }

  @Override
  public void inPieces(Items items, Items.Work work) {
    CpuItems.run(items, work, this, workers);
  }

  @Override
  public HostLoop hostLoop() {
    return hostLoop(workers.threads());
  }

  /** A loop on at most so many of this device's threads, which a GPU's queue may borrow. */
  public static HostLoop hostLoop(int threads) {
    return (count, nanos, range) -> Workers.atMost(threads).split(count, nanos, range::run);
  }

  @Override
  public boolean hasDoubles() {
    return true;
  }

  @Override
  public boolean reaches(Memory memory) {
    return memory instanceof HostMemory;
  }

  @Override
  public void fillWithZeros(Memory memory) {
    try (Call call = call()) {
      call.take(memory).segment.fill((byte) 0);
    }
  }

  @Override
  public void write(HostData source, Memory target, long byteOffset) {
    requireOpen();
    try (Call call = call()) {
      HostTransfers.write(
          workers, source, call.take(target).segment.asSlice(byteOffset, source.bytes()));
    }
  }

  @Override
  public void read(Memory source, long byteOffset, HostData target) {
    requireOpen();
    try (Call call = call()) {
      HostTransfers.read(
          workers, call.take(source).segment.asSlice(byteOffset, target.bytes()), target);
    }
  }

  @Override
  public MemorySegment allocatePinned(long bytes, Arena arena) {
    requireOpen();
    return HostQueue.super.allocatePinned(bytes, arena);
  }

  @Override
  public Completion mark() {
    requireOpen();
    return new CompletedEvent();
  }

  @Override
  public void waitFor(Completion completion) {
    requireOpen();
    completion.await();
  }

  @Override
  public void finish() {
    requireOpen();
  }

  @Override
  public void close() {
    open = false;
    freeIdleWorkspace();
  }

  private @Nullable HostBlock takeIdleWorkspace() {
    synchronized (idleWorkspace) {
      return idleWorkspace.pollFirst();
    }
  }

  private void freeIdleWorkspace() {
    for (HostBlock block = takeIdleWorkspace(); block != null; block = takeIdleWorkspace()) {
      block.release();
    }
  }

  private void requireOpen() {
    if (!open) {
      throw new IllegalStateException("the Blas is closed");
    }
  }
}
