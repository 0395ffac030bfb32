package dev.jetblast.cli.bench;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.ElementType;
import java.lang.foreign.Arena;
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
        makeContextCurrent(site);
        yield cuda()
            .bind(
                "cuMemcpyDtoDAsync_v2",
                true,
                List.of(target.handle(), source.handle(), bytes, site.blas.queueHandle()));
      }
      case OPENCL ->
          openCl()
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

  /** Direct calls of CUDA and cuBLAS need the context to be current. */
  static void makeContextCurrent(Site site) {
    MemorySegment context = Arena.ofAuto().allocate(JAVA_LONG);
    cuda().call("cuStreamGetCtx", site.blas.queueHandle(), context);
    cuda().call("cuCtxSetCurrent", context.get(JAVA_LONG, 0));
  }

  private static Library cuda() {
    return Library.load("libcuda.so.1", "nvcuda.dll").orElseThrow();
  }

  static Library openCl() {
    return Library.load(
            "libOpenCL.so.1", "OpenCL.dll", "/System/Library/Frameworks/OpenCL.framework/OpenCL")
        .orElseThrow();
  }
}
