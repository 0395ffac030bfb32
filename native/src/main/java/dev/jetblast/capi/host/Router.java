package dev.jetblast.capi.host;

import dev.jetblast.Backend;
import dev.jetblast.Device;
import dev.jetblast.capi.call.Call;
import dev.jetblast.capi.table.Role;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sends each call to its device. */
final class Router {
  private final InPlace host = new InPlace();

  /** The device that the user has named, unless that is {@code cpu}. */
  private final @Nullable Copies named;

  /** Null if the user has named a device. */
  private final @Nullable Offload offload;

  Router() {
    boolean automatic = Objects.requireNonNullElse(System.getenv("JETBLAST_DEVICE"), "").isBlank();
    Device device = automatic ? null : Device.best();
    named = device == null || device.backend() == Backend.CPU ? null : new Copies(device.open());
    offload =
        automatic
            ? new Offload(
                Runtime.getRuntime().availableProcessors(), Router::bestGpu, Speeds::measure)
            : null;
  }

  private static Optional<Device> bestGpu() {
    return Optional.of(Device.best()).filter(Device::isGpu);
  }

  void run(Call call, Work work) {
    // Without a length a routine is a few operations on scalars, for which there is no kernel.
    if (named != null && call.has(Role.N)) {
      named.run(call, host, work);
    } else if (offload == null || !offload.tryRun(call, host, work)) {
      host.run(call, work);
    }
  }
}
