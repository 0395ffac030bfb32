package dev.jetblast;

import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;

import dev.jetblast.internal.operation.Expression;
import dev.jetblast.internal.operation.Node;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * What to compute at each element, in one pass on any device. A formula is built once, is
 * immutable, and is compiled for the types and layouts that it meets.
 *
 * {@snippet :
 * Formula step = Formula.of((w, gradient, rate) -> w.minus(rate.times(gradient)));
 * DeviceVector<F32> w = blas.upload(new float[] {1, 2}).asVector();
 * DeviceVector<F16> gradient = blas.upload(F16, new float[] {4, -4}).asVector();
 * blas.map(step.on(w, gradient, 0.25), w);
 * assert Arrays.equals(w.toFloatArray(), new float[] {0, 3});
 * }
 *
 * <p>A formula has at most 12 inputs, 4 results and 256 steps. Each distinct input, constant and
 * operation is a step; {@code min}, {@code max} and the comparisons take up to two.
 *
 * @see BlasFormulas
 * @see Epilogue#of(Formula, Object...)
 */
public final class Formula {
  private static final int MOST_INPUTS = 12;
  private static final int MOST_RESULTS = 4;

  /** A function of three terms. */
  @FunctionalInterface
  public interface OfThree {
    /**
     * Describes the result.
     *
     * @param a the first input
     * @param b the second
     * @param c the third
     * @return the result
     */
    Term apply(Term a, Term b, Term c);
  }

  /** A function of four terms. */
  @FunctionalInterface
  public interface OfFour {
    /**
     * Describes the result.
     *
     * @param a the first input
     * @param b the second
     * @param c the third
     * @param d the fourth
     * @return the result
     */
    Term apply(Term a, Term b, Term c, Term d);
  }

  final Expression expression;

  private Formula(Expression expression) {
    this.expression = expression;
  }

  /**
   * Makes a formula of one input and one result.
   *
   * @param result is called once, now
   * @return the formula
   * @throws IllegalArgumentException if it has too many steps
   */
  public static Formula of(UnaryOperator<Term> result) {
    return of(1, x -> singletonList(result.apply(x.get(0))));
  }

  /**
   * Makes a formula of two inputs and one result.
   *
   * @param result is called once, now
   * @return the formula
   * @throws IllegalArgumentException if it has too many steps
   */
  public static Formula of(BinaryOperator<Term> result) {
    return of(2, x -> singletonList(result.apply(x.get(0), x.get(1))));
  }

  /**
   * Makes a formula of three inputs and one result.
   *
   * @param result is called once, now
   * @return the formula
   * @throws IllegalArgumentException if it has too many steps
   */
  public static Formula of(OfThree result) {
    return of(3, x -> singletonList(result.apply(x.get(0), x.get(1), x.get(2))));
  }

  /**
   * Makes a formula of four inputs and one result.
   *
   * @param result is called once, now
   * @return the formula
   * @throws IllegalArgumentException if it has too many steps
   */
  public static Formula of(OfFour result) {
    return of(4, x -> singletonList(result.apply(x.get(0), x.get(1), x.get(2), x.get(3))));
  }

  /**
   * Makes a formula of any number of inputs and results.
   *
   * @param inputs how many it has, from 0 to 12
   * @param results gives one to four results from the inputs; it is called once, now
   * @return the formula
   * @throws IllegalArgumentException if it has too many inputs, results or steps, or uses another
   *     formula's input
   */
  public static Formula of(int inputs, Function<List<Term>, List<Term>> results) {
    requireCount("inputs", inputs, 0, MOST_INPUTS);
    List<Node> nodes = Node.inputs(inputs);
    List<Term> terms = results.apply(nodes.stream().map(Term::new).toList());
    requireNonNull(terms, "a formula's function returned null");
    terms.forEach(term -> requireNonNull(term, "a result of the formula is null"));
    requireCount("results", terms.size(), 1, MOST_RESULTS);
    return new Formula(new Expression(null, nodes, terms.stream().map(term -> term.node).toList()));
  }

  private static void requireCount(String what, int count, int least, int most) {
    if (count < least || count > most) {
      throw new IllegalArgumentException(
          "a formula has " + least + " to " + most + " " + what + ", not " + count);
    }
  }

  /**
   * Gives the inputs their arguments, and computes nothing yet. An argument is one of these:
   *
   * <ul>
   *   <li>a {@link VectorOperand} or an {@link IndexBuffer}, in a formula on vectors
   *   <li>a {@link MatrixOperand} or a {@link Broadcast}, in a formula on matrices
   *   <li>a {@link Number} or a {@link Complex}; a new value does not compile the formula again
   * </ul>
   *
   * <p>A side of length 1 repeats, so a vector of one element is a number on the device, in any
   * formula. A single vector or matrix serves every item of a batch.
   *
   * @param arguments one for each input, in their order
   * @return what {@link BlasFormulas} can store or reduce
   * @throws IllegalArgumentException if they are too few or too many, or of another class, or if
   *     vectors are mixed with matrices
   */
  public BoundFormula on(Object... arguments) {
    return new BoundFormula(BoundFormula.bind(expression, List.of(), arguments));
  }
}
