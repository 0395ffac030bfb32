package dev.jetblast.internal.driver.cuda;

import static dev.jetblast.internal.driver.NativeLibrary.output;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jetblast.DriverException;
import dev.jetblast.internal.driver.NativeLibrary;
import dev.jetblast.internal.driver.NativeLibrary.Function;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;

/** NVIDIA's run-time compiler, which comes with the toolkit and not with the driver. */
final class Nvrtc {

  private final Function getErrorString;
  private final Function createProgram;
  private final Function compileProgram;
  private final Function getProgramLogSize;
  private final Function getProgramLog;
  private final Function getCubinSize;
  private final Function getCubin;
  private final Function destroyProgram;
  private final String folder;
  private final int major;
  private final int minor;
  private final List<Integer> targets;
  private volatile boolean initialised;

  /** The folder ends with a separator, or is empty for the library path. */
  Nvrtc(NativeLibrary library, String folder) {
    this.folder = folder;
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
    major = (int) both;
    minor = (int) (both >> Integer.SIZE);
    Function countTargets = library.function("nvrtcGetNumSupportedArchs", "i:p");
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment table = arena.allocate(JAVA_INT, output(slot -> call(countTargets, slot)));
      call(library.function("nvrtcGetSupportedArchs", "i:p"), table.address());
      targets = Arrays.stream(table.toArray(JAVA_INT)).boxed().toList();
    }
  }

  int minor() {
    return minor;
  }

  String version() {
    return major + "." + minor;
  }

  boolean compilesFor(int computeCapability) {
    return targets.contains(computeCapability);
  }

  /** All that shapes the machine code besides the source. */
  String identity(int computeCapability) {
    return "NVRTC " + version() + " " + options(computeCapability);
  }

  private static List<String> options(int computeCapability) {
    // wgmma exists only in Hopper's own target.
    String target = "sm_" + computeCapability + (computeCapability == 90 ? "a" : "");
    // Kernels spell out each fused multiply-add, so that all of them round alike.
    return List.of("--gpu-architecture=" + target, "--fmad=false", "--std=c++17");
  }

  /** Compiles to machine code. */
  byte[] compile(String name, String source, int computeCapability) {
    // NVRTC sets up its global state in the first compile, and crashes if others run beside that.
    if (!initialised) {
      synchronized (this) {
        if (!initialised) {
          loadBuiltins();
          byte[] code = compileNow(name, source, computeCapability);
          initialised = true;
          return code;
        }
      }
    }
    return compileNow(name, source, computeCapability);
  }

  /**
   * NVRTC asks for this library by its bare name, which finds it only on the library path, through
   * a RUNPATH that NVIDIA's wheels lack, or when it is already loaded.
   */
  private void loadBuiltins() {
    String onLinux = folder + "libnvrtc-builtins.so." + version();
    var _ = NativeLibrary.load(onLinux, folder + "nvrtc-builtins64_" + major + minor + ".dll");
  }

  private byte[] compileNow(String name, String source, int computeCapability) {
    try (Arena arena = Arena.ofConfined()) {
      ToLongFunction<String> text = string -> arena.allocateFrom(string).address();
      long[] options = options(computeCapability).stream().mapToLong(text).toArray();
      MemorySegment slot = arena.allocate(JAVA_LONG);
      call(
          createProgram, slot.address(), text.applyAsLong(source), text.applyAsLong(name), 0, 0, 0);
      long program = slot.get(JAVA_LONG, 0);
      try {
        long table = arena.allocateFrom(JAVA_LONG, options).address();
        long status = compileProgram.call(program, options.length, table);
        if (status != 0) {
          String log = fetch(arena, program, getProgramLogSize, getProgramLog).getString(0);
          throw failure(compileProgram, status, log);
        }
        return fetch(arena, program, getCubinSize, getCubin).toArray(JAVA_BYTE);
      } finally {
        destroyProgram.call(slot.address());
      }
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
