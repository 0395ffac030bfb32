package dev.jetblast.cli.bench;

import dev.jetblast.ElementType;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;

/** The platform's own copy within a device's memory, which stands for the speed of that memory. */
final class DeviceCopy {
  private static final int HOST_PARTS = 64;

  private DeviceCopy() {}

  /** A copy that reads so many bytes and writes as many. */
  static Runnable of(Site site, long bytes) {
    var source = site.random(ElementType.F32, bytes / Float.BYTES);
    var target = site.zeros(ElementType.F32, bytes / Float.BYTES);
    return switch (site.blas.device().backend()) {
      case CUDA -> {
        Drivers.makeContextCurrent(site);
        yield Drivers.cuda()
            .bind(
                "cuMemcpyDtoDAsync_v2",
                true,
                List.of(target.handle(), source.handle(), bytes, site.blas.queueHandle()));
      }
      case OPENCL ->
          Drivers.openCl()
              .bind(
                  "clEnqueueCopyBuffer",
                  true,
                  List.of(
                      site.blas.queueHandle(),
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
