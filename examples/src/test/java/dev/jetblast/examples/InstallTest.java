package dev.jetblast.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Installs the library from a copy of the checkout, and follows the README in a separate project.
 */
class InstallTest {
  private static final String VERSION = "0.2.0";
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static final String POM =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <groupId>example</groupId>
        <artifactId>example</artifactId>
        <version>1</version>
        <properties><maven.compiler.release>25</maven.compiler.release></properties>
        <dependencies>DEPENDENCY</dependencies>
        <build><plugins>
          <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.14.1</version></plugin>
        </plugins></build>
      </project>
      """;

  /**
   * The README's matrices are too small for the vector loops, so this adds a product that needs
   * them.
   */
  private static final String MAIN =
      """
      package example;

      public class Main {
        public static void main(String[] arguments) {
          Example.main(arguments);
          try (var blas = dev.jetblast.Device.best().open()) {
            float[] ones = new float[64 * 64];
            java.util.Arrays.fill(ones, 1);
            var a = blas.upload(ones).asRowMajor(64, 64);
            var c = blas.upload(ones).asRowMajor(64, 64);
            blas.gemm(1, a, a, 0, c);
            System.out.println("corner " + c.toFloatArray()[0]);
          }
        }
      }
      """;

  @TempDir Path folder;

  @Test
  void aSeparateProjectBuildsAndRunsAgainstTheInstalledArtifacts() throws Exception {
    Path repository = repositoryWithoutJetblast();
    maven(
        copyOfCheckout(),
        repository,
        "--projects",
        "core",
        "--also-make",
        "-Dmaven.test.skip",
        "install");
    Path installed = repository.resolve("dev/jetblast/jetblast-core/" + VERSION);
    Path jar = installed.resolve("jetblast-core-" + VERSION + ".jar");
    assertThat(entries(jar))
        .contains("module-info.class", "META-INF/LICENSE")
        .noneMatch(name -> name.matches(".*\\.(so|dll|dylib)"));
    assertThat(entries(installed.resolve("jetblast-core-" + VERSION + "-sources.jar")))
        .contains("dev/jetblast/Blas.java");
    assertThat(entries(installed.resolve("jetblast-core-" + VERSION + "-javadoc.jar")))
        .contains("dev.jetblast/dev/jetblast/Blas.html")
        .noneMatch(name -> name.contains("internal"));
    Path builtHere = Manual.ROOT.resolve("core/target/jetblast-core.jar");
    // Under "mvn test" there is no jar of the same sources to compare with.
    if (System.getProperty("java.class.path").contains(builtHere.toString())) {
      assertThat(jar)
          .as("the same sources built in another folder")
          .hasSameBinaryContentAs(builtHere);
    }

    Path readme = Manual.ROOT.resolve("README.md");
    String program = Manual.blocks(readme, "java").getFirst().code();
    String answer = Manual.blocks(readme, "console").getFirst().code().split("\n", 2)[1];
    Path project = folder.resolve("project");
    Path sources = Files.createDirectories(project.resolve("src/main/java/example")).getParent();
    Files.writeString(project.resolve("Example.java"), program);
    Files.writeString(
        project.resolve("pom.xml"),
        POM.replace("DEPENDENCY", Manual.blocks(readme, "xml").getFirst().code()));
    Files.writeString(sources.resolve("example/Example.java"), "package example;\n" + program);
    Files.writeString(sources.resolve("example/Main.java"), MAIN);
    Files.writeString(
        sources.resolve("module-info.java"), "module example { requires dev.jetblast; }");
    maven(project, repository, "compiler:compile");

    assertThat(run(project, List.of(JAVA, "-cp", jar.toString(), "Example.java"))).contains(answer);
    String path = jar + File.pathSeparator + "target/classes";
    for (List<String> start :
        List.of(
            List.of("--enable-native-access=ALL-UNNAMED", "-cp", path, "example.Main"),
            List.of(
                "--enable-native-access=dev.jetblast", "-p", path, "-m", "example/example.Main"))) {
      assertThat(run(project, joined(List.of(JAVA), start)))
          .contains(answer, "corner 64.0")
          .doesNotContain("restricted method");
      // The portable back end must find the Vector API on either path.
      List<String> portable = List.of(JAVA, "--add-modules", "jdk.incubator.vector");
      assertThat(run(project, joined(portable, start), Map.of("JETBLAST_CPU", "vector-api")))
          .contains(answer, "corner 64.0")
          .doesNotContain("running scalar code", "restricted method");
    }
  }

  /** JUnit would warn of each link that it removed. */
  @AfterEach
  void removeLinks() throws IOException {
    for (Path group : list(folder.resolve("repository"))) {
      if (Files.isSymbolicLink(group)) {
        Files.delete(group);
      }
    }
  }

  /** Shares the user's downloads through links, but installs nothing among them. */
  private Path repositoryWithoutJetblast() throws IOException {
    Path repository = Files.createDirectory(folder.resolve("repository"));
    for (Path group : list(Path.of(System.getProperty("maven.repository")))) {
      if (!group.endsWith("dev")) {
        Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
      }
    }
    return repository;
  }

  private Path copyOfCheckout() throws IOException {
    Path copy = folder.resolve("a clone");
    try (Stream<Path> files = Files.walk(Manual.ROOT.resolve("core/src/main"))) {
      Stream<Path> others =
          Stream.concat(
              list(Manual.ROOT).stream().map(module -> module.resolve("pom.xml")),
              Stream.of("pom.xml", "LICENSE").map(Manual.ROOT::resolve));
      for (Path file : Stream.concat(files, others).filter(Files::isRegularFile).toList()) {
        Path target = copy.resolve(Manual.ROOT.relativize(file));
        Files.createDirectories(target.getParent());
        Files.copy(file, target);
      }
    }
    return copy;
  }

  private static List<Path> list(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.toList();
    }
  }

  private static List<String> entries(Path jar) throws IOException {
    try (ZipFile archive = new ZipFile(jar.toFile())) {
      return archive.stream().map(ZipEntry::getName).toList();
    }
  }

  private static List<String> joined(List<String> first, List<String> second) {
    List<String> all = new ArrayList<>(first);
    all.addAll(second);
    return all;
  }

  private static void maven(Path directory, Path repository, String... arguments) throws Exception {
    String maven = Path.of(System.getProperty("maven.home"), "bin", "mvn").toString();
    run(
        directory,
        joined(
            List.of(maven, "--batch-mode", "--quiet", "-Dmaven.repo.local=" + repository),
            List.of(arguments)));
  }

  private static String run(Path directory, List<String> command) throws Exception {
    return run(directory, command, Map.of());
  }

  private static String run(Path directory, List<String> command, Map<String, String> environment)
      throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("JETBLAST_DEVICE", "cpu");
    builder.environment().putAll(environment);
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as("%s%n%s", command, output).isZero();
    return output;
  }
}
