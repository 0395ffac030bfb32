package dev.jetblast;

import dev.jetblast.internal.operation.Node;
import dev.jetblast.internal.operation.Operator;
import java.util.Arrays;

/**
 * A value in a {@link Formula}. Its methods compute nothing: they describe what a device will do at
 * each element. Terms are immutable, and have no type until the formula gets its arguments.
 *
 * {@snippet :
 * Formula leakyRelu = Formula.of(x -> x.lessThan(0).select(x.times(0.01), x));
 * Formula identity = Formula.of(0, _ -> List.of(Term.row().equalTo(Term.column())));
 * }
 *
 * <p>Each operation is rounded by itself, in the type that the formula computes in. Any method
 * throws {@link IllegalArgumentException} if it ends a chain of more steps than a formula may have.
 */
public final class Term {
  private static final Term ZERO = new Term(Node.ZERO);
  private static final Term ONE = new Term(Node.ONE);

  final Node node;

  Term(Node node) {
    this.node = node;
  }

  /**
   * Makes a constant, which is compiled into the kernel. Pass a number that changes as an argument
   * instead.
   *
   * @param value the number
   * @return the term
   */
  public static Term of(double value) {
    return new Term(Node.constant(value));
  }

  /**
   * Makes a complex number.
   *
   * @param real its real part
   * @param imaginary its imaginary part
   * @return the term
   */
  public static Term complex(Term real, Term imaginary) {
    return apply(Operator.COMPLEX, real, imaginary);
  }

  /** {@return the element's own row, or its place in a vector, counted from 0} */
  public static Term row() {
    return new Term(Node.ROW);
  }

  /** {@return the element's own column, counted from 0} */
  public static Term column() {
    return new Term(Node.COLUMN);
  }

  /**
   * Adds another term.
   *
   * @param other what to add
   * @return the sum
   */
  public Term plus(Term other) {
    return apply(Operator.ADD, this, other);
  }

  /**
   * Adds a constant.
   *
   * @param other what to add
   * @return the sum
   */
  public Term plus(double other) {
    return plus(of(other));
  }

  /**
   * Subtracts another term.
   *
   * @param other what to subtract
   * @return the difference
   */
  public Term minus(Term other) {
    return apply(Operator.SUBTRACT, this, other);
  }

  /**
   * Subtracts a constant.
   *
   * @param other what to subtract
   * @return the difference
   */
  public Term minus(double other) {
    return minus(of(other));
  }

  /**
   * Multiplies by another term.
   *
   * @param factor what to multiply by
   * @return the product
   */
  public Term times(Term factor) {
    return apply(Operator.MULTIPLY, this, factor);
  }

  /**
   * Multiplies by a constant.
   *
   * @param factor what to multiply by
   * @return the product
   */
  public Term times(double factor) {
    return times(of(factor));
  }

  /**
   * Divides by another term.
   *
   * @param divisor what to divide by
   * @return the quotient
   */
  public Term div(Term divisor) {
    return apply(Operator.DIVIDE, this, divisor);
  }

  /**
   * Divides by a constant.
   *
   * @param divisor what to divide by
   * @return the quotient
   */
  public Term div(double divisor) {
    return div(of(divisor));
  }

  /** {@return this with the opposite sign} */
  public Term negate() {
    return apply(Operator.NEGATE, this);
  }

  /** {@return the absolute value, which for a complex number is its modulus} */
  public Term abs() {
    return apply(Operator.ABS, this);
  }

  /**
   * Takes the lesser of this and another term.
   *
   * @param other a real number
   * @return the lesser; this if they are equal, and NaN if either is
   */
  public Term min(Term other) {
    return apply(Operator.IF_LESS, other, this, other, unlessNan(other));
  }

  /**
   * Takes the lesser of this and a constant.
   *
   * @param other a real number
   * @return the lesser; this if they are equal, and NaN if either is
   */
  public Term min(double other) {
    return min(of(other));
  }

  /**
   * Takes the greater of this and another term.
   *
   * @param other a real number
   * @return the greater; this if they are equal, and NaN if either is
   */
  public Term max(Term other) {
    return apply(Operator.IF_LESS, this, other, other, unlessNan(other));
  }

  /**
   * Takes the greater of this and a constant.
   *
   * @param other a real number
   * @return the greater; this if they are equal, and NaN if either is
   */
  public Term max(double other) {
    return max(of(other));
  }

  /**
   * Tests whether this is less than another term.
   *
   * @param other a real number
   * @return 1 if it is, and 0 if not or if either is NaN
   */
  public Term lessThan(Term other) {
    return test(Operator.IF_LESS, this, other, ZERO);
  }

  /**
   * Tests whether this is less than a constant.
   *
   * @param other a real number
   * @return 1 if it is, and 0 if not or if either is NaN
   */
  public Term lessThan(double other) {
    return lessThan(of(other));
  }

  /**
   * Tests whether this is at most another term.
   *
   * @param other a real number
   * @return 1 if it is, and 0 if not or if either is NaN
   */
  public Term atMost(Term other) {
    return test(Operator.IF_LESS, this, other, equalTo(other));
  }

  /**
   * Tests whether this is at most a constant.
   *
   * @param other a real number
   * @return 1 if it is, and 0 if not or if either is NaN
   */
  public Term atMost(double other) {
    return atMost(of(other));
  }

  /**
   * Tests whether this is greater than another term.
   *
   * @param other a real number
   * @return 1 if it is, and 0 if not or if either is NaN
   */
  public Term greaterThan(Term other) {
    return other.lessThan(this);
  }

  /**
   * Tests whether this is greater than a constant.
   *
   * @param other a real number
   * @return 1 if it is, and 0 if not or if either is NaN
   */
  public Term greaterThan(double other) {
    return greaterThan(of(other));
  }

  /**
   * Tests whether this is at least another term.
   *
   * @param other a real number
   * @return 1 if it is, and 0 if not or if either is NaN
   */
  public Term atLeast(Term other) {
    return other.atMost(this);
  }

  /**
   * Tests whether this is at least a constant.
   *
   * @param other a real number
   * @return 1 if it is, and 0 if not or if either is NaN
   */
  public Term atLeast(double other) {
    return atLeast(of(other));
  }

  /**
   * Tests whether this is equal to another term.
   *
   * @param other a real number
   * @return 1 if it is, and 0 if not or if either is NaN
   */
  public Term equalTo(Term other) {
    return test(Operator.IF_EQUAL, this, other, ZERO);
  }

  /**
   * Tests whether this is equal to a constant.
   *
   * @param other a real number
   * @return 1 if it is, and 0 if not or if either is NaN
   */
  public Term equalTo(double other) {
    return equalTo(of(other));
  }

  /**
   * Chooses by this real condition, such as a comparison. What is not chosen has no effect, even if
   * it is NaN.
   *
   * @param then the value where this is not 0
   * @param otherwise the value where this is 0
   * @return the choice
   */
  public Term select(Term then, Term otherwise) {
    return new Term(node.select(then.node, otherwise.node));
  }

  /** {@return the square root of a real number} */
  public Term sqrt() {
    return apply(Operator.SQRT, this);
  }

  /** {@return e to the power of a real number} */
  public Term exp() {
    return apply(Operator.EXP, this);
  }

  /** {@return the natural logarithm of a real number} */
  public Term log() {
    return apply(Operator.LOG, this);
  }

  /**
   * Raises a real number to a power, as C's {@code pow} does.
   *
   * @param exponent a real number
   * @return the power
   */
  public Term pow(Term exponent) {
    return apply(Operator.POW, this, exponent);
  }

  /**
   * Raises a real number to a constant power. Squares and cubes are multiplied out.
   *
   * @param exponent the constant
   * @return the power
   */
  public Term pow(double exponent) {
    return exponent == 2
        ? times(this)
        : exponent == 3 ? times(this).times(this) : pow(of(exponent));
  }

  /** {@return the hyperbolic tangent of a real number} */
  public Term tanh() {
    return apply(Operator.TANH, this);
  }

  /** {@return the error function of a real number} */
  public Term erf() {
    return apply(Operator.ERF, this);
  }

  /** {@return the sine of a real number of radians} */
  public Term sin() {
    return apply(Operator.SIN, this);
  }

  /** {@return the cosine of a real number of radians} */
  public Term cos() {
    return apply(Operator.COS, this);
  }

  /** {@return the real part} */
  public Term real() {
    return apply(Operator.REAL, this);
  }

  /** {@return the imaginary part, which is 0 for a real number} */
  public Term imaginary() {
    return apply(Operator.IMAGINARY, this);
  }

  /** {@return the complex conjugate; a real number is its own} */
  public Term conjugate() {
    return apply(Operator.CONJUGATE, this);
  }

  private Term unlessNan(Term other) {
    return apply(Operator.IF_EQUAL, other, other, this, other);
  }

  private static Term test(Operator comparison, Term left, Term right, Term otherwise) {
    return apply(comparison, left, right, ONE, otherwise);
  }

  private static Term apply(Operator operator, Term... operands) {
    return new Term(
        Node.of(operator, Arrays.stream(operands).map(term -> term.node).toArray(Node[]::new)));
  }
}
