package dev.jetblast;

import dev.jetblast.internal.driver.BackendUnavailableException;
import dev.jetblast.internal.driver.Inventory;
import dev.jetblast.internal.driver.cuda.CudaAdapter;
import dev.jetblast.internal.driver.opencl.OpenClAdapter;
import dev.jetblast.internal.store.Warnings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The devices of one back end, and why others are left out. It is loaded when first asked for. */
record Discovery(List<Device> devices, List<String> omissions) {
  private static final Map<Backend, Discovery> KNOWN = new ConcurrentHashMap<>();

  static Discovery of(Backend backend) {
    return KNOWN.computeIfAbsent(
        backend,
        _ ->
            switch (backend) {
              case CUDA -> search(backend, CudaAdapter::discover);
              case OPENCL -> search(backend, OpenClAdapter::discover);
              case CPU -> new Discovery(List.of(new CpuDevice()), List.of());
            });
  }

  static String prefix(Backend backend) {
    return backend.name().toLowerCase(Locale.ROOT);
  }

  private static Discovery search(Backend backend, Supplier<Inventory> source) {
    try {
      Inventory found = source.get();
      List<Device> devices = new ArrayList<>();
      found
          .adapters()
          .forEach(
              (number, adapter) ->
                  devices.add(new GpuDevice(backend, prefix(backend) + ":" + number, adapter)));
      return new Discovery(devices, found.omissions());
    } catch (BackendUnavailableException | DriverException unavailable) {
      return new Discovery(List.of(), List.of(String.valueOf(unavailable.getMessage())));
    } catch (IllegalCallerException denied) {
      return new Discovery(
          List.of(), List.of("native access is denied; start Java with --enable-native-access"));
    }
  }

  /** Says which devices there are, and why there are no more. */
  String summary() {
    List<String> parts = new ArrayList<>(omissions);
    if (!devices.isEmpty()) {
      parts.addFirst(
          devices.stream()
              .map(Device::id)
              .collect(Collectors.joining(", ", "this back end has ", "")));
    }
    return parts.stream().distinct().collect(Collectors.joining("; "));
  }

  /**
   * The first GPU with memory of its own, else the first integrated one, passing over those that
   * fail their check. A back end is asked only if those before it have no discrete GPU.
   */
  static Optional<Device> bestGpu(List<Supplier<List<Device>>> backends) {
    for (boolean integrated : List.of(false, true)) {
      for (Supplier<List<Device>> backend : backends) {
        for (Device device : backend.get()) {
          if (device instanceof GpuDevice gpu && gpu.isGpu() && gpu.isIntegrated() == integrated) {
            Optional<String> refusal = gpu.refusal();
            if (refusal.isEmpty()) {
              return Optional.of(gpu);
            }
            Warnings.once(gpu, "Jetblast passes over " + gpu + ": " + refusal.get());
          }
        }
      }
    }
    return Optional.empty();
  }
}
