package dev.jetblast.internal.tuner;

import dev.jetblast.ElementType;
import dev.jetblast.internal.gpu.kernel.solver.FactorKernel;
import dev.jetblast.internal.gpu.kernel.solver.PanelKernel;
import dev.jetblast.internal.gpu.kernel.solver.SmallDecomposition;
import dev.jetblast.internal.operation.Completion;
import dev.jetblast.internal.operation.Decomposition;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.HostData;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Operation;
import dev.jetblast.internal.operation.Panel;
import dev.jetblast.internal.operation.View;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An executor that holds no data and runs nothing, but reports the kernels that a real one would
 * run.
 */
final class DryRunExecutor implements Executor {
  private record EmptyMemory(long bytes, Object identity) implements Memory {
    @Override
    public boolean overlaps(Memory other) {
      return equals(other);
    }

    @Override
    public long address() {
      return 0;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public boolean isWritable() {
      return true;
    }

    @Override
    public void close() {}
  }

  /** The bytes of all buffers so far. */
  double allocated;

  /** If set, no other kernel for an exact shape is reported, since ranking one is slow. */
  @Nullable Record sought;

  private final Target target;
  private final Consumer<Tunable> found;

  DryRunExecutor(Target target, Consumer<Tunable> found) {
    this.target = target;
    this.found = found;
  }

  @Override
  public void run(Operation operation) {
    target.dryRun(operation, this, found);
  }

  @Override
  public Memory allocate(long bytes) {
    allocated += bytes;
    return new EmptyMemory(bytes, new Object());
  }

  @Override
  public Memory workspace(long bytes) {
    return new EmptyMemory(bytes, new Object());
  }

  @Override
  public void limitWorkspace(long bytes) {
    throw new UnsupportedOperationException("a dry run has no workspace");
  }

  @Override
  public long workspaceLimit() {
    return Long.MAX_VALUE;
  }

  @Override
  public int largestFactorization(boolean cholesky) {
    return target instanceof GpuTarget gpu ? FactorKernel.largestSide(cholesky, gpu.traits) : 32;
  }

  @Override
  public int panelWidth(Panel.Factoring kind, View panel) {
    return target instanceof GpuTarget gpu ? PanelKernel.width(kind, panel, gpu.traits) : 8;
  }

  @Override
  public boolean suits(Decomposition decomposition) {
    return !(target instanceof GpuTarget gpu)
        || SmallDecomposition.suits(decomposition, gpu.traits);
  }

  @Override
  public boolean hasDoubles() {
    return target.device.supports(ElementType.F64);
  }

  @Override
  public boolean reaches(Memory memory) {
    return true;
  }

  @Override
  public void fillWithZeros(Memory memory) {}

  @Override
  public void write(HostData source, Memory memory, long byteOffset) {}

  @Override
  public void read(Memory memory, long byteOffset, HostData target) {}

  @Override
  public Completion mark() {
    throw new UnsupportedOperationException("a dry run has no events");
  }

  @Override
  public void waitFor(Completion completion) {}

  @Override
  public void finish() {}

  @Override
  public void close() {}
}
