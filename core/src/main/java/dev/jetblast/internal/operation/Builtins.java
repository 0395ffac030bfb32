package dev.jetblast.internal.operation;

import static dev.jetblast.internal.operation.Node.ZERO;
import static dev.jetblast.internal.operation.Operator.IF_EQUAL;
import static dev.jetblast.internal.operation.Operator.IMAGINARY;
import static dev.jetblast.internal.operation.Operator.MULTIPLY;
import static dev.jetblast.internal.operation.Operator.MULTIPLY_ADD;
import static dev.jetblast.internal.operation.Operator.REAL;

import java.util.List;

/** The expressions of the library's own routines, under the names that profiles know them by. */
public final class Builtins {
  private static final Node X = Node.input();
  private static final Node Y = Node.input();
  private static final Node Z = Node.input();
  private static final Node ALPHA = Node.input();
  private static final Node BETA = Node.input();
  private static final Node GAMMA = Node.input();
  private static final Node DELTA = Node.input();

  public static final Expression COPY = new Expression("COPY", List.of(X), List.of(X));

  /** The two factors of a dot product. */
  public static final Expression PAIR = new Expression("PAIR", List.of(X, Y), List.of(X, Y));

  public static final Expression SWAP = new Expression("SWAP", List.of(X, Y), List.of(Y, X));

  public static final Expression AXPY =
      new Expression("AXPY", List.of(ALPHA, X, Y), List.of(timesPlus(ALPHA, X, Y)));

  /** For a factor on the device. If it is zero, y stays as it is even where x is NaN. */
  public static final Expression AXPY_UNLESS_ZERO =
      new Expression(
          "AXPY", List.of(ALPHA, X, Y), List.of(ifAlphaIsZero(Y, timesPlus(ALPHA, X, Y))));

  public static final Expression CLEAR = new Expression("SCALE", List.of(), List.of(ZERO));

  public static final Expression SCALE =
      new Expression("SCALE", List.of(ALPHA, X), List.of(times(ALPHA, X)));

  /** For a factor on the device, which scales the parts separately if it is real. */
  public static final Expression SCALE_UNLESS_ZERO =
      new Expression(
          "SCALE",
          List.of(ALPHA, X),
          List.of(
              ifAlphaIsZero(
                  ZERO,
                  ifZero(
                      Node.of(IMAGINARY, ALPHA),
                      times(Node.of(REAL, ALPHA), X),
                      times(ALPHA, X)))));

  public static final Expression ROTATE =
      new Expression(
          "ROTATE",
          List.of(ALPHA, BETA, GAMMA, DELTA, X, Y),
          List.of(timesPlus(BETA, Y, times(ALPHA, X)), timesPlus(DELTA, Y, times(GAMMA, X))));

  public static final Expression PRODUCT =
      new Expression("PRODUCT", List.of(ALPHA, X, Y), List.of(times(ALPHA, times(X, Y))));

  public static final Expression ADD_PRODUCT =
      new Expression(
          "PRODUCT",
          List.of(ALPHA, X, Y, BETA, Z),
          List.of(timesPlus(ALPHA, times(X, Y), times(BETA, Z))));

  /** Splits F32 for 3xTF32 into its high and its low part. */
  public static final Expression SPLIT =
      new Expression(
          "SPLIT",
          List.of(X),
          List.of(
              Node.of(Operator.TF32_HIGH, X),
              Node.of(Operator.TF32_LOW, X, Node.of(Operator.TF32_HIGH, X))));

  private Builtins() {}

  private static Node times(Node a, Node b) {
    return Node.of(MULTIPLY, a, b);
  }

  private static Node timesPlus(Node a, Node b, Node term) {
    return Node.of(MULTIPLY_ADD, a, b, term);
  }

  private static Node ifZero(Node real, Node then, Node otherwise) {
    return Node.of(IF_EQUAL, real, ZERO, then, otherwise);
  }

  private static Node ifAlphaIsZero(Node then, Node otherwise) {
    return ifZero(
        Node.of(REAL, ALPHA), ifZero(Node.of(IMAGINARY, ALPHA), then, otherwise), otherwise);
  }
}
