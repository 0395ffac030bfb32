package dev.jetblast.examples;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The code in the project's pages. */
final class Manual {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private static final Pattern HEADING_OR_BLOCK =
      Pattern.compile("^#+ ([^\\n]*)$|^```(\\w*)\\n(.*?)^```", Pattern.MULTILINE | Pattern.DOTALL);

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
}
