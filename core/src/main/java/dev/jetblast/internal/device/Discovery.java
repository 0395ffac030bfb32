package dev.jetblast.internal.device;

import dev.jetblast.DriverException;
import dev.jetblast.internal.driver.BackendUnavailableException;
import dev.jetblast.internal.driver.Inventory;
import dev.jetblast.internal.driver.cuda.CudaAdapter;
import dev.jetblast.internal.driver.opencl.OpenClAdapter;
import dev.jetblast.internal.store.Warnings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The devices of one back end, and why others are left out. It is loaded when first asked for. */
public record Discovery(List<PhysicalDevice> devices, List<String> omissions) {
  private static final Map<String, Discovery> KNOWN = new ConcurrentHashMap<>();

  /** The devices whose ids start with {@code cuda}, {@code opencl} or {@code cpu}. */
  public static Discovery of(String backend) {
    return switch (backend) {
      case "cuda" -> KNOWN.computeIfAbsent(backend, _ -> search(backend, CudaAdapter::discover));
      case "opencl" ->
          KNOWN.computeIfAbsent(backend, _ -> search(backend, OpenClAdapter::discover));
      default -> Host.FOUND;
    };
  }

  /** Made lazily by a holder class, which loads faster than a program's first lambda links. */
  private static final class Host {
    static final Discovery FOUND = new Discovery(List.of(new CpuDevice()), List.of());
  }

  private static Discovery search(String backend, Supplier<Inventory> source) {
    try {
      Inventory found = source.get();
      List<PhysicalDevice> devices = new ArrayList<>();
      found
          .adapters()
          .forEach(
              (number, adapter) -> devices.add(new GpuDevice(backend + ":" + number, adapter)));
      return new Discovery(devices, found.omissions());
    } catch (BackendUnavailableException | DriverException unavailable) {
      return new Discovery(List.of(), List.of(String.valueOf(unavailable.getMessage())));
    } catch (IllegalCallerException denied) {
      return new Discovery(
          List.of(), List.of("native access is denied; start Java with --enable-native-access"));
    }
  }

  /**
   * The device with an id.
   *
   * @throws IllegalArgumentException if it is absent or refused
   */
  public PhysicalDevice require(String id) {
    for (PhysicalDevice device : devices) {
      if (device.id.equals(id)) {
        Optional<String> refusal = device.refusal();
        if (refusal.isPresent()) {
          throw new IllegalArgumentException(device + " is refused: " + refusal.get());
        }
        return device;
      }
    }
    throw new IllegalArgumentException("there is no device " + id + ": " + summary());
  }

  /** Says which devices there are, and why there are no more. */
  public String summary() {
    List<String> parts = new ArrayList<>(omissions);
    if (!devices.isEmpty()) {
      parts.addFirst(
          devices.stream()
              .map(device -> device.id)
              .collect(Collectors.joining(", ", "this back end has ", "")));
    }
    return parts.stream().distinct().collect(Collectors.joining("; "));
  }

  /**
   * The first GPU with memory of its own, else the first integrated one, passing over those that
   * fail their check. A back end is asked only if those before it have no discrete GPU.
   */
  public static Optional<PhysicalDevice> bestGpu(List<Supplier<List<PhysicalDevice>>> backends) {
    for (boolean integrated : List.of(false, true)) {
      for (Supplier<List<PhysicalDevice>> backend : backends) {
        for (PhysicalDevice device : backend.get()) {
          if (device instanceof GpuDevice gpu && gpu.isGpu && gpu.isIntegrated() == integrated) {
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
