package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.operation.Memory;
import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.MemorySegment;

/**
 * What a call of a few microseconds needs to reach a kernel without making objects. Where the heap
 * is still growing, each hundred bytes of those cost as much as the arithmetic of a tiny call.
 */
public interface BriefCall {
  MemorySegment segment(Memory memory);

  /** Room for elements in the type of their sums, until the call ends or asks again. */
  MemorySegment scratch(Precision precision, long elements);

  /** An empty list, which is the same object each time. */
  Numbers numbers();

  /** Runs a kernel on the {@link #numbers} that have just been given. */
  void run(Kernel kernel, MemorySegment a, MemorySegment b, MemorySegment c, MemorySegment d);
}
