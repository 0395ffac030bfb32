package dev.jetblast.internal.driver.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.DriverException;
import dev.jetblast.internal.driver.Adapter;
import dev.jetblast.internal.driver.BackendUnavailableException;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.driver.Inventory;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** An OpenCL device. */
public final class OpenClAdapter implements Adapter {
  private static final long CL_DEVICE_TYPE_GPU = 4;
  private static final long CL_DEVICE_TYPE_ALL = 0xFFFFFFFFL;
  private static final int CL_DEVICE_TYPE = 0x1000;
  private static final int CL_DEVICE_MAX_COMPUTE_UNITS = 0x1002;
  private static final int CL_DEVICE_MAX_WORK_GROUP_SIZE = 0x1004;
  private static final int CL_DEVICE_MAX_MEM_ALLOC_SIZE = 0x1010;
  private static final int CL_DEVICE_GLOBAL_MEM_SIZE = 0x101F;
  private static final int CL_DEVICE_LOCAL_MEM_SIZE = 0x1023;
  private static final int CL_DEVICE_COMPILER_AVAILABLE = 0x1028;
  private static final int CL_DEVICE_NAME = 0x102B;
  private static final int CL_DEVICE_VENDOR = 0x102C;
  private static final int CL_DRIVER_VERSION = 0x102D;
  private static final int CL_DEVICE_VERSION = 0x102F;
  private static final int CL_DEVICE_EXTENSIONS = 0x1030;
  private static final int CL_DEVICE_HOST_UNIFIED_MEMORY = 0x1035;
  private static final int CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV = 0x4000;
  private static final int CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV = 0x4001;
  private static final int CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV = 0x4005;

  private final OpenCl cl;
  private final long device;
  private final Platform platform;
  private final DeviceTraits traits;

  private OpenClAdapter(OpenCl cl, Platform platform, long device) {
    this.cl = cl;
    this.device = device;
    this.platform = platform;
    String extensions = text(CL_DEVICE_EXTENSIONS);
    boolean nvidia = extensions.contains("cl_nv_device_attribute_query");
    boolean gpu = (number(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
    long major = nvidia ? number(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) : 0;
    long minor = nvidia ? number(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV) : 0;
    traits =
        new DeviceTraits(
            DeviceTraits.Language.OPENCL,
            text(CL_DEVICE_NAME),
            text(CL_DEVICE_VENDOR),
            text(CL_DRIVER_VERSION),
            gpu,
            number(CL_DEVICE_GLOBAL_MEM_SIZE),
            (int) number(CL_DEVICE_MAX_COMPUTE_UNITS),
            (int) (10 * major + minor),
            (int) number(CL_DEVICE_MAX_WORK_GROUP_SIZE),
            (int) Math.min(number(CL_DEVICE_LOCAL_MEM_SIZE), Integer.MAX_VALUE),
            platform.mostGroups(),
            extensions.contains("cl_khr_fp64"),
            number(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
            // Only NVIDIA says whether a GPU has a watchdog.
            nvidia ? number(CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV) != 0 : gpu);
  }

  /**
   * Loads OpenCL and lists the usable devices of all platforms. A broken platform hides no other.
   *
   * @throws BackendUnavailableException if there is no loader or no driver
   */
  public static Inventory discover() {
    OpenCl cl = new OpenCl();
    long[] platforms = OpenCl.handles(cl.getPlatformIds, ErrorNames.CL_PLATFORM_NOT_FOUND_KHR);
    if (platforms.length == 0) {
      throw new BackendUnavailableException(
          "the OpenCL loader found no working driver; install your GPU's, or PoCL for the CPU");
    }
    SortedMap<Integer, Adapter> adapters = new TreeMap<>();
    List<String> omissions = new ArrayList<>();
    for (long handle : platforms) {
      try {
        Platform platform = Platform.of(cl, handle);
        platform.beforeListingDevices();
        long[] devices =
            OpenCl.handles(
                cl.getDeviceIds, ErrorNames.CL_DEVICE_NOT_FOUND, handle, CL_DEVICE_TYPE_ALL);
        if (devices.length == 0) {
          omissions.add(platform.whyNoDevice());
        }
        for (long device : devices) {
          OpenClAdapter adapter = new OpenClAdapter(cl, platform, device);
          adapter
              .whyUnusable()
              .ifPresentOrElse(
                  reason -> omissions.add(adapter.traits.name() + " " + reason),
                  () -> adapters.put(adapters.size(), adapter));
        }
      } catch (DriverException broken) {
        omissions.add("an OpenCL driver is broken: " + broken.getMessage());
      }
    }
    return new Inventory(adapters, omissions);
  }

  /**
   * Why the device is unusable, if it is. Calling a function of OpenCL 1.2 on an older driver would
   * crash the process.
   */
  private Optional<String> whyUnusable() {
    String version = text(CL_DEVICE_VERSION);
    if (version.matches("OpenCL 1\\.[01]\\b.*")) {
      return Optional.of("has " + version + ", but 1.2 or later is needed");
    }
    return number(CL_DEVICE_COMPILER_AVAILABLE) == 0
        ? Optional.of("has no OpenCL compiler")
        : Optional.empty();
  }

  private long number(int property) {
    return OpenCl.number(cl.getDeviceInfo, device, property);
  }

  private String text(int property) {
    return OpenCl.text(cl.getDeviceInfo, device, property);
  }

  @Override
  public DeviceTraits traits() {
    return traits;
  }

  @Override
  public boolean isIntegrated() {
    return number(CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
  }

  @Override
  public Optional<String> unprovenDriver() {
    String driver = platform.name() + " " + traits.driverVersion() + ", " + platform.version();
    return platform.isProven(traits)
        ? Optional.empty()
        : Optional.of(driver + ", on " + traits.name());
  }

  @Override
  public Driver open() {
    try (Arena arena = Arena.ofConfined()) {
      long devices = arena.allocateFrom(JAVA_LONG, device).address();
      return new OpenClDriver(
          OpenCl.create(cl.createContext, 0, 1, devices, 0, 0), device, platform, traits);
    }
  }

  /** Whether a caller's queue is on this device. */
  public boolean owns(long queue) {
    return OpenCl.number(cl.getCommandQueueInfo, queue, OpenClDriver.CL_QUEUE_DEVICE) == device;
  }

  /** The context that a caller's queue belongs to. */
  public long contextOf(long queue) {
    return OpenCl.number(cl.getCommandQueueInfo, queue, OpenClDriver.CL_QUEUE_CONTEXT);
  }

  /** Works in a caller's context, holding a reference to it until the driver is closed. */
  public Driver adopt(long context) {
    OpenCl.call(cl.retainContext, context);
    return new OpenClDriver(context, device, platform, traits);
  }

  /** The context of a driver that this adapter opened or adopted. */
  public static long contextOf(Driver driver) {
    return ((OpenClDriver) driver).context();
  }
}
