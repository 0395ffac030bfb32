package dev.jetblast.conformance;

import dev.jetblast.Backend;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import java.util.List;
import java.util.stream.Stream;

/** What the suite runs on: the device that JETBLAST_DEVICE names, or else all that are present. */
public final class Targets {
  /** Whether there is time for more than the quick check: under CI, and in the long proofs. */
  public static final boolean THOROUGH =
      System.getenv("CI") != null || Boolean.getBoolean("jetblast.long");

  /** One type of each kind: narrow, real, and complex in double. */
  private static final String FEW_TYPES = "F16|F32|C64";

  /** A device and an element type. */
  public record Target(Device device, ElementType type) {
    @Override
    public String toString() {
      return device.id() + " " + type;
    }

    /**
     * How many random cases to draw. OpenCL on a CPU takes a second or two to compile each kernel
     * that a case may need, so it gets fewer.
     */
    int cases(int plenty) {
      return compilesSlowly() ? Math.max(2, plenty / 8) : plenty;
    }

    boolean compilesSlowly() {
      return device.backend() == Backend.OPENCL && !device.isGpu();
    }
  }

  private Targets() {}

  public static List<Device> devices() {
    return System.getenv("JETBLAST_DEVICE") == null ? Device.all() : List.of(Device.best());
  }

  /** The devices that run compiled kernels. */
  public static List<Device> accelerators() {
    return devices().stream().filter(device -> device.backend() != Backend.CPU).toList();
  }

  /** Every type that the pattern in -Djetblast.types matches, on every device. */
  static Stream<Target> all() {
    return devices().stream()
        .flatMap(
            device ->
                ElementType.all().stream()
                    .filter(device::supports)
                    .map(type -> new Target(device, type)))
        .filter(target -> target.type.toString().matches(types(target)));
  }

  /** In the quick check a slow compiler gets only a few types. */
  private static String types(Target target) {
    boolean few = target.compilesSlowly() && !THOROUGH;
    return System.getProperty("jetblast.types", few ? FEW_TYPES : ".*");
  }

  /** In the types that CI adds, a slow compiler gets only one kernel for each routine. */
  static boolean getsAllKernels(Target target) {
    return target.type.toString().matches(System.getProperty("jetblast.types", FEW_TYPES));
  }
}
