package dev.jetblast.internal.driver.opencl;

import static dev.jetblast.internal.driver.opencl.OpenCl.call;
import static dev.jetblast.internal.driver.opencl.OpenCl.number;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.DriverException;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.driver.Driver.Kernel;
import dev.jetblast.internal.store.CodeCache;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Builds kernels for one device of a context, from source or from the cache on disk. */
final class OpenClPrograms {
  private static final int CL_DEVICE_SINGLE_FP_CONFIG = 0x101B;
  private static final int CL_FP_FMA = 1 << 5;
  private static final int CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7;
  private static final int CL_PROGRAM_NUM_DEVICES = 0x1162;
  private static final int CL_PROGRAM_DEVICES = 0x1163;
  private static final int CL_PROGRAM_BINARY_SIZES = 0x1165;
  private static final int CL_PROGRAM_BINARIES = 0x1166;
  private static final int CL_PROGRAM_BUILD_LOG = 0x1183;
  private static final int CL_KERNEL_WORK_GROUP_SIZE = 0x11B0;
  private static final int CL_KERNEL_LOCAL_MEM_SIZE = 0x11B2;

  private static final int MOST_ATTEMPTS = 3;

  private final OpenCl cl;
  private final long context;
  private final long device;
  private final DeviceTraits traits;
  private final Platform platform;
  private final String options;

  OpenClPrograms(OpenCl cl, long context, long device, Platform platform, DeviceTraits traits) {
    this.cl = cl;
    this.context = context;
    this.device = device;
    this.traits = traits;
    this.platform = platform;
    long single = number(cl.getDeviceInfo, device, CL_DEVICE_SINGLE_FP_CONFIG);
    boolean exact = (single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    int hasFma = (single & CL_FP_FMA) != 0 ? 1 : 0;
    // Some compilers print their warnings to the process's own error stream.
    options =
        "-w -DHAS_FMA="
            + hasFma
            + platform.buildOptions()
            + (exact ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
  }

  Kernel compile(String name, String source) {
    if (platform.keepsItsKernels()) {
      return fromSource(name, source);
    }
    String key =
        CodeCache.key(traits.name(), traits.driverVersion(), platform.version(), options, source);
    return CodeCache.USER
        .load(key, binary -> fromBinary(name, binary))
        .orElseGet(
            () -> {
              Kernel kernel = fromSource(name, source);
              CodeCache.USER.store(key, () -> binaryOf(kernel.module()));
              return kernel;
            });
  }

  private Kernel fromSource(String name, String source) {
    try (Arena arena = Arena.ofConfined()) {
      long sources = list(arena, arena.allocateFrom(source).address());
      return build(name, OpenCl.create(cl.createProgramWithSource, context, 1, sources, 0));
    }
  }

  private Kernel fromBinary(String name, byte[] binary) {
    try (Arena arena = Arena.ofConfined()) {
      long devices = list(arena, device);
      long sizes = list(arena, binary.length);
      long binaries = list(arena, arena.allocateFrom(JAVA_BYTE, binary).address());
      return build(
          name, OpenCl.create(cl.createProgramWithBinary, context, 1, devices, sizes, binaries, 0));
    }
  }

  private Kernel build(String name, long program) {
    try (Arena arena = Arena.ofConfined()) {
      long devices = list(arena, device);
      long flags = arena.allocateFrom(options).address();
      long status;
      int attempts = 0;
      // When a signal of the JVM's reaches LLVM's crash handler, that deletes the files of the
      // build and uninstalls itself. Nothing then tells this failure from a real one.
      do {
        status = cl.buildProgram.call(program, 1, devices, flags, 0, 0);
      } while (status != 0 && ++attempts < MOST_ATTEMPTS);
      if (status != 0) {
        String log = OpenCl.text(cl.getProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
        throw new DriverException(
            cl.buildProgram.name(), ErrorNames.of((int) status), name + ":\n" + log);
      }
      long kernel =
          OpenCl.create(cl.createKernel, program, arena.allocateFrom(Driver.ENTRY_POINT).address());
      long threads = number(cl.getKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
      return new Kernel(program, kernel, (int) threads, localBytes(name, kernel));
    } catch (DriverException failure) {
      cl.releaseProgram.call(program);
      throw failure;
    }
  }

  /**
   * Some drivers add local memory of their own, and find out only at the launch that it is full.
   * NVIDIA's counts 16 bytes that lie outside the limit.
   */
  private int localBytes(String name, long kernel) {
    long bytes = number(cl.getKernelWorkGroupInfo, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE);
    if (bytes > traits.sharedBytes() && traits.computeCapability() == 0) {
      cl.releaseKernel.call(kernel);
      String reason =
          name + " takes " + bytes + " bytes of local memory, of " + traits.sharedBytes();
      throw new DriverException(cl.createKernel.name(), "CL_OUT_OF_RESOURCES", "", reason);
    }
    return (int) bytes;
  }

  /** A program has a binary for each device of its context, and a caller's may have several. */
  private byte[] binaryOf(long program) {
    try (Arena arena = Arena.ofConfined()) {
      long count = number(cl.getProgramInfo, program, CL_PROGRAM_NUM_DEVICES);
      MemorySegment devices = fill(program, CL_PROGRAM_DEVICES, arena.allocate(JAVA_LONG, count));
      MemorySegment sizes =
          fill(program, CL_PROGRAM_BINARY_SIZES, arena.allocate(JAVA_LONG, count));
      MemorySegment binaries = arena.allocate(JAVA_LONG, count);
      MemorySegment ours = MemorySegment.NULL;
      for (long index = 0; index < count; index++) {
        MemorySegment room = arena.allocate(sizes.getAtIndex(JAVA_LONG, index));
        binaries.setAtIndex(JAVA_LONG, index, room.address());
        ours = devices.getAtIndex(JAVA_LONG, index) == device ? room : ours;
      }
      fill(program, CL_PROGRAM_BINARIES, binaries);
      return ours.toArray(JAVA_BYTE);
    }
  }

  private MemorySegment fill(long program, int property, MemorySegment table) {
    call(cl.getProgramInfo, program, property, table.byteSize(), table.address(), 0);
    return table;
  }

  private static long list(Arena arena, long only) {
    return arena.allocateFrom(JAVA_LONG, only).address();
  }
}
