package dev.jetblast.cli;

import dev.jetblast.Complex;
import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Routine;
import dev.jetblast.tuning.Shape;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options. */
final class Converters {
  private static final Pattern TIME = Pattern.compile("(\\d+(?:\\.\\d+)?) ?(s|m|min|h|)");
  private static final String REAL = "[+-]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][+-]?\\d+)?";
  private static final Pattern COMPLEX =
      Pattern.compile("\\(?(?=[-+.\\d])(?:(" + REAL + ")(?=[-+)]|$))?(?:(" + REAL + ")[jJ])?\\)?");

  private Converters() {}

  static CommandLine registerIn(CommandLine commands) {
    return commands
        .registerConverter(Duration.class, Converters::time)
        .registerConverter(Complex.class, Converters::complex)
        .registerConverter(ElementType.class, Converters::type)
        .registerConverter(Routine.class, withItsOwnMessage(Routine::named))
        .registerConverter(Shape.class, withItsOwnMessage(Shape::parse));
  }

  /** Reads 30s, 5m or 1.5h; a bare number is seconds. */
  private static Duration time(String text) {
    Matcher parts = TIME.matcher(text.strip().toLowerCase(Locale.ROOT));
    double count = parts.matches() ? Double.parseDouble(parts.group(1)) : 0;
    if (count == 0) {
      throw new TypeConversionException(
          "'" + text + "' is not a time above 0, such as 30s, 5m or 1h");
    }
    int seconds = parts.group(2).equals("h") ? 3600 : parts.group(2).startsWith("m") ? 60 : 1;
    return Duration.ofMillis((long) Math.ceil(1000.0 * seconds * count));
  }

  /** Reads a number as Python writes it: {@code 2}, {@code 1e-3}, {@code 2j} or {@code (1-2j)}. */
  private static Complex complex(String text) {
    Matcher parts = COMPLEX.matcher(text.strip());
    if (!parts.matches()) {
      throw new TypeConversionException("'" + text + "' is not a number such as 0.5 or 1+2j");
    }
    return new Complex(part(parts, 1), part(parts, 2));
  }

  private static double part(Matcher parts, int group) {
    return parts.group(group) == null ? 0 : Double.parseDouble(parts.group(group));
  }

  private static ElementType type(String text) {
    return ElementType.all().stream()
        .filter(type -> type.toString().equalsIgnoreCase(text))
        .findFirst()
        .orElseThrow(
            () -> new TypeConversionException("'" + text + "' is none of " + ElementType.all()));
  }

  /** Picocli would bury the message of any other exception in one of its own. */
  private static <T> ITypeConverter<T> withItsOwnMessage(Function<String, T> parser) {
    return text -> {
      try {
        return parser.apply(text);
      } catch (IllegalArgumentException refused) {
        throw new TypeConversionException(refused.getMessage());
      }
    };
  }
}
