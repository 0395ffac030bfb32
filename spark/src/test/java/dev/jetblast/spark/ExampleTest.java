package dev.jetblast.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExampleTest {
  @Test
  void theManualsExamplePrintsWhatItShows(@TempDir Path folder) throws Exception {
    String page = Files.readString(Path.of("../docs/spark.md"));
    Path source = Files.writeString(folder.resolve("Example.java"), fenced(page, "java"));
    String classPath = System.getProperty("java.class.path");
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(javac.run(System.out, System.err, "-cp", classPath, source.toString())).isZero();

    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    PrintStream out = System.out;
    Properties properties = (Properties) System.getProperties().clone();
    ClassLoader ours = Thread.currentThread().getContextClassLoader();
    try (var example = new URLClassLoader(new URL[] {folder.toUri().toURL()}, ours)) {
      // As spark-submit does.
      for (var setting : Loopback.conf("local[2]").getAll()) {
        System.setProperty(setting._1(), setting._2());
      }
      Thread.currentThread().setContextClassLoader(example);
      System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
      example
          .loadClass("Example")
          .getMethod("main", String[].class)
          .invoke(null, (Object) new String[0]);
    } finally {
      System.setOut(out);
      Thread.currentThread().setContextClassLoader(ours);
      System.setProperties(properties);
    }
    assertThat(printed.toString(StandardCharsets.UTF_8))
        .isEqualToNormalizingWhitespace(fenced(page, "text"));
  }

  @Test
  void theJavadocsSnippetCompiles(@TempDir Path folder) throws Exception {
    String snippet =
        Files.readString(Path.of("src/main/java/dev/jetblast/spark/SparkBlas.java"))
            .replaceFirst("(?s).*\\{@snippet :(.*?)\\* }.*", "$1")
            .replaceAll("(?m)^ \\*", "");
    String program =
        """
        import dev.jetblast.spark.*;
        import org.apache.spark.mllib.linalg.distributed.*;
        class Snippet { void run(BlockMatrix a) { %s } }
        """
            .formatted(snippet);
    Path source = Files.writeString(folder.resolve("Snippet.java"), program);
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    String classPath = System.getProperty("java.class.path");
    assertThat(javac.run(System.out, System.err, "-cp", classPath, source.toString())).isZero();
  }

  private static String fenced(String page, String language) {
    return Pattern.compile("```" + language + "\\R(.*?)```", Pattern.DOTALL)
        .matcher(page)
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }
}
