package dev.jetblast.capi.call;

import static java.lang.Math.multiplyExact;

import dev.jetblast.Layout;
import dev.jetblast.Triangle;
import dev.jetblast.capi.table.Action;
import dev.jetblast.capi.table.Form;
import dev.jetblast.capi.table.Parameter;
import dev.jetblast.capi.table.Role;
import dev.jetblast.internal.standin.Shape;

/** The shapes that the sizes and options of a call give its operands. */
final class Shapes {
  private static final int ROTATION_ENTRIES = 5;

  private Shapes() {}

  /** The shape of an operand of a call whose options and sizes are valid. */
  static Shape of(Call call, Parameter operand) {
    return switch (operand.role().kind()) {
      case VECTOR -> Shape.dense(vectorLength(call, operand.role()), 1);
      case MATRIX -> matrix(call, operand);
      default -> Shape.dense(1, contiguousLength(call, operand.role()));
    };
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
        full.lines(),
        full.length(),
        call.get(rowMajor ? Role.KL : Role.KU),
        call.get(rowMajor ? Role.KU : Role.KL),
        true);
  }

  private static Shape general(Call call, Role rows, Role columns, boolean transposed) {
    return (call.layout() == Layout.ROW_MAJOR) != transposed
        ? Shape.dense(call.get(rows), call.get(columns))
        : Shape.dense(call.get(columns), call.get(rows));
  }

  private static Shape triangle(Call call, Form form) {
    long size = call.get(call.has(Role.SIDE) && call.onLeft() ? Role.M : Role.N);
    if (form == Form.PACKED) {
      return Shape.packed(size);
    }
    boolean band = form == Form.BAND;
    long bandwidth = band ? call.get(Role.KD) : size;
    return (call.triangle() == Triangle.LOWER) == (call.layout() == Layout.ROW_MAJOR)
        ? new Shape(size, size, bandwidth, 0, band)
        : new Shape(size, size, 0, bandwidth, band);
  }
}
