package dev.jetblast.capi.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Reads a table of words separated by blanks. Lines that start with # are comments. */
public final class TextTable {
  private TextTable() {}

  /** Reads the resource of that name beside a class. */
  public static List<List<String>> read(Class<?> neighbour, String name) {
    try (InputStream input = Objects.requireNonNull(neighbour.getResourceAsStream(name), name)) {
      List<List<String>> rows = new ArrayList<>();
      for (String line : new String(input.readAllBytes(), UTF_8).lines().toList()) {
        if (!line.isBlank() && !line.startsWith("#")) {
          rows.add(List.of(line.split("\\s+")));
        }
      }
      return rows;
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
