package dev.jetblast.tuning;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The sizes of a call. A routine ignores those that it lacks: level 1 has only {@code m} and the
 * batch, and level 2 {@code m} and {@code n}.
 *
 * @param m the rows of the output, or of the matrix in level 2, or the length of a vector
 * @param n the columns
 * @param k the length of a product's sums
 * @param batch the number of items
 */
public record Shape(long m, long n, long k, long batch) {
  private static final Pattern FORM =
      Pattern.compile("(?i)(\\d{1,18})x(\\d{1,18})x(\\d{1,18})(?:x(\\d{1,18}))?");

  /**
   * Checks the sizes.
   *
   * @param m the rows
   * @param n the columns
   * @param k the length of a product's sums
   * @param batch the number of items
   * @throws IllegalArgumentException if one is below 1
   */
  public Shape {
    if (Math.min(Math.min(m, n), Math.min(k, batch)) < 1) {
      throw new IllegalArgumentException(
          "each size of " + m + "x" + n + "x" + k + "x" + batch + " must be at least 1");
    }
  }

  /**
   * Reads a shape.
   *
   * @param text {@code MxNxK} or {@code MxNxKxBATCH}
   * @return the shape
   * @throws IllegalArgumentException if the text has another form
   */
  public static Shape parse(String text) {
    Matcher sizes = FORM.matcher(text.strip());
    if (!sizes.matches()) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a shape; write MxNxK or MxNxKxBATCH, as in 16x16x16x1000");
    }
    return new Shape(
        Long.parseLong(sizes.group(1)),
        Long.parseLong(sizes.group(2)),
        Long.parseLong(sizes.group(3)),
        sizes.group(4) == null ? 1 : Long.parseLong(sizes.group(4)));
  }

  /** {@return the form that {@link #parse} reads} */
  @Override
  public String toString() {
    return m + "x" + n + "x" + k + (batch > 1 ? "x" + batch : "");
  }
}
