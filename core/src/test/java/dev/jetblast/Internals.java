package dev.jetblast;

import dev.jetblast.internal.device.ManagedQueue;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.gpu.GpuContext;
import dev.jetblast.internal.gpu.GpuExecutor;
import dev.jetblast.internal.gpu.Selection;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.store.Tuning;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Lets tests in other packages reach behind the public API. */
public final class Internals {
  private Internals() {}

  public static Executor executor(Blas blas) {
    return Blas.queue(blas).executor();
  }

  public static GpuExecutor gpu(Blas blas) {
    return (GpuExecutor) Blas.queue(blas).executor();
  }

  /** Overrules the choice of kernels; the cpu device has none to overrule. */
  public static void select(Blas blas, Selection selection) {
    if (Blas.queue(blas).executor() instanceof GpuExecutor gpu) {
      gpu.select(selection);
    }
  }

  /** A queue on a made-up executor. */
  public static Blas open(Executor executor) {
    return new Blas(Device.of("cpu"), new ManagedQueue(executor));
  }

  /** A context that reads no profile. */
  public static GpuContext untuned(Driver driver) {
    return new GpuContext(driver, new Tuning(Path.of(""), List.of(), Set.of(), false));
  }
}
