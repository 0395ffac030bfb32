package dev.jetblast.cli;

import dev.jetblast.Backend;
import dev.jetblast.Device;
import java.io.PrintWriter;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "devices", description = "List the devices, and say why any back end has none.")
final class DevicesCommand implements Runnable {
  @Spec CommandSpec spec = CommandSpec.create();

  @Override
  public void run() {
    PrintWriter out = spec.commandLine().getOut();
    for (Device device : Device.all()) {
      out.printf(
          Locale.ROOT,
          "%-9s %s; %.1f GiB; %s%n",
          device.id(),
          device.name(),
          device.memoryBytes() / 0x1p30,
          String.join(", ", device.features()));
    }
    for (Backend backend : Backend.values()) {
      Device.whyUnavailable(backend)
          .ifPresent(
              reason ->
                  out.printf(
                      "%-9s unavailable: %s%n", backend.name().toLowerCase(Locale.ROOT), reason));
    }
    out.println("default: " + Device.best().id());
  }
}
