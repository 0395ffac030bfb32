package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * One call on the host. No buffer that it has taken is released before it is closed. Only the
 * calling thread takes operands; its helpers may then use them, and take {@link Scratch}.
 */
final class Call implements AutoCloseable {
  private final CpuExecutor executor;
  private final Workers workers;
  private HostMemory[] held = new HostMemory[4];
  private int count;

  Call(CpuExecutor executor, Workers workers) {
    this.executor = executor;
    this.workers = workers;
  }

  CpuExecutor executor() {
    return executor;
  }

  Workers workers() {
    return workers;
  }

  MemorySegment segment(Memory memory) {
    HostMemory host = (HostMemory) memory;
    for (int index = 0; index < count; index++) {
      if (held[index] == host) {
        return host.forKernels();
      }
    }
    if (count == held.length) {
      held = Arrays.copyOf(held, 2 * count);
    }
    host.beginCall();
    held[count++] = host;
    return host.forKernels();
  }

  Operand operand(View view) {
    return new Operand(view, segment(view.memory()));
  }

  Factor factor(Scalar scalar) {
    View values = scalar.perItem();
    return new Factor(scalar, values == null ? null : operand(values));
  }

  @Override
  public void close() {
    while (count > 0) {
      held[--count].endCall();
    }
  }
}
