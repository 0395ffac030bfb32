package dev.jetblast.internal.device;

import com.sun.management.OperatingSystemMXBean;
import dev.jetblast.internal.cpu.CpuExecutor;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Optional;

/** The host's cores. */
final class CpuDevice implements PhysicalDevice {
  @Override
  public String id() {
    return "cpu";
  }

  @Override
  public String name() {
    return System.getProperty("os.arch") + " host";
  }

  @Override
  public boolean isGpu() {
    return false;
  }

  @Override
  public long memoryBytes() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
  }

  @Override
  public List<String> features() {
    return List.of(
        Runtime.getRuntime().availableProcessors() + " threads", CpuExecutor.vectorSupport());
  }

  @Override
  public boolean hasDoubles() {
    return true;
  }

  @Override
  public Optional<String> refusal() {
    return Optional.empty();
  }

  @Override
  public ManagedQueue open() {
    return new ManagedQueue(new CpuExecutor());
  }
}
