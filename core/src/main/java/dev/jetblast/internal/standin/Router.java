package dev.jetblast.internal.standin;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs each call on the host, or on a GPU where that is measured to be faster. */
public final class Router {
  private final Blas host = Device.of("cpu").open();
  private final StagedCalls copies = new StagedCalls(host);
  private final Offload offload =
      new Offload(
          Runtime.getRuntime().availableProcessors(),
          () -> Optional.of(Device.best()).filter(Device::isGpu),
          Speeds::measure,
          System::nanoTime);

  /** The queue for {@link HostCall#runInPlace}. */
  public Blas host() {
    return host;
  }

  /** Runs a call on whichever device is faster for its cost, and without one on the host. */
  public void run(HostCall call, @Nullable Cost cost) {
    if (cost == null) {
      runOnHost(call);
    } else {
      offload.run(call, cost, () -> runOnHost(call));
    }
  }

  private void runOnHost(HostCall call) {
    try {
      call.runInPlace();
    } catch (IllegalArgumentException overlap) {
      // After the reference's checks, only an overlap is left to refuse, and nothing has been
      // written. BLAS forbids overlap too, but programs do shift vectors with copy.
      copies.run(call);
    }
  }
}
