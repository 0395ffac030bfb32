package dev.jetblast.internal.driver.opencl;

import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.NativeLibrary;
import java.util.Locale;

/** The OpenCL implementation behind some devices, and what Jetblast does differently for it. */
record Platform(String name, String version) {
  private static final int CL_PLATFORM_VERSION = 0x0901;
  private static final int CL_PLATFORM_NAME = 0x0902;

  /** A global size that fits in 31 bits is safe on devices with 32-bit addresses too. */
  private static final long MOST_GROUPS = Integer.MAX_VALUE / DeviceTraits.MOST_THREADS;

  /**
   * Where groups are counted along the third dimension, PoCL compiles a kernel that assumes fewer
   * than 65,535 of them.
   */
  private static final long MOST_NARROW_GROUPS = 65_534;

  /** Turns off what PoCL does wrong, since loading OpenCL loads every driver that is installed. */
  static void beforeLoading() {
    // It would take over SIGFPE, after which Java's integer division by zero no longer throws.
    NativeLibrary.setVariable("POCL_SIGFPE_HANDLER", "0", true);
    // Version 7 would repeat a load after a barrier rather than keep its value, which by then may
    // have been overwritten.
    NativeLibrary.setVariable("POCL_PREGION_VALUE_REMAT", "0", true);
  }

  static Platform of(OpenCl cl, long platform) {
    return new Platform(
        OpenCl.text(cl.getPlatformInfo, platform, CL_PLATFORM_NAME),
        OpenCl.text(cl.getPlatformInfo, platform, CL_PLATFORM_VERSION));
  }

  /** Whether the conformance suite has passed on this driver and version. The README lists them. */
  boolean isProven(DeviceTraits device) {
    String driver = device.driverVersion();
    return switch (name) {
      case "NVIDIA CUDA" -> driver.startsWith("580.");
      case "Portable Computing Language" ->
          !device.gpu() && driver.matches("(3\\.1|5\\.0|6\\.0|7\\.1)\\b.*");
      case "Intel(R) OpenCL" -> !device.gpu() && driver.startsWith("2026.22.");
      default -> false;
    };
  }

  String whyNoDevice() {
    return isPocl("\\d+")
        ? "PoCL reports no device, as it does when it cannot write its cache in the home folder; set POCL_CACHE_DIR to a folder that can be written"
        : "the OpenCL driver " + name + " reports no device";
  }

  /** Chooses how the platform compiles, before it starts its devices and their threads. */
  void beforeListingDevices() {
    if (losesValuesAtBarriers()) {
      NativeLibrary.setVariable("POCL_WORK_GROUP_METHOD", "cbs", true);
    }
  }

  /**
   * With their default method, PoCL 5 and 6 now and then compile a kernel so that its threads share
   * a value that each should keep across a barrier. The same source is right the next time, so no
   * way of writing it is safe.
   */
  boolean losesValuesAtBarriers() {
    return isPocl("[56]");
  }

  /** Defining the include guard of PoCL's header skips it, in favour of our short builtins.h. */
  String buildOptions() {
    String header = isPocl("3") ? " -D_OPENCL_H_ -DWITHOUT_DRIVER_HEADER" : "";
    return " -DGROUP_AXIS=" + groupAxis() + header;
  }

  /** PoCL has a cache of its own, and would compile each kernel again to hand out a binary. */
  boolean keepsItsKernels() {
    return version.toLowerCase(Locale.ROOT).contains("pocl")
        && !"0".equals(System.getenv("POCL_KERNEL_CACHE"));
  }

  /**
   * The dimension of a launch that counts its groups.
   *
   * <p>Before version 6, PoCL loads a kernel again for each launch that is wider than those before.
   * If two queues then run two such copies at once, it releases the wrong one and aborts the
   * process. Groups along the third dimension do not count as width, so one copy serves them all.
   */
  int groupAxis() {
    return isPocl("[1-5]") ? 2 : 0;
  }

  long mostGroups() {
    return groupAxis() == 0 ? MOST_GROUPS : MOST_NARROW_GROUPS;
  }

  private boolean isPocl(String majorVersions) {
    return version.matches("(?i).*\\bpocl " + majorVersions + "\\..*");
  }
}
