package dev.jetblast.cli;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads 30s, 5m or 1.5h; a bare number is seconds. */
final class BudgetConverter implements ITypeConverter<Duration> {
  private static final Pattern FORM = Pattern.compile("(\\d+(?:\\.\\d+)?) ?(s|m|min|h|)");

  @Override
  public Duration convert(String text) {
    Matcher parts = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!parts.matches() || Double.parseDouble(parts.group(1)) == 0) {
      throw new TypeConversionException(
          "'" + text + "' is not a time above 0, such as 30s, 5m or 1h");
    }
    int seconds =
        switch (parts.group(2)) {
          case "h" -> 3600;
          case "m", "min" -> 60;
          default -> 1;
        };
    return Duration.ofMillis(
        (long) Math.ceil(1000.0 * seconds * Double.parseDouble(parts.group(1))));
  }
}
