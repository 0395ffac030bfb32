package dev.jetblast.internal.driver.cuda;

import dev.jetblast.internal.driver.NativeLibrary;
import java.io.File;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the newest NVRTC for each GPU. A driver runs no code from a later major version than its
 * own, and releases drop old GPUs, as 13 does all before Turing.
 */
final class NvrtcSearch {
  static final int OLDEST_MAJOR = 12;

  private final int driverMajor;

  /** The copies of each major version, the newest first. They are loaded only when needed. */
  private final Map<Integer, List<Nvrtc>> installed = new HashMap<>();

  NvrtcSearch(int driverMajor) {
    this.driverMajor = driverMajor;
  }

  Optional<Nvrtc> newestFor(int computeCapability) {
    for (int major = driverMajor; major >= OLDEST_MAJOR; major--) {
      for (Nvrtc nvrtc : installed.computeIfAbsent(major, NvrtcSearch::load)) {
        if (nvrtc.compilesFor(computeCapability)) {
          return Optional.of(nvrtc);
        }
      }
    }
    return Optional.empty();
  }

  /** Says why {@link #newestFor} has found none. */
  String whyNone(String gpu, int computeCapability) {
    List<String> versions =
        installed.values().stream().flatMap(List::stream).map(Nvrtc::version).distinct().toList();
    String problem =
        versions.isEmpty()
            ? "NVRTC was not found"
            : "NVRTC %s cannot compile for sm_%s"
                .formatted(String.join(" and ", versions), computeCapability);
    return "the NVIDIA driver (CUDA %s) is installed, but %s; install a CUDA toolkit for %s, 12 or later and no newer than the driver, or set CUDA_HOME"
        .formatted(driverMajor, problem, gpu);
  }

  private static List<Nvrtc> load(int major) {
    List<Nvrtc> found = new ArrayList<>();
    for (String folder : folders()) {
      NativeLibrary.load(folder + "libnvrtc.so." + major, folder + "nvrtc64_" + major + "0_0.dll")
          .ifPresent(library -> found.add(new Nvrtc(library, folder)));
    }
    found.sort(Comparator.comparingInt(Nvrtc::minor).reversed());
    return found;
  }

  /** The library path comes first: once a copy is loaded, its bare name finds only that copy. */
  private static List<String> folders() {
    Stream<String> toolkits =
        Stream.of(System.getenv("CUDA_HOME"), System.getenv("CUDA_PATH"), "/usr/local/cuda")
            .filter(Objects::nonNull)
            .flatMap(
                home ->
                    Stream.of("lib64", "lib", "bin", "bin/x64")
                        .map(folder -> new File(home, folder).getPath() + File.separator));
    return Stream.concat(Stream.of(""), toolkits).distinct().toList();
  }
}
