package dev.jetblast.internal.driver.cuda;

import static dev.jetblast.internal.driver.NativeLibrary.output;

import dev.jetblast.internal.driver.Adapter;
import dev.jetblast.internal.driver.BackendUnavailableException;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;

/** A CUDA device. */
public final class CudaAdapter implements Adapter {
  private static final int MAX_THREADS_PER_BLOCK = 1;
  private static final int MAX_GRID_DIM_X = 5;
  private static final int MULTIPROCESSOR_COUNT = 16;
  private static final int COMPUTE_CAPABILITY_MAJOR = 75;
  private static final int COMPUTE_CAPABILITY_MINOR = 76;
  private static final int MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97;
  private static final int NAME_BYTES = 256;

  private final Cuda cuda;
  private final Nvrtc nvrtc;
  private final int device;
  private final DeviceTraits traits;

  private CudaAdapter(Cuda cuda, Nvrtc nvrtc, int ordinal, int version) {
    this.cuda = cuda;
    this.nvrtc = nvrtc;
    device = (int) output(slot -> cuda.call(cuda.deviceGet, slot, ordinal));
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment name = arena.allocate(NAME_BYTES);
      cuda.call(cuda.deviceGetName, name.address(), NAME_BYTES, device);
      traits =
          new DeviceTraits(
              DeviceTraits.Language.CUDA,
              name.getString(0),
              "NVIDIA",
              "CUDA " + version / 1000 + "." + version % 1000 / 10,
              true,
              output(slot -> cuda.call(cuda.deviceTotalMem, slot, device)),
              attribute(MULTIPROCESSOR_COUNT),
              10 * attribute(COMPUTE_CAPABILITY_MAJOR) + attribute(COMPUTE_CAPABILITY_MINOR),
              attribute(MAX_THREADS_PER_BLOCK),
              attribute(MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
              attribute(MAX_GRID_DIM_X),
              true);
    }
  }

  /**
   * Loads the driver and lists its devices.
   *
   * @throws BackendUnavailableException if there is none, or no compiler for them
   */
  public static List<Adapter> discover() {
    Cuda cuda = new Cuda();
    cuda.call(cuda.init, 0);
    int count = (int) output(slot -> cuda.call(cuda.deviceGetCount, slot));
    if (count == 0) {
      throw new BackendUnavailableException("the NVIDIA driver reports no device");
    }
    int version = (int) output(slot -> cuda.call(cuda.driverGetVersion, slot));
    Nvrtc nvrtc = new Nvrtc(version / 1000);
    return IntStream.range(0, count)
        .<Adapter>mapToObj(ordinal -> new CudaAdapter(cuda, nvrtc, ordinal, version))
        .toList();
  }

  private int attribute(int attribute) {
    return (int) output(slot -> cuda.call(cuda.deviceGetAttribute, slot, attribute, device));
  }

  @Override
  public DeviceTraits traits() {
    return traits;
  }

  @Override
  public Driver open() {
    return new CudaDriver(cuda, nvrtc, device, traits);
  }
}
