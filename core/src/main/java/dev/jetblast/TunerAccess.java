package dev.jetblast;

import dev.jetblast.internal.cpu.HostTuning;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.tuner.Backstage;
import dev.jetblast.internal.tuner.GpuTarget;
import dev.jetblast.internal.tuner.HostTarget;
import dev.jetblast.internal.tuner.Target;

/** Lets the tuner reach behind devices and queues. */
final class TunerAccess extends Backstage {
  @Override
  protected Target target(Device device) {
    return device instanceof GpuDevice gpu
        ? new GpuTarget(gpu, gpu.traits, gpu.tuning(), gpu::ownContext)
        : new HostTarget(device, HostTuning.TUNING);
  }

  @Override
  protected Blas open(Device device, Executor executor) {
    return new Blas(device, executor, () -> {});
  }
}
