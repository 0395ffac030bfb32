package dev.jetblast.proofs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Programs;
import dev.jetblast.internal.driver.Arguments;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Turns what the bindings' sources assume into static assertions, and compiles those against the
 * vendors' headers. So a constant must bear its name in the header.
 */
@EnabledOnOs(OS.LINUX)
class HeadersTest {
  private static final Path BINDINGS = Path.of("src/main/java/dev/jetblast/internal/driver");
  private static final String OPENCL =
      "#define CL_TARGET_OPENCL_VERSION 120\n#include <CL/opencl.h>\n";
  private static final Map<Character, Integer> BYTES = Map.of('b', 1, 'i', 4, 'l', 8, 'p', 8);

  @TempDir Path folder;
  private final List<String> claims = new ArrayList<>();
  private String includes;
  private String headerFolder;

  private void use(String header, String includes) {
    assumeTrue(
        Programs.onPath("cc").isPresent() && Files.isDirectory(BINDINGS),
        "it needs cc and the sources");
    this.includes = includes;
    headerFolder =
        Stream.of(System.getenv("CUDA_HOME"), "/usr/local/cuda", "/usr")
            .filter(Objects::nonNull)
            .map(home -> home + "/include")
            .filter(candidate -> Files.exists(Path.of(candidate, header)))
            .findFirst()
            .orElse(null);
    assumeTrue(headerFolder != null, header + " is not installed");
  }

  private static List<MatchResult> find(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().toList();
  }

  private static String sources(String backend) throws IOException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files = Files.list(BINDINGS.resolve(backend))) {
      for (Path file : files.toList()) {
        text.append(Files.readString(file));
      }
    }
    return text.toString();
  }

  private String compile(String mode, String text) throws Exception {
    Files.writeString(folder.resolve("claims.c"), includes + text);
    return Programs.run(folder, "cc", mode, "-P", "-w", "-I", headerFolder, "claims.c");
  }

  private void prove() throws Exception {
    StringBuilder text = new StringBuilder();
    claims.forEach(claim -> text.append("_Static_assert(" + claim + ", \"" + claim + "\");\n"));
    compile("-fsyntax-only", text.toString());
  }

  private void claimConstants(String source) {
    List<MatchResult> constants = find("final \\w+ ((?:CL|CU|CUDA)_\\w+) =\\s+([^;]+);", source);
    assertThat(constants).hasSizeGreaterThan(10);
    constants.forEach(one -> claims.add(one.group(1) + " == (" + one.group(2) + ")"));
  }

  /** A declaration of a parameter is also one of a member, which lets the compiler measure it. */
  private void claimFunctions(String prefix, String source) throws Exception {
    String declarations = compile("-E", "").replaceAll("\\s+", " ");
    List<MatchResult> functions =
        find("function\\(\"(" + prefix + "\\w+)\", \"(.):(\\w*)\"", source);
    assertThat(functions).hasSizeGreaterThan(10);
    for (MatchResult function : functions) {
      String name = function.group(1);
      // A name that the header has moved on to a _v2 has no declaration of its own.
      List<MatchResult> found =
          find("\\b(\\w++(?: ?\\*)?) ?" + name + " ?\\((.*?)\\) ?(;|__attribute__)", declarations);
      assertThat(found).as("declarations of %s", name).hasSize(1);
      List<String> members = new ArrayList<>(List.of(found.getFirst().group(1) + " result"));
      String parameters = found.getFirst().group(2).replaceAll("\\) ?\\([^()]*\\)", ")()");
      Stream.of(parameters.split(",", -1))
          .filter(one -> !one.strip().equals("void"))
          .forEach(members::add);
      String letters = function.group(2) + function.group(3);
      assertThat(members).as(name).hasSize(letters.length());
      for (int index = 0; index < members.size(); index++) {
        claims.add(
            "sizeof(struct {%s; char %s[0];}) == %d"
                .formatted(members.get(index), name, BYTES.get(letters.charAt(index))));
      }
    }
  }

  @Test
  void openCl() throws Exception {
    use("CL/opencl.h", OPENCL);
    claimConstants(sources("opencl"));
    claimFunctions("cl", sources("opencl"));
    Method name =
        Class.forName("dev.jetblast.internal.driver.opencl.ErrorNames")
            .getDeclaredMethod("of", int.class);
    name.setAccessible(true);
    for (int code = -68; code < 0; code++) {
      if (code <= -30 || code >= -19) {
        claims.add(name.invoke(null, code) + " == " + code);
      }
    }
    // Every number that an info function returns is read from a zeroed slot of eight bytes.
    claims.add("__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(size_t) == 8");
    claims.add("CL_SUCCESS == 0 && CL_COMPLETE == 0 && CL_RUNNING > 0 && CL_TRUE == 1");
    claims.add("sizeof(cl_float2) == 8 && _Alignof(cl_double2) == 16 && sizeof(cl_mem) == 8");
    prove();
  }

  @Test
  void cuda() throws Exception {
    use("cuda.h", "#include <stddef.h>\n#include <cuda.h>\n");
    claimConstants(sources("cuda"));
    claimFunctions("cu", sources("cuda"));
    claims.add("CUDA_SUCCESS == 0 && sizeof(CUdevice) == 4 && sizeof(CUdeviceptr) == 8");
    claims.add("sizeof(CUtensorMap) == 8 * CU_TENSOR_MAP_NUM_QWORDS");
    claims.add("_Alignof(CUtensorMap) <= sizeof(CUtensorMap)");
    List<MatchResult> layout = find("= (\\d+); // ((?:offsetof|sizeof)\\(.*\\))", sources("cuda"));
    assertThat(layout).hasSizeGreaterThan(5);
    layout.forEach(one -> claims.add(one.group(2) + " == " + one.group(1)));
    claims.add("offsetof(CUlaunchConfig, gridDimZ) == offsetof(CUlaunchConfig, gridDimX) + 8");
    claims.add("offsetof(CUlaunchConfig, blockDimZ) == offsetof(CUlaunchConfig, blockDimX) + 8");
    claims.add("sizeof(CUlaunchConfig) <= " + new Arguments().scratch().byteSize());
    prove();
  }

  @Test
  void nvrtc() throws Exception {
    use("nvrtc.h", "#include <nvrtc.h>\n");
    claimFunctions("nvrtc", sources("cuda"));
    claims.add("NVRTC_SUCCESS == 0");
    prove();
  }

  @Test
  void aWrongWidthIsFound() throws Exception {
    use("CL/opencl.h", OPENCL);
    claimFunctions("cl", sources("opencl").replace("\"i:plipp\"", "\"i:piipp\""));
    assertThatThrownBy(this::prove).hasMessageContaining("clGetDeviceIDs");
  }
}
