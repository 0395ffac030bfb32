package dev.jetblast.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Device;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class GemmCommandTest {
  @TempDir Path folder;

  static String npy(String description, String shape, float... values) {
    String header =
        "{'descr': " + description + ", 'fortran_order': False, 'shape': " + shape + ", }\n";
    ByteBuffer data = ByteBuffer.allocate(4 * values.length).order(ByteOrder.LITTLE_ENDIAN);
    data.asFloatBuffer().put(values);
    String length = "" + (char) (header.length() & 0xff) + (char) (header.length() >> 8);
    return "\u0093NUMPY\1\0" + length + header + ISO_8859_1.decode(data);
  }

  private Path file(String name, String contents) throws IOException {
    return Files.writeString(folder.resolve(name), contents, ISO_8859_1);
  }

  static Stream<Arguments> badFiles() {
    String good = npy("'<f4'", "(2, 2)", 1, 2, 3, 4);
    return Stream.of(
        Arguments.of("", "is empty"),
        Arguments.of("1,2\n3,4\n", "is not a .npy file"),
        Arguments.of("PK\3\4 and so on", "zip archive"),
        Arguments.of(good.substring(0, 20), "cut short inside its header"),
        Arguments.of(good.substring(0, good.length() - 1), "needs 16 bytes of data, and it has 15"),
        Arguments.of(good.replace("NUMPY\1", "NUMPY\4"), "format version 4"),
        Arguments.of(good.replace("NUMPY\1", "NUMPY\2"), "claims a header of"),
        Arguments.of(good.replace("shape", "shade"), "no valid 'shape'"),
        Arguments.of(npy("'<i8'", "(2, 2)"), "holds integers"),
        Arguments.of(npy("'|O'", "(2, 2)"), "holds Python objects"),
        Arguments.of(npy("[('x', '<f4')]", "(2,)"), "holds records"),
        Arguments.of(npy("'<f\n4'", "(2,)"), "type 'f?4'"),
        Arguments.of(npy("'<f4'", "(-1, 2)"), "negative"),
        Arguments.of(npy("'<f4'", "(4294967296, 4294967296)"), "overflows"),
        Arguments.of(npy("'<f4'", "()", 1), "holds a scalar"),
        Arguments.of(npy("'<f4'", "(1, 3)", 1, 2, 3), "the inner sizes differ"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("badFiles")
  void aBadFileGetsOneLineAndTheOutputStaysWhole(String contents, String cause) throws IOException {
    Path output = file("out.npy", "earlier");
    Run run =
        Run.of(
            "gemm",
            file("bad one.npy", contents),
            file("b.npy", npy("'<f4'", "(2, 2)", 1, 2, 3, 4)),
            "-o",
            output);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).hasLineCount(1).contains("bad one.npy", cause);
    assertThat(output).hasContent("earlier");
  }

  @Test
  void otherMistakesAreNamedToo() throws IOException {
    Path a = file("a.npy", npy("'<f4'", "(2L, 2L)", 1, 2, 3, 4));
    Path output = folder.resolve("out.npy");
    assertThat(Run.of("gemm", folder.resolve("none.npy"), a, "-o", output).err())
        .contains("none.npy: no such file");
    assertThat(Run.of("gemm", folder, a, "-o", output).err()).contains("is a folder");
    assertThat(Run.of("gemm", a, a, "-o", folder.resolve("none/out.npy")).err())
        .contains("out.npy: no such file or folder");
    assertThat(Run.of("gemm", a, a, "-o", output, "--beta", 2).err()).contains("--beta needs --c");
    assertThat(Run.of("gemm", a, a, "-o", output, "--alpha", "0,5").err())
        .contains("'0,5' is not a number");
    assertThat(Run.of("gemm", a, a, "-o", output, "--device", "cuda:77").err())
        .contains("there is no device cuda:77");
    assertThat(
            Run.of("gemm", a, a, "-o", output, "--c", file("c.npy", npy("'<f4'", "(3,)", 1, 2, 3)))
                .err())
        .contains("c.npy: has shape (3,)");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("a.npy", "c.npy");
  }

  @Test
  void theOutputMayReplaceAnInputOnEveryDevice() throws IOException {
    for (Device device : Device.all()) {
      Path a = file("a.npy", npy("'<f4'", "(2, 2)", 1, 2, 3, 4));
      assertThat(Run.of("gemm", a, a, "--c", a, "-o", a, "--device", device.id()).status())
          .isZero();
      String wanted = npy("", "", 8, 12, 18, 26);
      assertThat(Files.readString(a, ISO_8859_1)).endsWith(wanted.substring(wanted.length() - 16));
    }
  }
}
