package dev.jetblast;

import com.sun.management.OperatingSystemMXBean;
import dev.jetblast.internal.cpu.CpuExecutor;
import java.lang.management.ManagementFactory;
import java.util.List;

/** The host. */
final class CpuDevice extends Device {
  @Override
  public String id() {
    return "cpu";
  }

  @Override
  public Backend backend() {
    return Backend.CPU;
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
  public boolean supports(ElementType type) {
    return true;
  }

  @Override
  public Blas open() {
    return new Blas(this, new CpuExecutor(), () -> {});
  }
}
