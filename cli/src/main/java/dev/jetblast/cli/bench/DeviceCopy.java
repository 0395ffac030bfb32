package dev.jetblast.cli.bench;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.DeviceBuffer;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** The platform's own copy within a device's memory, which stands for the speed of that memory. */
final class DeviceCopy {
  private static final int HOST_PARTS = 64;

  private DeviceCopy() {}

  static Runnable of(Blas blas, DeviceBuffer<?> source, DeviceBuffer<?> target) {
    long bytes = source.length() * source.type().bytes();
    if (blas.device().backend() == Backend.CPU) {
      long part = bytes / HOST_PARTS;
      IntConsumer copy =
          index ->
              MemorySegment.copy(
                  source.segment(), index * part, target.segment(), index * part, part);
      return () -> IntStream.range(0, HOST_PARTS).parallel().forEach(copy);
    }
    long queue = blas.queueHandle();
    long from = source.handle();
    long to = target.handle();
    if (blas.device().backend() == Backend.OPENCL) {
      return Drivers.openCl()
          .bind("clEnqueueCopyBuffer", true, List.of(queue, from, to, 0L, 0L, bytes, 0, 0L, 0L));
    }
    Drivers.makeContextCurrent(blas);
    return Drivers.cuda().bind("cuMemcpyDtoDAsync_v2", true, List.of(to, from, bytes, queue));
  }
}
