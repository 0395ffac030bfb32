package dev.jetblast.cli.bench;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.jetblast.internal.driver.NativeLibrary;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * What a peer says of itself.
 *
 * @param handicap why its times are no fair comparison on this machine; empty if they are
 */
public record PeerVersion(String name, String version, String handicap) {
  /** The vector instructions of x86, by the number that the JVM's UseAVX gives them. */
  private static final List<String> VECTORS = List.of("SSE", "AVX", "AVX2", "AVX-512");

  /** OpenBLAS's kernel sets for each of these but the last. */
  private static final List<String> KERNEL_SETS =
      List.of(
          "Katmai|Coppermine|Northwood|Prescott|Banias|Atom|Core2|Penryn|Dunnington|Nehalem|Athlon"
              + "|Opteron.*|Barcelona|Nano|Bobcat",
          "Sandybridge|Bulldozer|Piledriver|Steamroller",
          "Haswell|Zen|Excavator");

  static PeerVersion of(Peer peer) {
    String name = peer.kind().title;
    Library library = peer.library();
    return switch (peer.kind()) {
      case CUBLAS -> new PeerVersion(name, nvidia(library, "cublasGetProperty"), "");
      case CUSOLVER -> new PeerVersion(name, nvidia(library, "cusolverGetProperty"), "");
      case CLBLAST ->
          new PeerVersion(name, file(library) + "; kernels compiled for the device", "");
      case MKL -> {
        MemorySegment text = Arena.ofAuto().allocate(256);
        library.bind("MKL_Get_Version_String", false, List.of(text, 255)).run();
        yield new PeerVersion(name, text.getString(0).strip(), "");
      }
      case OPENBLAS -> {
        String kernels = library.text("openblas_get_corename");
        String version = library.text("openblas_get_config") + "; kernels for " + kernels;
        yield new PeerVersion(name, version, handicap(kernels, vectorLevel()));
      }
    };
  }

  /** The properties 0, 1 and 2 are the major version, the minor one and the patch level. */
  private static String nvidia(Library library, String function) {
    MemorySegment value = Arena.ofAuto().allocate(JAVA_INT);
    List<String> parts = new ArrayList<>();
    for (int property = 0; property < 3; property++) {
      library.call(function, property, value);
      parts.add(String.valueOf(value.get(JAVA_INT, 0)));
    }
    return String.join(".", parts);
  }

  /** CLBlast has no call for its version, but on Unix the name of its file holds it. */
  private static String file(Library clblast) {
    // The first of the four pointers in a Dl_info is the path.
    MemorySegment info = Arena.ofAuto().allocate(JAVA_LONG, 4);
    try {
      MemorySegment symbol = clblast.symbols().findOrThrow("CLBlastSgemm");
      new Library(NativeLibrary.C.symbols()).bind("dladdr", false, List.of(symbol, info)).run();
      return Path.of(NativeLibrary.string(info.get(JAVA_LONG, 0)))
          .toRealPath()
          .getFileName()
          .toString();
    } catch (Library.RefusedException | IOException unknown) {
      return "unknown version";
    }
  }

  /** Only the JVM for x86 has the option. */
  private static int vectorLevel() {
    var options = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    return System.getProperty("os.arch").matches("amd64|x86_64")
        ? Integer.parseInt(options.getVMOption("UseAVX").getValue())
        : 0;
  }

  static String handicap(String kernels, int vectorLevel) {
    for (int level = 0; level < vectorLevel; level++) {
      if (kernels.matches("(?i)" + KERNEL_SETS.get(level))) {
        return "its kernels use %s, but this processor has %s; set OPENBLAS_CORETYPE, or install a newer OpenBLAS"
            .formatted(VECTORS.get(level), VECTORS.get(vectorLevel));
      }
    }
    return "";
  }
}
