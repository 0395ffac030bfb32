package dev.jetblast.cli.bench;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.Blas;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** CUDA and OpenCL, for the calls that the benchmark makes without Jetblast. */
final class Drivers {
  private Drivers() {}

  /** Direct calls of CUDA and cuBLAS need the context to be current. */
  static void makeContextCurrent(Blas blas) {
    MemorySegment context = Arena.ofAuto().allocate(JAVA_LONG);
    cuda().call("cuStreamGetCtx", blas.queueHandle(), context);
    cuda().call("cuCtxSetCurrent", context.get(JAVA_LONG, 0));
  }

  static Library cuda() {
    return Library.load("libcuda.so.1", "nvcuda.dll").orElseThrow();
  }

  static Library openCl() {
    return Library.load(
            "libOpenCL.so.1", "OpenCL.dll", "/System/Library/Frameworks/OpenCL.framework/OpenCL")
        .orElseThrow();
  }
}
