package dev.jetblast.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The code in the project's pages and Javadoc. */
final class Manual {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private static final Pattern HEADING_OR_BLOCK =
      Pattern.compile("^#+ ([^\\n]*)$|^```(\\w*)\\n(.*?)^```", Pattern.MULTILINE | Pattern.DOTALL);

  private static final Pattern SNIPPET =
      Pattern.compile(
          "\\{@snippet :\\n(.*?)^ *\\* }\\n(?= *\\*(?:/|\\n *\\* [<@]))",
          Pattern.MULTILINE | Pattern.DOTALL);

  /** A fenced block, under the last heading before it. */
  record Block(String page, String heading, String code) {}

  private Manual() {}

  static List<Block> blocks(Path page, String language) throws IOException {
    Stream.Builder<Block> blocks = Stream.builder();
    String heading = "";
    for (Matcher found = HEADING_OR_BLOCK.matcher(Files.readString(page)); found.find(); ) {
      if (found.group(1) != null) {
        heading = found.group(1);
      } else if (found.group(2).equals(language)) {
        blocks.add(new Block(page.getFileName().toString(), heading, found.group(3)));
      }
    }
    return blocks.build().toList();
  }

  /** The snippets of the Javadoc in a folder of sources. */
  static List<Block> snippets(Path folder) throws IOException {
    Stream.Builder<Block> blocks = Stream.builder();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        SNIPPET
            .matcher(Files.readString(file))
            .results()
            .map(found -> found.group(1).replaceAll("(?m)^ *\\*", ""))
            .forEach(code -> blocks.add(new Block(file.getFileName().toString(), "snippet", code)));
      }
    }
    return blocks.build().toList();
  }
}
