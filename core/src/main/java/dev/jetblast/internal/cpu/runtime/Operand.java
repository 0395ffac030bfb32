package dev.jetblast.internal.cpu.runtime;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;

/** A view with its segment at hand, which {@link Call} gives. */
public record Operand(View view, MemorySegment data) {

  /** An item, and those after it if they are evenly spaced. */
  public Block block(long item) {
    return new Block(
        data,
        view.precision(),
        view.offset() + view.batch().start(item),
        view.rowStride(),
        view.columnStride(),
        view.batch().stride(),
        view.conjugate());
  }

  public boolean isEvenlySpaced() {
    return !(view.batch() instanceof Batch.Listed);
  }
}
