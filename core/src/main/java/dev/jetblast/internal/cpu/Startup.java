package dev.jetblast.internal.cpu;

import dev.jetblast.internal.cpu.kernel.Kernels;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Prepares the back end on another core, once, while the first queue's caller makes its buffers.
 * Linking the first downcall and loading the builder take half of the time of a first call.
 */
final class Startup implements Runnable {
  private static final AtomicBoolean BEGUN = new AtomicBoolean();

  private Startup() {}

  static void begin() {
    if (Workers.CORES > 1 && !BEGUN.getAndSet(true)) {
      // The classes of segments and layouts initialise each other, which one thread should do.
      var _ = MemorySegment.NULL.asSlice(0, 0, ValueLayout.ADDRESS.byteAlignment());
      Workers.startDaemon("jetblast-cpu-startup", new Startup());
    }
  }

  @Override
  public void run() {
    Kernels.loadBuilder();
  }
}
