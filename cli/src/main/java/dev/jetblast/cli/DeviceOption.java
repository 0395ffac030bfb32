package dev.jetblast.cli;

import dev.jetblast.Device;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The choice of device that commands share. */
final class DeviceOption {
  @Option(
      names = "--device",
      paramLabel = "ID",
      description = "cpu, opencl:N or cuda:N. Default: JETBLAST_DEVICE, else the best present.")
  private @Nullable String id;

  Device device() {
    return id == null ? Device.best() : Device.of(id);
  }
}
