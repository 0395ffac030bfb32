package dev.jetblast.cli;

import dev.jetblast.Complex;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a number as Python writes it: {@code 2}, {@code 1e-3}, {@code 2j} or {@code (1-2j)}. */
final class ComplexConverter implements ITypeConverter<Complex> {
  private static final String DIGITS = "(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][+-]?\\d+)?";
  private static final Pattern NUMBER =
      Pattern.compile(
          "\\(?(?=[-+.\\d])(?:([+-]?"
              + DIGITS
              + ")(?=[-+)]|$))?(?:([+-]?"
              + DIGITS
              + ")[jJ])?\\)?");

  @Override
  public Complex convert(String text) {
    Matcher matcher = NUMBER.matcher(text.strip());
    if (!matcher.matches()) {
      throw new TypeConversionException("'" + text + "' is not a number such as 0.5 or 1+2j");
    }
    return new Complex(part(matcher, 1), part(matcher, 2));
  }

  private static double part(Matcher matcher, int group) {
    return matcher.group(group) == null ? 0 : Double.parseDouble(matcher.group(group));
  }
}
