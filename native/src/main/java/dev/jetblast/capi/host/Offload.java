package dev.jetblast.capi.host;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DriverException;
import dev.jetblast.capi.call.Call;
import dev.jetblast.capi.table.Role;
import dev.jetblast.capi.table.Type;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends a call to a GPU if that is quicker with the transfers. Only level 3 can be: elsewhere,
 * moving an element costs more than all that is done with it.
 */
final class Offload {
  /** Loading a driver and compiling take about so long, which the host's work has to repay too. */
  private static final double START_SECONDS = 1;

  private final int cores;
  private final Supplier<Optional<Device>> search;
  private final Speeds.Gauge gauge;
  private final Map<Type, Optional<Speeds>> speeds = new EnumMap<>(Type.class);
  private double hostSeconds;
  private boolean searched;
  private @Nullable Copies gpu;

  Offload(int cores, Supplier<Optional<Device>> search, Speeds.Gauge gauge) {
    this.cores = cores;
    this.search = search;
    this.gauge = gauge;
  }

  /** Runs the call and returns true, or leaves it to the host. */
  boolean tryRun(Call call, InPlace host, Work work) {
    if (call.has(Role.X) || !call.has(Role.A) || call.isZero(Role.ALPHA)) {
      return false;
    }
    Cost cost = Cost.of(call, cores);
    Copies chosen = cost.repays(Speeds.UNREACHED) ? choose(call.type(), cost) : null;
    return chosen != null && chosen.tryRun(call, host, work);
  }

  private synchronized @Nullable Copies choose(Type type, Cost cost) {
    hostSeconds += cost.hostSeconds();
    if (!searched && hostSeconds >= START_SECONDS) {
      searched = true;
      gpu = unlessFailing(() -> search.get().map(device -> new Copies(device.open()))).orElse(null);
    }
    if (gpu == null) {
      return null;
    }
    Blas blas = gpu.blas;
    Optional<Speeds> known =
        speeds.computeIfAbsent(
            type,
            _ ->
                blas.device().supports(type.element())
                    ? unlessFailing(() -> Optional.of(gauge.measure(blas, type)))
                    : Optional.empty());
    return known.isPresent() && cost.repays(known.get()) ? gpu : null;
  }

  /** Nobody has asked for the GPU, so one that is full or broken is just not used. */
  private static <T> Optional<T> unlessFailing(Supplier<Optional<T>> action) {
    try {
      return action.get();
    } catch (DriverException failure) {
      return Optional.empty();
    }
  }
}
