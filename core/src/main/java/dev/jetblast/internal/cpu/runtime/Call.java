package dev.jetblast.internal.cpu.runtime;

import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.BriefCall;
import dev.jetblast.internal.cpu.kernel.Numbers;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One call on the host. No buffer that it has taken is released before it is closed. Only the
 * calling thread takes operands; its helpers may then use them, and take {@link Scratch}.
 *
 * <p>A queue has one for each slot of the {@link BriefCalls}, which serves call after call.
 */
public final class Call implements BriefCall, AutoCloseable {
  private final HostQueue executor;
  private final int slot;
  private final Numbers numbers = new Numbers();
  private final MemorySegment wrappedNumbers = MemorySegment.ofArray(numbers.array());
  private boolean brief;
  private int scratchTaken;
  private @Nullable Scratch borrowed;

  /** Set once the call is known to be long. */
  private @Nullable Workers workers;

  /** The buffers that count this call. */
  private final List<HostMemory> counting = new ArrayList<>();

  public Call(HostQueue executor, int slot) {
    this.executor = executor;
    this.slot = slot;
  }

  /**
   * Says about how long the work takes one core, before any operand is taken. A call that does not
   * say is long.
   *
   * @return whether that is too brief to share, which depends on nothing else
   */
  public boolean expect(double nanos) {
    brief = !Workers.repaysSharing(nanos);
    return brief;
  }

  public HostQueue executor() {
    lengthenUnlessBrief();
    return executor;
  }

  public Workers workers() {
    lengthenUnlessBrief();
    return workers == null ? Workers.ALONE : workers;
  }

  private void lengthenUnlessBrief() {
    if (!brief && workers == null) {
      workers = executor.workers();
      if (slot != BriefCalls.NO_SLOT) {
        BriefCalls.lengthen(slot);
      }
    }
  }

  /** Its place among the {@link BriefCalls}, if it is one. */
  int slot() {
    return brief ? slot : BriefCalls.NO_SLOT;
  }

  @Override
  public Numbers numbers() {
    return numbers.cleared();
  }

  @Override
  public void run(
      Kernel kernel, MemorySegment a, MemorySegment b, MemorySegment c, MemorySegment d) {
    kernel.runWrapped(a, b, c, d, numbers.array(), wrappedNumbers);
  }

  @Override
  public MemorySegment scratch(Precision precision, long elements) {
    returnScratch();
    Scratch scratch = Scratch.take(this, precision, elements);
    if (scratch.mustBeClosed()) {
      borrowed = scratch;
    }
    return scratch.data();
  }

  private void returnScratch() {
    if (borrowed != null) {
      borrowed.close();
      borrowed = null;
    }
  }

  /** Numbers the blocks of scratch that a call with a slot takes. */
  int nextScratch() {
    return scratchTaken++;
  }

  @Override
  public MemorySegment segment(Memory memory) {
    return take(memory).forKernels();
  }

  public HostMemory take(Memory memory) {
    HostMemory host = (HostMemory) memory;
    host.requireUsable();
    if (slot() == BriefCalls.NO_SLOT) {
      lengthenUnlessBrief();
      host.beginUse();
      counting.add(host);
    }
    return host;
  }

  public Operand operand(View view) {
    return new Operand(view, segment(view.memory()));
  }

  /** The first item of a view. */
  public Block block(View view) {
    return operand(view).block(0);
  }

  public Factor factor(Scalar scalar) {
    View values = scalar.perItem();
    return new Factor(scalar, values == null ? null : operand(values));
  }

  /** The factor of the first item. */
  public Scalar scalar(Scalar scalar) {
    return scalar.perItem() == null ? scalar : factor(scalar).of(0);
  }

  @Override
  public void close() {
    try {
      returnScratch();
      if (slot() == BriefCalls.NO_SLOT) {
        endUses();
      }
    } finally {
      brief = false;
      scratchTaken = 0;
      if (slot != BriefCalls.NO_SLOT) {
        BriefCalls.leave(slot);
      }
    }
  }

  private void endUses() {
    workers = null;
    while (!counting.isEmpty()) {
      counting.removeLast().endUse();
    }
  }
}
