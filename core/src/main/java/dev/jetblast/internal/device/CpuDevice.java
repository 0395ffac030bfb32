package dev.jetblast.internal.device;

import com.sun.management.OperatingSystemMXBean;
import dev.jetblast.internal.cpu.CpuExecutor;
import dev.jetblast.internal.cpu.Startup;
import java.lang.management.ManagementFactory;
import java.util.List;

/** The host's cores. */
final class CpuDevice extends PhysicalDevice {
  CpuDevice() {
    super("cpu", System.getProperty("os.arch").concat(" host"), false, true);
    Startup.begin();
  }

  @Override
  public long memoryBytes() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
  }

  @Override
  public List<String> features() {
    return CpuExecutor.features();
  }

  @Override
  public ManagedQueue open() {
    return new ManagedQueue(new CpuExecutor());
  }
}
