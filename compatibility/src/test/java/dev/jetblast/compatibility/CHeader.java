package dev.jetblast.compatibility;

import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The prototypes and constants of the two headers that list what the library exports. */
final class CHeader {
  private static final String TEMPLATES = "../native/src/main/c/include";
  private static final Pattern ENUMERATION = Pattern.compile("typedef enum \\w+ \\{(.*)\\} (\\w+)");

  private CHeader() {}

  static List<String> lines(Path folder) throws Exception {
    Method generator =
        Class.forName("dev.jetblast.capi.generate.Generator")
            .getDeclaredMethod("main", String[].class);
    generator.setAccessible(true);
    generator.invoke(null, (Object) new String[] {TEMPLATES, folder.toString()});
    String code =
        Files.readString(folder.resolve("jetblast.h"))
            .concat(Files.readString(folder.resolve("jetblast_lapack.h")))
            .replaceAll("(?s)/\\*.*?\\*/", "")
            .replaceAll("(?m)^(#.*|extern \"C\" \\{|\\})$", "")
            .replaceAll("\\s+", " ");
    List<String> lines = new ArrayList<>();
    for (String declaration : code.strip().split("; ?", 0)) {
      Matcher enumeration = ENUMERATION.matcher(declaration);
      if (enumeration.matches()) {
        addConstants(enumeration.group(2), enumeration.group(1), lines);
      } else {
        // The names of parameters are no promise.
        lines.add(declaration.replaceAll("(?<=\\w) \\w+(?=[,)])|(?<=\\*)\\w+", ""));
      }
    }
    return lines;
  }

  private static void addConstants(String type, String constants, List<String> lines) {
    int value = -1;
    for (String constant : constants.split(",", -1)) {
      String[] parts = constant.split("=", -1);
      value = parts.length > 1 ? Integer.parseInt(parts[1].strip()) : value + 1;
      lines.add("enum " + type + ": " + parts[0].strip() + " = " + value);
    }
  }
}
