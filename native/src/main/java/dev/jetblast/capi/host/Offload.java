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
 * Sends a call to a GPU if that is faster, transfers included. Only level 3 can gain: in levels 1
 * and 2, moving an element costs more than computing with it.
 */
final class Offload {
  /**
   * About the time to load a driver and compile. No GPU is opened until the host has worked so
   * long.
   */
  private static final double START_SECONDS = 1;

  private final int cores;
  private final Supplier<Optional<Device>> search;
  private final Speeds.Benchmark benchmark;
  private final Map<Type, Optional<Speeds>> speeds = new EnumMap<>(Type.class);
  private double hostSeconds;
  private boolean searched;
  private @Nullable StagedCalls gpu;

  Offload(int cores, Supplier<Optional<Device>> search, Speeds.Benchmark benchmark) {
    this.cores = cores;
    this.search = search;
    this.benchmark = benchmark;
  }

  /** Runs the call and returns true, or leaves it to the host. */
  boolean tryRun(Call call, InPlaceCalls host, Work work) {
    if (call.has(Role.X) || !call.has(Role.A) || call.isZero(Role.ALPHA)) {
      return false;
    }
    Cost cost = Cost.of(call, cores);
    StagedCalls chosen = cost.isFasterOn(Speeds.UPPER_BOUND) ? choose(call.type(), cost) : null;
    return chosen != null && chosen.tryRun(call, host, work);
  }

  private synchronized @Nullable StagedCalls choose(Type type, Cost cost) {
    hostSeconds += cost.hostSeconds();
    if (!searched && hostSeconds >= START_SECONDS) {
      searched = true;
      gpu =
          unlessFailing(() -> search.get().map(device -> new StagedCalls(device.open())))
              .orElse(null);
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
                    ? unlessFailing(() -> Optional.of(benchmark.measure(blas, type)))
                    : Optional.empty());
    return known.isPresent() && cost.isFasterOn(known.get()) ? gpu : null;
  }

  /** The user did not ask for a GPU, so one that is full or broken is passed over. */
  private static <T> Optional<T> unlessFailing(Supplier<Optional<T>> action) {
    try {
      return action.get();
    } catch (DriverException failure) {
      return Optional.empty();
    }
  }
}
