package dev.jetblast.internal.cpu;

import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.product.WarmUp;
import dev.jetblast.internal.cpu.runtime.Workers;
import dev.jetblast.internal.store.Folders;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Prepares the back end on other cores, once, while a program that has found the device opens a
 * queue and makes its buffers. Linking the first downcall and loading the builder take most of the
 * time of a first call. This is no lambda, since linking one would hold the caller up.
 */
public enum Startup implements Runnable {
  LINKER,
  BUILDER;

  private static final AtomicBoolean BEGUN = new AtomicBoolean();

  public static void begin() {
    if (Workers.CORES > 1 && !BEGUN.getAndSet(true)) {
      // The classes of segments and layouts initialise each other, which one thread should do.
      var _ = MemorySegment.NULL.asSlice(0, 0, ValueLayout.ADDRESS.byteAlignment());
      for (Startup task : values()) {
        Workers.startDaemon("jetblast-cpu-startup", task);
      }
    }
  }

  @Override
  public void run() {
    if (this == LINKER) {
      var _ = Kernels.TARGET;
    } else {
      WarmUp.run();
      var _ = Folders.USER;
    }
  }
}
