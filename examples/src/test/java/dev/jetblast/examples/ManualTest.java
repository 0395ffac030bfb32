package dev.jetblast.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jetblast.Backend;
import dev.jetblast.Device;
import dev.jetblast.examples.Manual.Block;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compiles and runs each Java block of the manual and of the Javadoc. What a block takes as given
 * is declared in contexts.md, under its page and heading. InstallTest runs the README's program,
 * and the Spark module its own page's.
 */
@SuppressWarnings("InlineFormatString") // The template is too long to read in place.
class ManualTest {
  private static final String TEMPLATE =
      """
      import static dev.jetblast.Activation.*;
      import static dev.jetblast.ElementType.*;
      import static dev.jetblast.Layout.*;
      import static dev.jetblast.Triangle.*;
      import dev.jetblast.*;
      import dev.jetblast.tuning.*;
      import java.lang.foreign.*;
      import java.time.*;
      import java.util.*;

      class Given {
        final Device device = Device.best();
        final Blas blas = device.open();
      }

      public class Snippet extends Given implements Runnable {
        %s
        public void run() {
          try (blas) {
            %s
          }
        }
      }
      """;

  private static final Path API = Manual.ROOT.resolve("core/src/main/java/dev/jetblast");

  /** These would tune for minutes. */
  @Test
  void theSnippetsOfTuningCompile(@TempDir Path folder) throws IOException {
    List<Block> snippets = Manual.snippets(API.resolve("tuning"));
    assertThat(snippets).isNotEmpty();
    for (Block snippet : snippets) {
      compile("", snippet.code(), folder);
    }
  }

  @TestFactory
  Stream<DynamicTest> everyBlockRuns(@TempDir Path folder) throws IOException {
    List<Block> contexts = Manual.blocks(Path.of("src/test/resources/contexts.md"), "java");
    List<Block> blocks = new ArrayList<>();
    try (Stream<Path> pages = Files.list(Manual.ROOT.resolve("docs"))) {
      for (Path page : pages.filter(ManualTest::isOurs).sorted().toList()) {
        blocks.addAll(Manual.blocks(page, "java"));
      }
    }
    List<Block> snippets = Manual.snippets(API);
    assertThat(snippets).hasSizeGreaterThan(20);
    blocks.addAll(snippets);
    assertThat(Manual.blocks(Manual.ROOT.resolve("README.md"), "java")).hasSize(1);
    assertThat(blocks.stream().map(ManualTest::place))
        .containsAll(contexts.stream().map(Block::heading).toList());
    return blocks.stream()
        .map(
            block ->
                dynamicTest(
                    place(block),
                    () -> run(block, contexts, Files.createTempDirectory(folder, "block"))));
  }

  private static boolean isOurs(Path page) {
    return page.toString().endsWith(".md") && !page.endsWith("spark.md");
  }

  private static String place(Block block) {
    return block.page() + ": " + block.heading();
  }

  private static void run(Block block, List<Block> contexts, Path folder) throws Exception {
    String context =
        contexts.stream()
            .filter(one -> one.heading().equals(place(block)))
            .map(Block::code)
            .collect(Collectors.joining());
    assumeTrue(!context.contains("Jocl") || Device.whyUnavailable(Backend.OPENCL).isEmpty());
    String code =
        block
            .code()
            .replaceAll(
                "(?m)^(.*); +// (\\w+Exception)",
                "org.junit.jupiter.api.Assertions.assertThrows($2.class, () -> $1); //");
    compile(context, code, folder);
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      loader.setDefaultAssertionStatus(true);
      ((Runnable) loader.loadClass("Snippet").getConstructor().newInstance()).run();
    }
  }

  private static void compile(String context, String code, Path folder) throws IOException {
    Path source =
        Files.writeString(folder.resolve("Snippet.java"), TEMPLATE.formatted(context, code));
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler().run(null, log, log, "-proc:none", source.toString());
    assertThat(status).as(log.toString(UTF_8)).isZero();
  }
}
