package dev.jetblast.internal.operation;

import java.util.List;

/** The {@link Builtins} of level 1, with the operands that they take after their numbers. */
@SuppressWarnings("ImmutableEnumChecker") // An expression does not change once it is made.
public enum VectorRoutine {
  COPY(Builtins.COPY, 0),
  SWAP(Builtins.SWAP, 0),
  /** Scales by a real number. */
  SCALE(Builtins.SCALE, 1),
  COMPLEX_SCALE(Builtins.SCALE, 1),
  AXPY(Builtins.AXPY, 1),
  /** By four real numbers. */
  ROTATE(Builtins.ROTATE, 4);

  private final Expression expression;
  private final int numbers;

  VectorRoutine(Expression expression, int numbers) {
    this.expression = expression;
    this.numbers = numbers;
  }

  public Expression expression() {
    return expression;
  }

  public int numbers() {
    return numbers;
  }

  public boolean readsX() {
    return this != SCALE && this != COMPLEX_SCALE;
  }

  /** The call as an operation. If the routine takes one number, that is {@code a + b i}. */
  public Elementwise on(View x, View y, double a, double b, double c, double d) {
    Argument factor = new Argument.Value(a, b, this != SCALE && y.isComplex());
    List<Argument> arguments =
        switch (this) {
          case COPY -> List.of(x);
          case SWAP -> List.of(x, y);
          case SCALE, COMPLEX_SCALE -> List.of(factor, y);
          case AXPY -> List.of(factor, x, y);
          case ROTATE -> List.of(real(a), real(b), real(c), real(d), x, y);
        };
    List<View> outputs = this == SWAP || this == ROTATE ? List.of(x, y) : List.of(y);
    return new Elementwise(expression, y.precision().arithmetic(), arguments, outputs);
  }

  private static Argument real(double number) {
    return new Argument.Value(number, 0, false);
  }
}
