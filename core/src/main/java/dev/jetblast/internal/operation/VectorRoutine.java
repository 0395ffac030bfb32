package dev.jetblast.internal.operation;

import java.util.ArrayList;
import java.util.List;

/** The {@link Builtins} of level 1, with the operands that they take after their numbers. */
@SuppressWarnings("ImmutableEnumChecker") // An expression does not change once it is made.
public enum VectorRoutine {
  COPY(Builtins.COPY, 0, "x", "y"),
  SWAP(Builtins.SWAP, 0, "xy", "xy"),
  /** Scales by a real number. */
  SCALE(Builtins.SCALE, 1, "y", "y"),
  COMPLEX_SCALE(Builtins.SCALE, 1, "y", "y"),
  AXPY(Builtins.AXPY, 1, "xy", "y"),
  /** By four real numbers. */
  ROTATE(Builtins.ROTATE, 4, "xy", "xy");

  private final Expression expression;
  private final int numbers;
  private final String inputs;
  private final String outputs;

  VectorRoutine(Expression expression, int numbers, String inputs, String outputs) {
    this.expression = expression;
    this.numbers = numbers;
    this.inputs = inputs;
    this.outputs = outputs;
  }

  public Expression expression() {
    return expression;
  }

  public int numbers() {
    return numbers;
  }

  public boolean readsX() {
    return inputs.charAt(0) == 'x';
  }

  /** The call as an operation. If the routine takes one number, that is {@code a + b i}. */
  public Elementwise on(View x, View y, double a, double b, double c, double d) {
    List<Argument> arguments = new ArrayList<>();
    if (numbers == 1) {
      arguments.add(new Argument.Value(a, b, this != SCALE && y.isComplex()));
    } else if (numbers > 1) {
      for (double entry : new double[] {a, b, c, d}) {
        arguments.add(new Argument.Value(entry, 0, false));
      }
    }
    arguments.addAll(vectors(inputs, x, y));
    return new Elementwise(
        expression, y.precision().arithmetic(), arguments, vectors(outputs, x, y));
  }

  private static List<View> vectors(String names, View x, View y) {
    return names.length() == 2 ? List.of(x, y) : List.of(names.equals("x") ? x : y);
  }
}
