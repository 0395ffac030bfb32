package dev.jetblast.internal.standin;

import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;

/**
 * The storage of one item of an operand, as lines: columns if it is column-major, and rows if
 * row-major. Lines are a step apart, which is the leading dimension or the increment. Each element
 * of a vector is a line, and an operand without a step is a single line. Sizes too large for a
 * {@code long} throw {@link ArithmeticException}.
 *
 * @param length the length of a line in full storage
 * @param before how many elements of a line are used before its diagonal one
 * @param after how many are used after it
 * @param band whether each line is shifted so that the diagonal is at {@code before}
 */
public record Shape(long lines, long length, long before, long after, boolean band) {
  public static Shape dense(long lines, long length) {
    return new Shape(lines, length, lines, length, false);
  }

  /** A packed triangle, which is a single line. */
  public static Shape packed(long size) {
    return dense(1, multiplyExact(size, addExact(size, 1)) / 2);
  }

  /** The least leading dimension. */
  public long width() {
    return band ? addExact(addExact(before, after), 1) : length;
  }

  /** Whether every line is used from end to end. */
  public boolean isFull() {
    return !band && before >= lines - 1 && after >= length - 1;
  }

  /** The number of lines that hold an element. The last columns of a wide band matrix hold none. */
  public long usedLines() {
    return length == 0 ? 0 : Math.min(lines, addExact(length, before));
  }

  /** The position in a line of its first used element. */
  public long first(long line) {
    return Math.max(0, line - before) + shift(line);
  }

  /** The position in a line just past its last used element. */
  public long end(long line) {
    return addExact(line + 1 + Math.min(length - line - 1, after), shift(line));
  }

  private long shift(long line) {
    return band ? before - line : 0;
  }

  /** The number of elements from the start of the first line to the last that is used. */
  public long span(long step) {
    long last = usedLines() - 1;
    return last < 0 ? 0 : addExact(multiplyExact(last, step), end(last));
  }
}
