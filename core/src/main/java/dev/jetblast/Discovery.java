package dev.jetblast;

import dev.jetblast.internal.driver.Adapter;
import dev.jetblast.internal.driver.BackendUnavailableException;
import dev.jetblast.internal.driver.cuda.CudaAdapter;
import dev.jetblast.internal.driver.opencl.OpenClAdapter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The devices of one back end, or why it has none. A back end is loaded when first asked for. */
record Discovery(List<Device> devices, @Nullable String problem) {
  private static final Map<Backend, Discovery> KNOWN = new ConcurrentHashMap<>();

  static Discovery of(Backend backend) {
    return KNOWN.computeIfAbsent(
        backend,
        _ ->
            switch (backend) {
              case CUDA -> search(backend, CudaAdapter::discover);
              case OPENCL -> search(backend, OpenClAdapter::discover);
              case CPU -> new Discovery(List.of(new CpuDevice()), null);
            });
  }

  static String prefix(Backend backend) {
    return backend.name().toLowerCase(Locale.ROOT);
  }

  private static Discovery search(Backend backend, Supplier<List<Adapter>> source) {
    try {
      List<Adapter> adapters = source.get();
      return new Discovery(
          IntStream.range(0, adapters.size())
              .<Device>mapToObj(
                  index ->
                      new GpuDevice(backend, prefix(backend) + ":" + index, adapters.get(index)))
              .toList(),
          null);
    } catch (BackendUnavailableException | DriverException unavailable) {
      return new Discovery(List.of(), String.valueOf(unavailable.getMessage()));
    } catch (IllegalCallerException denied) {
      return new Discovery(
          List.of(), "native access is denied; start Java with --enable-native-access");
    }
  }
}
