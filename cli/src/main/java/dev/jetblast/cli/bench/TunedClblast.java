package dev.jetblast.cli.bench;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.Device;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The best parameters known for CLBlast's F32 GEMM. They stay in force for the process. */
final class TunedClblast {
  private static final int CL_QUEUE_DEVICE = 0x1091;
  private static final int SINGLE_PRECISION = 32;
  private static final List<String> NAMES =
      List.of(
          "GEMMK KREG KWG KWI MDIMA MDIMC MWG NDIMB NDIMC NWG SA SB STRM STRN VWM VWN"
              .split(" ", -1));
  private static final long[] FOR_H100 = {0, 1, 16, 8, 16, 16, 128, 8, 8, 128, 1, 1, 1, 1, 4, 4};
  private static final long[] FOR_CPU = {1, 4, 1, 1, 4, 4, 64, 16, 16, 64, 0, 0, 0, 0, 8, 4};

  private TunedClblast() {}

  /** Sets them if the peer's device is one that they are for. */
  static void apply(Peer clblast) {
    Device device = clblast.blas().device();
    if (device.isGpu() && !device.name().contains("H100")) {
      return;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment handle = arena.allocate(JAVA_LONG);
      long queue = clblast.blas().queueHandle();
      Drivers.openCl().call("clGetCommandQueueInfo", queue, CL_QUEUE_DEVICE, 8L, handle, 0L);
      MemorySegment names = arena.allocate(ADDRESS, NAMES.size());
      for (int index = 0; index < NAMES.size(); index++) {
        names.setAtIndex(ADDRESS, index, arena.allocateFrom(NAMES.get(index)));
      }
      clblast
          .library()
          .call(
              "CLBlastOverrideParameters",
              handle.get(JAVA_LONG, 0),
              arena.allocateFrom("Xgemm"),
              SINGLE_PRECISION,
              (long) NAMES.size(),
              names,
              arena.allocateFrom(JAVA_LONG, device.isGpu() ? FOR_H100 : FOR_CPU));
    }
  }
}
