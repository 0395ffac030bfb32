package dev.jetblast.capi.call;

import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;

import dev.jetblast.Layout;
import dev.jetblast.Triangle;
import dev.jetblast.capi.table.Action;
import dev.jetblast.capi.table.Form;
import dev.jetblast.capi.table.Parameter;
import dev.jetblast.capi.table.Role;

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
  private static final int ROTATION_ENTRIES = 5;

  /** The shape of an operand of a call whose options and sizes are valid. */
  static Shape of(Call call, Parameter operand) {
    return switch (operand.role().kind()) {
      case VECTOR -> dense(vectorLength(call, operand.role()), 1);
      case MATRIX -> matrix(call, operand);
      default -> dense(1, contiguousLength(call, operand.role()));
    };
  }

  private static Shape dense(long lines, long length) {
    return new Shape(lines, length, lines, length, false);
  }

  private static long vectorLength(Call call, Role role) {
    boolean alongRows =
        switch (call.action()) {
          case GEMV -> (role == Role.X) == call.transposes(Role.TRANS_A);
          case GER, GERC -> role == Role.X;
          default -> false;
        };
    return call.get(alongRows ? Role.M : Role.N);
  }

  private static long contiguousLength(Call call, Role role) {
    return switch (role) {
      case PARAM -> ROTATION_ENTRIES;
      case IMAGES ->
          multiplyExact(
              call.get(Role.CHANNELS), multiplyExact(call.get(Role.HEIGHT), call.get(Role.WIDTH)));
      case PATCHES -> multiplyExact(call.convolution().patchLength(), pixels(call));
      case KERNELS -> multiplyExact(call.get(Role.KERNEL_COUNT), call.convolution().patchLength());
      case RESULTS -> multiplyExact(call.get(Role.KERNEL_COUNT), pixels(call));
      default -> 1;
    };
  }

  static long pixels(Call call) {
    return multiplyExact(call.convolution().outputHeight(), call.convolution().outputWidth());
  }

  private static Shape matrix(Call call, Parameter operand) {
    Role role = operand.role();
    Action action = call.action();
    if (call.has(Role.TRIANGLE) && role == (action.isRankK() ? Role.C : Role.A)) {
      return triangle(call, operand.form());
    }
    if (action.isRankK()) {
      return general(call, Role.N, Role.K, call.transposes(Role.TRANS_A));
    }
    if (action == Action.GEMM && role != Role.C) {
      return role == Role.A
          ? general(call, Role.M, Role.K, call.transposes(Role.TRANS_A))
          : general(call, Role.K, Role.N, call.transposes(Role.TRANS_B));
    }
    boolean transposed =
        action == Action.OMATCOPY && role == Role.B && call.transposes(Role.TRANS_A);
    Shape full = general(call, Role.M, Role.N, transposed);
    if (operand.form() != Form.BAND) {
      return full;
    }
    boolean rowMajor = call.layout() == Layout.ROW_MAJOR;
    return new Shape(
        full.lines,
        full.length,
        call.get(rowMajor ? Role.KL : Role.KU),
        call.get(rowMajor ? Role.KU : Role.KL),
        true);
  }

  private static Shape general(Call call, Role rows, Role columns, boolean transposed) {
    return (call.layout() == Layout.ROW_MAJOR) != transposed
        ? dense(call.get(rows), call.get(columns))
        : dense(call.get(columns), call.get(rows));
  }

  private static Shape triangle(Call call, Form form) {
    long size = call.get(call.has(Role.SIDE) && call.onLeft() ? Role.M : Role.N);
    if (form == Form.PACKED) {
      return dense(1, multiplyExact(size, addExact(size, 1)) / 2);
    }
    boolean band = form == Form.BAND;
    long bandwidth = band ? call.get(Role.KD) : size;
    return (call.triangle() == Triangle.LOWER) == (call.layout() == Layout.ROW_MAJOR)
        ? new Shape(size, size, bandwidth, 0, band)
        : new Shape(size, size, 0, bandwidth, band);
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
