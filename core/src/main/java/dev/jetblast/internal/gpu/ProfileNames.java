package dev.jetblast.internal.gpu;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.store.Tuning;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the profiles of a CUDA or OpenCL device are called. */
final class ProfileNames {
  /** AMD's drivers name the instruction set, as in {@code gfx90a:sramecc+:xnack-}. */
  private static final Pattern AMD_ARCHITECTURE = Pattern.compile("gfx[0-9a-f]+");

  private ProfileNames() {}

  /** The names for the device, for its architecture if that is known, and for its vendor. */
  static List<String> of(DeviceTraits device) {
    String backend = device.language().name();
    List<String> names = new ArrayList<>(List.of(Tuning.name(backend, device.name())));
    Matcher amd = AMD_ARCHITECTURE.matcher(device.name());
    if (!device.gpu()) {
      // AMD and Intel make GPUs too, whose profiles would not suit.
      names.add(Tuning.name(backend, "cpu", System.getProperty("os.arch")));
    } else if (device.computeCapability() > 0) {
      names.add(Tuning.name(backend, "sm" + device.computeCapability()));
    } else if (amd.find()) {
      names.add(Tuning.name(backend, amd.group()));
    }
    names.add(Tuning.name(backend, device.gpu() ? vendor(device) : "cpu"));
    return names.stream().distinct().toList();
  }

  /** Mesa reports itself as the vendor, and Apple's drivers serve others' GPUs too. */
  private static String vendor(DeviceTraits device) {
    for (String word : Tuning.name(device.name(), device.vendor()).split("-", -1)) {
      if (word.matches("nvidia|amd|intel|apple")) {
        return word;
      } else if (word.matches("advanced|radeon")) {
        return "amd";
      } else if (word.matches("arm|mali|qualcomm|adreno|imagination|powervr|vivante|broadcom")) {
        return "mobile";
      }
    }
    return device.vendor();
  }
}
