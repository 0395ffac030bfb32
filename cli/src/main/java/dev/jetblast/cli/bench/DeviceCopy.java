package dev.jetblast.cli.bench;

import dev.jetblast.Blas;
import dev.jetblast.DeviceBuffer;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;

/** The platform's own copy within a device's memory, which stands for the speed of that memory. */
final class DeviceCopy {
  private static final int HOST_PARTS = 64;

  private DeviceCopy() {}

  static Runnable of(Blas blas, DeviceBuffer<?> source, DeviceBuffer<?> target) {
    long bytes = source.length() * source.type().bytes();
    return switch (blas.device().backend()) {
      case CUDA -> {
        Drivers.makeContextCurrent(blas);
        yield Drivers.cuda()
            .bind(
                "cuMemcpyDtoDAsync_v2",
                true,
                List.of(target.handle(), source.handle(), bytes, blas.queueHandle()));
      }
      case OPENCL ->
          Drivers.openCl()
              .bind(
                  "clEnqueueCopyBuffer",
                  true,
                  List.of(
                      blas.queueHandle(),
                      source.handle(),
                      target.handle(),
                      0L,
                      0L,
                      bytes,
                      0,
                      0L,
                      0L));
      case CPU -> {
        long part = bytes / HOST_PARTS;
        yield () ->
            IntStream.range(0, HOST_PARTS)
                .parallel()
                .forEach(
                    index ->
                        MemorySegment.copy(
                            source.segment(), index * part, target.segment(), index * part, part));
      }
    };
  }
}
