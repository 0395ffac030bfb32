package dev.jetblast;

import dev.jetblast.internal.device.Discovery;
import dev.jetblast.internal.device.PhysicalDevice;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A processor that routines can run on. Instances are unique, hold nothing that needs closing, and
 * may be shared between threads.
 *
 * {@snippet :
 * Device best = Device.best();
 * try (Blas blas = best.open()) {
 *   assert blas.asum(blas.upload(new float[] {1, -2, 3}).asVector()) == 6;
 * }
 * }
 */
public final class Device {
  private static final String VARIABLE = "JETBLAST_DEVICE";
  private static final Map<PhysicalDevice, Device> INSTANCES = new ConcurrentHashMap<>();

  final PhysicalDevice physical;

  private Device(PhysicalDevice physical) {
    this.physical = physical;
  }

  static Device from(PhysicalDevice physical) {
    return INSTANCES.computeIfAbsent(physical, Device::new);
  }

  /**
   * Returns the device that the environment variable {@code JETBLAST_DEVICE} names; without it, the
   * first discrete GPU, else the first integrated one, else the CPU. CUDA comes before OpenCL, and
   * a device whose driver fails its check with known answers is passed over.
   *
   * @return the device
   * @throws IllegalArgumentException if the variable names no device that is present and usable
   */
  public static Device best() {
    String named = System.getenv(VARIABLE);
    if (named != null && !named.isBlank()) {
      try {
        return of(named.strip());
      } catch (IllegalArgumentException absent) {
        throw new IllegalArgumentException(VARIABLE + ": " + absent.getMessage(), absent);
      }
    }
    return Discovery.bestGpu(
            List.of(
                () -> Backend.CUDA.discover().devices(), () -> Backend.OPENCL.discover().devices()))
        .map(Device::from)
        .orElseGet(() -> of("cpu"));
  }

  /**
   * Finds a device by its id, loading no other back end, and never falling back to another device.
   *
   * @param id {@code cpu}, {@code opencl:N} or {@code cuda:N}
   * @return the device
   * @throws IllegalArgumentException if it is not present, or its driver fails the check with known
   *     answers that an unproven one gets; the message says why
   */
  public static Device of(String id) {
    return from(Backend.ofId(id).discover().require(id));
  }

  /** {@return every device that is present: CUDA's, then OpenCL's, then the CPU} */
  public static List<Device> all() {
    return Arrays.stream(Backend.values())
        .flatMap(backend -> backend.discover().devices().stream())
        .map(Device::from)
        .toList();
  }

  /**
   * Explains a back end that has no devices.
   *
   * @param backend the back end
   * @return the reason, in words for the user; empty if it has devices
   */
  public static Optional<String> whyUnavailable(Backend backend) {
    Discovery found = backend.discover();
    return found.devices().isEmpty() ? Optional.of(found.summary()) : Optional.empty();
  }

  /** {@return the id: {@code cpu}, {@code opencl:N} or {@code cuda:N}} */
  public String id() {
    return physical.id;
  }

  /** {@return the kind of device} */
  public Backend backend() {
    return Backend.ofId(id());
  }

  /** {@return the maker's name for the device} */
  public String name() {
    return physical.name;
  }

  /** {@return whether it is a GPU; an OpenCL device may be a CPU} */
  public boolean isGpu() {
    return physical.isGpu;
  }

  /** {@return the size of its memory in bytes} */
  public long memoryBytes() {
    return physical.memoryBytes();
  }

  /** {@return short notes for people on its units, driver and so on; the wording may change} */
  public List<String> features() {
    return physical.features();
  }

  /**
   * Says whether buffers of a type can be made. Only F64 and C64 can be missing, on OpenCL.
   *
   * @param type the element type
   * @return whether the device computes in it
   */
  public boolean supports(ElementType type) {
    return physical.hasDoubles || !type.precision.isDouble();
  }

  /**
   * Opens a new queue. All queues opened this way share their buffers and compiled kernels.
   *
   * @return the queue, which the caller closes
   * @throws DriverException if the driver fails, or has failed its check with known answers
   */
  public Blas open() {
    return new Blas(this, physical.open());
  }

  /** {@return the id and the name} */
  @Override
  public String toString() {
    return physical.toString();
  }
}
