package dev.jetblast.internal.routine.solver;

import static dev.jetblast.internal.operation.Node.COLUMN;
import static dev.jetblast.internal.operation.Node.ONE;
import static dev.jetblast.internal.operation.Node.ROW;
import static dev.jetblast.internal.operation.Node.ZERO;
import static dev.jetblast.internal.operation.Operator.ABS;
import static dev.jetblast.internal.operation.Operator.ADD;
import static dev.jetblast.internal.operation.Operator.DIVIDE;
import static dev.jetblast.internal.operation.Operator.IF_EQUAL;
import static dev.jetblast.internal.operation.Operator.IF_LESS;
import static dev.jetblast.internal.operation.Operator.IMAGINARY;
import static dev.jetblast.internal.operation.Operator.LOG;
import static dev.jetblast.internal.operation.Operator.MULTIPLY;
import static dev.jetblast.internal.operation.Operator.NEGATE;
import static dev.jetblast.internal.operation.Operator.REAL;
import static dev.jetblast.internal.operation.Operator.SUBTRACT;

import dev.jetblast.internal.operation.Decomposition;
import dev.jetblast.internal.operation.Expression;
import dev.jetblast.internal.operation.Node;
import dev.jetblast.internal.operation.Operator;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reflection;
import java.util.List;

/** The element-wise steps of the blocked methods. Their inputs are x, y and z, in this order. */
final class SolverFormulas {
  private static final Node X = Node.input();
  private static final Node Y = Node.input();
  private static final Node Z = Node.input();
  private static final Node NO_FAILURE = Node.constant(Double.POSITIVE_INFINITY);
  private static final Node NOT_FINITE = Node.constant(Decomposition.NOT_FINITE);

  static final Expression TIMES = formula("TIMES", times(X, Y), X, Y);

  static final Expression OVER = formula("OVER", over(X, Y), X, Y);

  /** {@code x / y} on and above the diagonal, and x below it. */
  static final Expression TRIANGLE_OVER =
      formula("TRIANGLE_OVER", Node.of(IF_LESS, COLUMN, ROW, X, over(X, Y)), X, Y);

  /**
   * {@code x y / z} for two {@link #factor}s, in an order that leaves the range only if that does.
   */
  static final Expression TIMES_RATIO =
      formula(
          "TIMES_RATIO",
          Node.of(
              IF_LESS,
              ZERO,
              times(Node.of(SUBTRACT, Y, ONE), Node.of(SUBTRACT, Z, ONE)),
              times(X, over(Y, Z)),
              over(times(X, Y), Z)),
          X,
          Y,
          Z);

  private static final Expression REAL_SIZE = formula("SIZE", abs(X), X);

  private static final Expression COMPLEX_SIZE =
      formula("SIZE", Node.of(ADD, halfSize(REAL), halfSize(IMAGINARY)), X);

  private static final Expression SINGLE_FACTOR = ladder(Precision.F32);
  private static final Expression DOUBLE_FACTOR = ladder(Precision.F64);

  /**
   * The status of a failure at an element x of a diagonal, or infinity if the size of x exceeds
   * {@code y z}. So the least of these over the diagonal is the first failure.
   */
  static final Expression FAILURE =
      formula(
          "FAILURE",
          Node.of(
              IF_LESS,
              times(Y, Z),
              abs(X),
              NO_FAILURE,
              Node.of(IF_EQUAL, abs(X), abs(X), Node.of(ADD, ROW, ONE), NOT_FINITE)),
          X,
          Y,
          Z);

  /** The status from the first {@link #FAILURE} x, or else from whether y is NaN. */
  static final Expression STATUS =
      formula(
          "STATUS",
          Node.of(IF_LESS, X, NO_FAILURE, X, Node.of(IF_EQUAL, Y, Y, ZERO, NOT_FINITE)),
          X,
          Y);

  /** Makes x NaN if there is a {@link #FAILURE} y. */
  static final Expression POISON =
      formula("POISON", Node.of(IF_LESS, Y, NO_FAILURE, Node.constant(Double.NaN), X), X, Y);

  /** What an element x of U's diagonal, with its pivot y, adds to the determinant's sign. */
  static final Expression PHASE = phase();

  /**
   * What an element x of U's diagonal adds to the log-determinant, if its column was scaled by y.
   */
  static final Expression LOGARITHM =
      formula("LOGARITHM", Node.of(SUBTRACT, Node.of(LOG, abs(X)), Node.of(LOG, Y)), X, Y);

  private SolverFormulas() {}

  /** About the size of x, without overflow. */
  static Expression size(Precision precision) {
    return precision.isComplex() ? COMPLEX_SIZE : REAL_SIZE;
  }

  /** The power of two that takes a size to the range of {@link Reflection}; NaN unless finite. */
  static Expression factor(Precision precision) {
    return precision.isDouble() ? DOUBLE_FACTOR : SINGLE_FACTOR;
  }

  /** Seven such ranges cover all numbers of a type. The middle one has the factor 1. */
  private static Expression ladder(Precision real) {
    int end = Reflection.endExponent(real);
    int span = end - Reflection.leastExponent(real);
    Node factor = power(-3 * span);
    for (int rung = 2; rung >= -3; rung--) {
      factor = Node.of(IF_LESS, X, power(end + rung * span), power(-rung * span), factor);
    }
    return formula("FACTOR", Node.of(ADD, factor, times(X, ZERO)), X);
  }

  private static Expression phase() {
    Node phase = over(X, Node.of(IF_EQUAL, abs(X), ZERO, ONE, abs(X)));
    return formula("PHASE", Node.of(IF_EQUAL, Y, ROW, phase, Node.of(NEGATE, phase)), X, Y);
  }

  private static Expression formula(String name, Node result, Node... inputs) {
    return new Expression(name, List.of(inputs), List.of(result));
  }

  private static Node power(int exponent) {
    return Node.constant(Math.scalb(1.0, exponent));
  }

  private static Node halfSize(Operator part) {
    return times(abs(Node.of(part, X)), power(-1));
  }

  private static Node abs(Node x) {
    return Node.of(ABS, x);
  }

  private static Node times(Node a, Node b) {
    return Node.of(MULTIPLY, a, b);
  }

  private static Node over(Node a, Node b) {
    return Node.of(DIVIDE, a, b);
  }
}
