package dev.jetblast.conformance;

import dev.jetblast.Backend;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import java.util.List;
import java.util.stream.Stream;

/** What the suite runs on: the device that JETBLAST_DEVICE names, or else all that are present. */
public final class Targets {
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

    /**
     * Whether the device gets only some types, since it compiles slowly and none were asked for.
     */
    boolean isRationed() {
      return compilesSlowly() && System.getProperty("jetblast.types") == null;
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

  /**
   * The types that the pattern in -Djetblast.types matches, on every device. Without a pattern, a
   * slow compiler gets one type of each kind: narrow, real, and complex in double.
   */
  static Stream<Target> all() {
    return inEveryType()
        .filter(target -> !target.isRationed() || target.type.toString().matches("F16|F32|C64"));
  }

  /** As {@link #all}, for a test that rations the types of a slow compiler itself. */
  static Stream<Target> inEveryType() {
    String types = System.getProperty("jetblast.types", ".*");
    return devices().stream()
        .flatMap(
            device ->
                ElementType.all().stream()
                    .filter(type -> device.supports(type) && type.toString().matches(types))
                    .map(type -> new Target(device, type)));
  }
}
