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
  private final InPlaceCalls host = new InPlaceCalls();

  /** The device that the user has named, unless that is {@code cpu}. */
  private final @Nullable StagedCalls named;

  /** Null if the user has named a device. */
  private final @Nullable Offload offload;

  Router() {
    boolean automatic = Objects.requireNonNullElse(System.getenv("JETBLAST_DEVICE"), "").isBlank();
    Device device = automatic ? null : Device.best();
    named =
        device == null || device.backend() == Backend.CPU ? null : new StagedCalls(device.open());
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
    // A routine without n, such as rotg, works on a few scalars and has no kernel.
    if (named != null && call.has(Role.N)) {
      named.run(call, host, work);
    } else if (offload == null || !offload.tryRun(call, host, work)) {
      host.run(call, work);
    }
  }
}
