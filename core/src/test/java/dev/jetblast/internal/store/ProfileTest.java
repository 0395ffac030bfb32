package dev.jetblast.internal.store;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Warned;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileTest {
  private record Product(String type, int width) {}

  private record Tile(int rows, int depth) {}

  private static final String HEADER = "jetblast-profile 1\n";
  private static final Product WIDE = new Product("F32", 4);
  private static final List<Tile> LEGAL =
      List.of(new Tile(128, 8), new Tile(64, 16), new Tile(64, 8), new Tile(32, 8));

  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name + ".profile"), text);
  }

  private Tuning read() {
    return new Tuning(folder, List.of("device", "architecture", "vendor"), Set.of("gemm"), false);
  }

  private static Tile chosen(Tuning tuning, Product variant) {
    return tuning.choices().choose("gemm", variant, LEGAL).configuration();
  }

  @Test
  void eachVariantFallsBackFromOverrideToDeviceToArchitectureToVendorToDefault() throws Exception {
    write("device", HEADER + "gemm type=F32 width=4 -> rows=32");
    write("architecture", HEADER + "gemm type=F32 -> rows=64 depth=8");
    write("vendor", HEADER + "gemm width=4 -> rows=64");
    Tuning tuning = read();
    assertThat(chosen(tuning, WIDE)).isEqualTo(new Tile(32, 8));
    assertThat(chosen(tuning, new Product("F32", 1))).isEqualTo(new Tile(64, 8));
    assertThat(chosen(tuning, new Product("F64", 4))).isEqualTo(new Tile(64, 16));
    assertThat(chosen(tuning, new Product("F64", 1))).isEqualTo(new Tile(128, 8));
    tuning.override(WIDE, new Tile(64, 16));
    assertThat(chosen(tuning, WIDE)).isEqualTo(new Tile(64, 16));
    tuning.override(WIDE, null);
    assertThat(chosen(tuning, WIDE)).isEqualTo(new Tile(32, 8));
  }

  @Test
  void theRuleWithMostConditionsWinsAndThenTheFirst() throws Exception {
    write("device", HEADER + "gemm -> rows=128\ngemm width=4 -> rows=32\ngemm type=F32 -> rows=64");
    assertThat(chosen(read(), WIDE)).isEqualTo(new Tile(32, 8));
  }

  @Test
  void aFileSavedOnWindowsReadsTheSame() throws Exception {
    write(
        "device",
        "\uFEFF# für mich\r\n\r\njetblast-profile 1 \r\n\tgemm  type=F32\t-> rows=32 # best \r\n\r\n");
    assertThat(
            Warned.about(folder, () -> assertThat(chosen(read(), WIDE)).isEqualTo(new Tile(32, 8))))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gemm type=F32 width=4 -> ro",
        "gemm type=F32 width=4",
        "gemm type=F32 width=4 -> rows=64 rows=32",
        "\0\0\0",
        "gemm-gone type=F32 -> rows=64",
        "gemm type=F32 gone=1 -> rows=64",
        "gemm type=F32 width=4 -> gone=64",
        "gemm type=F32 width=4 -> rows=48",
        "gemm type=F32 width=4 -> rows=32 depth=16"
      })
  void aDamagedOrStaleLineCostsOnlyItselfAndOneWarning(String line) throws Exception {
    Path file = write("device", HEADER + line + "\n" + line + "\ngemm -> rows=32");
    assertThat(
            Warned.about(
                folder,
                () -> {
                  assertThat(chosen(read(), WIDE)).isEqualTo(new Tile(32, 8));
                  assertThat(chosen(read(), WIDE)).isEqualTo(new Tile(32, 8));
                }))
        .singleElement()
        .asString()
        .contains("line 2 of " + file);
  }

  @Test
  void anUnreadableFileIsPassedOverAndNeverOverwritten() throws Exception {
    String later = "jetblast-profile 2\ngemm -> rows=64";
    write("device", later);
    Files.writeString(folder.resolve("architecture.profile"), HEADER + "gemm -> rows=64", UTF_16);
    write("vendor", HEADER + "gemm -> rows=32");
    assertThat(
            Warned.about(
                folder,
                () -> {
                  Tuning tuning = read();
                  assertThat(chosen(tuning, WIDE)).isEqualTo(new Tile(32, 8));
                  assertThat(tuning.save("gemm", WIDE, new Tile(64, 8), "")).isTrue();
                }))
        .hasSize(2);
    assertThat(folder.toFile().listFiles((_, name) -> name.startsWith("device.profile.")))
        .singleElement()
        .satisfies(kept -> assertThat(kept).hasContent(later));
  }

  @Test
  void noMutationOfAProfileThrowsOrWarnsTwiceOrChoosesWhatIsNotLegal() throws Exception {
    byte[] good =
        (HEADER + "gemm type=F32 width=4 -> rows=32 depth=8 # best\ngemm -> rows=64\n")
            .getBytes(UTF_8);
    Random random = new Random(1);
    Warned.Work fuzz =
        () -> {
          for (int round = 0;
              round < (Boolean.getBoolean("jetblast.long") ? 100_000 : 1000);
              round++) {
            byte[] bytes =
                Arrays.copyOf(good, good.length - random.nextInt(3) * random.nextInt(40));
            for (int change = random.nextInt(4); change >= 0; change--) {
              bytes[random.nextInt(bytes.length)] =
                  random.nextBoolean()
                      ? good[random.nextInt(good.length)]
                      : (byte) random.nextInt();
            }
            Files.write(folder.resolve("device.profile"), bytes);
            assertThat(chosen(read(), WIDE)).isIn(LEGAL);
          }
        };
    assertThat(Warned.about(folder, fuzz)).hasSize(1);
  }

  @Test
  void aHugeFileOrAFolderIsRefusedUnread() throws Exception {
    try (RandomAccessFile huge =
        new RandomAccessFile(folder.resolve("device.profile").toFile(), "rw")) {
      huge.setLength(8L << 30);
    }
    Files.createDirectory(folder.resolve("vendor.profile"));
    assertThat(
            Warned.about(
                folder, () -> assertThat(chosen(read(), WIDE)).isEqualTo(LEGAL.getFirst())))
        .hasSize(2)
        .allMatch(warning -> warning.contains("at most 1 MiB"));
  }

  @Test
  void savingReplacesOneRuleAndKeepsTheUsersLines() throws Exception {
    Path file =
        write("device", HEADER + "# mine\ngemm width=4 type=F32 -> rows=32\ngemm -> rows=64\n");
    Tuning tuning = read();
    tuning.save("gemm", WIDE, new Tile(64, 8), "faster");
    assertThat(file)
        .hasContent(
            HEADER
                + "# mine\ngemm -> rows=64\ngemm type=F32 width=4 -> rows=64 depth=8  # faster\n");
    assertThat(chosen(tuning, WIDE)).isEqualTo(new Tile(64, 8));
  }

  @Test
  void tunersSideBySideLoseNoRule() {
    IntStream.range(0, 12)
        .parallel()
        .forEach(width -> read().save("gemm", new Product("F32", width), new Tile(32, 8), ""));
    Tuning tuning = read();
    assertThat(IntStream.range(0, 12).mapToObj(width -> chosen(tuning, new Product("F32", width))))
        .containsOnly(new Tile(32, 8));
  }

  @Test
  void anUnwritableProfileWarnsOnceAndServesThisProcess() throws Exception {
    folder = Files.createFile(folder.resolve("file")).resolve("profiles");
    Tuning tuning = read();
    assertThat(
            Warned.about(
                folder,
                () -> {
                  assertThat(tuning.save("gemm", WIDE, new Tile(64, 8), "")).isFalse();
                  assertThat(tuning.save("gemm", WIDE, new Tile(32, 8), "")).isFalse();
                }))
        .hasSize(1);
    assertThat(chosen(tuning, WIDE)).isEqualTo(new Tile(32, 8));
  }
}
