package dev.jetblast.internal.cpu;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call on the host. No buffer that it has taken is released before it is closed. Only the
 * calling thread takes operands; its helpers may then use them, and take {@link Scratch}.
 */
final class Call implements AutoCloseable {
  private final CpuExecutor executor;
  private Workers workers;
  private int slot = BriefCalls.NO_SLOT;
  private int scratchTaken;

  /** The buffers that count this call. */
  private @Nullable List<HostMemory> counting;

  Call(CpuExecutor executor, Workers workers) {
    this.executor = executor;
    this.workers = workers;
  }

  /**
   * Says about how long the work takes one core, before any operand is taken.
   *
   * @return whether that is too brief to share, which depends on nothing else
   */
  boolean expect(double nanos) {
    if (Workers.repaysSharing(nanos)) {
      return false;
    }
    workers = Workers.ALONE;
    slot = BriefCalls.enter();
    return true;
  }

  CpuExecutor executor() {
    return executor;
  }

  Workers workers() {
    return workers;
  }

  /** Its place among the {@link BriefCalls}. */
  int slot() {
    return slot;
  }

  /** Numbers the blocks of scratch that a call with a slot takes. */
  int nextScratch() {
    return scratchTaken++;
  }

  MemorySegment segment(Memory memory) {
    return take(memory).forKernels();
  }

  HostMemory take(Memory memory) {
    HostMemory host = (HostMemory) memory;
    host.requireUsable();
    if (slot == BriefCalls.NO_SLOT) {
      if (counting == null) {
        counting = new ArrayList<>(4);
      }
      host.beginUse();
      counting.add(host);
    }
    return host;
  }

  Operand operand(View view) {
    return new Operand(view, segment(view.memory()));
  }

  /** The first item of a view. */
  Block block(View view) {
    return operand(view).block(0);
  }

  Factor factor(Scalar scalar) {
    View values = scalar.perItem();
    return new Factor(scalar, values == null ? null : operand(values));
  }

  /** The factor of the first item. */
  Scalar scalar(Scalar scalar) {
    return scalar.perItem() == null ? scalar : factor(scalar).of(0);
  }

  @Override
  public void close() {
    if (slot != BriefCalls.NO_SLOT) {
      BriefCalls.leave(slot);
    } else if (counting != null) {
      for (HostMemory host : counting) {
        host.endUse();
      }
    }
  }
}
