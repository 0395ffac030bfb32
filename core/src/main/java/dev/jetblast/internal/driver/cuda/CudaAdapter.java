package dev.jetblast.internal.driver.cuda;

import static dev.jetblast.internal.driver.NativeLibrary.output;

import dev.jetblast.internal.driver.Adapter;
import dev.jetblast.internal.driver.BackendUnavailableException;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.driver.Inventory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;

/** A CUDA device. */
public final class CudaAdapter implements Adapter {
  private static final int CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1;
  private static final int CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X = 5;
  private static final int CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16;
  private static final int CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT = 17;
  private static final int CU_DEVICE_ATTRIBUTE_INTEGRATED = 18;
  private static final int CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75;
  private static final int CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76;
  private static final int CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97;
  private static final int NAME_BYTES = 256;

  private final Cuda cuda;
  private final Nvrtc nvrtc;
  private final int device;
  private final DeviceTraits traits;

  private CudaAdapter(Cuda cuda, Nvrtc nvrtc, int device, DeviceTraits traits) {
    this.cuda = cuda;
    this.nvrtc = nvrtc;
    this.device = device;
    this.traits = traits;
  }

  /**
   * Loads the driver and lists its devices.
   *
   * @throws BackendUnavailableException if the driver is missing or too old, or has no device
   */
  public static Inventory discover() {
    Cuda cuda = new Cuda();
    cuda.call(cuda.init, 0);
    int count = (int) output(slot -> cuda.call(cuda.deviceGetCount, slot));
    if (count == 0) {
      throw new BackendUnavailableException("the NVIDIA driver reports no device");
    }
    int version = (int) output(slot -> cuda.call(cuda.driverGetVersion, slot));
    String release = "CUDA " + version / 1000 + "." + version % 1000 / 10;
    if (version / 1000 < NvrtcSearch.OLDEST_MAJOR) {
      throw new BackendUnavailableException(
          "the NVIDIA driver has " + release + "; update it to one with CUDA 12 or later");
    }
    NvrtcSearch compilers = new NvrtcSearch(version / 1000);
    Inventory found = new Inventory(new TreeMap<>(), new ArrayList<>());
    for (int ordinal = 0; ordinal < count; ordinal++) {
      // Ids keep CUDA's numbers, also when a GPU is left out.
      int number = ordinal;
      int device = (int) output(slot -> cuda.call(cuda.deviceGet, slot, number));
      DeviceTraits traits = describe(cuda, device, release);
      Nvrtc nvrtc = compilers.newestFor(traits.computeCapability()).orElse(null);
      if (nvrtc == null) {
        found.omissions().add(compilers.whyNone(traits.name(), traits.computeCapability()));
      } else {
        found.adapters().put(number, new CudaAdapter(cuda, nvrtc, device, traits));
      }
    }
    return found;
  }

  private static DeviceTraits describe(Cuda cuda, int device, String release) {
    IntUnaryOperator attribute = which -> attribute(cuda, device, which);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment name = arena.allocate(NAME_BYTES);
      cuda.call(cuda.deviceGetName, name.address(), NAME_BYTES, device);
      long memory = output(slot -> cuda.call(cuda.deviceTotalMem, slot, device));
      return new DeviceTraits(
          DeviceTraits.Language.CUDA,
          name.getString(0),
          "NVIDIA",
          release,
          true,
          memory,
          attribute.applyAsInt(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
          10 * attribute.applyAsInt(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
              + attribute.applyAsInt(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
          attribute.applyAsInt(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
          attribute.applyAsInt(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
          attribute.applyAsInt(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
          true,
          memory,
          attribute.applyAsInt(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT) != 0);
    }
  }

  @Override
  public DeviceTraits traits() {
    return traits;
  }

  @Override
  public boolean isIntegrated() {
    return attribute(cuda, device, CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0;
  }

  private static int attribute(Cuda cuda, int device, int which) {
    return (int) output(slot -> cuda.call(cuda.deviceGetAttribute, slot, which, device));
  }

  @Override
  public Driver open() {
    return new CudaDriver(cuda, nvrtc, device, traits);
  }
}
