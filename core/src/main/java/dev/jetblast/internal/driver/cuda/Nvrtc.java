package dev.jetblast.internal.driver.cuda;

import static dev.jetblast.internal.driver.NativeLibrary.output;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.DriverException;
import dev.jetblast.internal.driver.BackendUnavailableException;
import dev.jetblast.internal.driver.NativeLibrary;
import dev.jetblast.internal.driver.NativeLibrary.Function;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** NVIDIA's run-time compiler, which comes with the toolkit and not with the driver. */
final class Nvrtc {
  static final int OLDEST_MAJOR = 12;

  private final Function getErrorString;
  private final Function createProgram;
  private final Function compileProgram;
  private final Function getProgramLogSize;
  private final Function getProgramLog;
  private final Function getCubinSize;
  private final Function getCubin;
  private final Function destroyProgram;
  private final String version;
  private final List<Integer> targets;
  private volatile boolean initialised;

  private Nvrtc(NativeLibrary library) {
    getErrorString = library.function("nvrtcGetErrorString", "p:i");
    createProgram = library.function("nvrtcCreateProgram", "i:pppipp");
    compileProgram = library.function("nvrtcCompileProgram", "i:pip");
    getProgramLogSize = library.function("nvrtcGetProgramLogSize", "i:pp");
    getProgramLog = library.function("nvrtcGetProgramLog", "i:pp");
    getCubinSize = library.function("nvrtcGetCUBINSize", "i:pp");
    getCubin = library.function("nvrtcGetCUBIN", "i:pp");
    destroyProgram = library.function("nvrtcDestroyProgram", "i:p");
    Function getVersion = library.function("nvrtcVersion", "i:pp");
    long both = output(slot -> call(getVersion, slot, slot + Integer.BYTES));
    version = (int) both + "." + (both >> Integer.SIZE);
    Function countTargets = library.function("nvrtcGetNumSupportedArchs", "i:p");
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment table = arena.allocate(JAVA_INT, output(slot -> call(countTargets, slot)));
      call(library.function("nvrtcGetSupportedArchs", "i:p"), table.address());
      targets = Arrays.stream(table.toArray(JAVA_INT)).boxed().toList();
    }
  }

  /**
   * Loads the newest compiler that knows the most of these GPUs, and whose machine code a driver of
   * this major version runs. Releases drop old GPUs, as 13 does all before Turing.
   *
   * @throws BackendUnavailableException if none knows any
   */
  static Nvrtc serving(List<Integer> computeCapabilities, int driverMajor) {
    String problem = "NVRTC was not found";
    Nvrtc best = null;
    long most = 0;
    for (int major = driverMajor;
        major >= OLDEST_MAJOR && most < computeCapabilities.size();
        major--) {
      Nvrtc found = NativeLibrary.load(names(major)).map(Nvrtc::new).orElse(null);
      if (found != null) {
        problem =
            "NVRTC " + found.version + " cannot compile for sm_" + computeCapabilities.getFirst();
        long known = computeCapabilities.stream().filter(found.targets::contains).count();
        if (known > most) {
          best = found;
          most = known;
        }
      }
    }
    if (best == null) {
      throw new BackendUnavailableException(
          "the NVIDIA driver (CUDA "
              + driverMajor
              + ") is installed, but "
              + problem
              + "; install a CUDA toolkit for this GPU, 12 or later and no newer than the driver, or set CUDA_HOME");
    }
    return best;
  }

  /** All that shapes the machine code besides the source. */
  String identity(int computeCapability) {
    return "NVRTC " + version + " " + options(computeCapability);
  }

  private static List<String> options(int computeCapability) {
    // wgmma exists only in Hopper's own target.
    String target = "sm_" + computeCapability + (computeCapability == 90 ? "a" : "");
    // Kernels spell out each fused multiply-add, so that all of them round alike.
    return List.of("--gpu-architecture=" + target, "--fmad=false", "--std=c++17");
  }

  /** Compiles to machine code, which lives as long as the arena. */
  MemorySegment compile(Arena arena, String name, String source, int computeCapability) {
    // NVRTC sets up its global state in the first compile, and crashes if others run beside that.
    if (!initialised) {
      synchronized (this) {
        if (!initialised) {
          MemorySegment code = compileNow(arena, name, source, computeCapability);
          initialised = true;
          return code;
        }
      }
    }
    return compileNow(arena, name, source, computeCapability);
  }

  private static List<String> names(int major) {
    List<String> homes =
        Stream.of(System.getenv("CUDA_HOME"), System.getenv("CUDA_PATH"), "/usr/local/cuda")
            .filter(Objects::nonNull)
            .toList();
    List<String> names = new ArrayList<>();
    for (String file : List.of("libnvrtc.so." + major, "nvrtc64_" + major + "0_0.dll")) {
      names.add(file);
      for (String home : homes) {
        for (String folder : List.of("lib64", "lib", "bin", "bin/x64")) {
          names.add(Path.of(home, folder, file).toString());
        }
      }
    }
    return names;
  }

  private MemorySegment compileNow(Arena arena, String name, String source, int computeCapability) {
    List<String> options = options(computeCapability);
    MemorySegment optionTable =
        arena.allocateFrom(
            JAVA_LONG,
            options.stream().mapToLong(option -> arena.allocateFrom(option).address()).toArray());
    MemorySegment slot = arena.allocate(JAVA_LONG);
    call(
        createProgram,
        slot.address(),
        arena.allocateFrom(source).address(),
        arena.allocateFrom(name).address(),
        0,
        0,
        0);
    long program = slot.get(JAVA_LONG, 0);
    try {
      long status = compileProgram.call(program, options.size(), optionTable.address());
      if (status != 0) {
        throw failure(
            compileProgram,
            status,
            fetch(arena, program, getProgramLogSize, getProgramLog).getString(0));
      }
      return fetch(arena, program, getCubinSize, getCubin);
    } finally {
      destroyProgram.call(slot.address());
    }
  }

  private MemorySegment fetch(Arena arena, long program, Function size, Function contents) {
    MemorySegment data = arena.allocate(output(slot -> call(size, program, slot)) + 1, 16);
    call(contents, program, data.address());
    return data;
  }

  private void call(Function function, long... arguments) {
    long status = function.call(arguments);
    if (status != 0) {
      throw failure(function, status, "");
    }
  }

  private DriverException failure(Function function, long status, String log) {
    return new DriverException(
        function.name(), NativeLibrary.string(getErrorString.call(status)), log);
  }
}
