package dev.jetblast.internal.cpu.formula;

import static dev.jetblast.internal.operation.Operator.ABS;
import static dev.jetblast.internal.operation.Operator.ADD;
import static dev.jetblast.internal.operation.Operator.IF_EQUAL;
import static dev.jetblast.internal.operation.Operator.IF_LESS;
import static dev.jetblast.internal.operation.Operator.IMAGINARY;
import static dev.jetblast.internal.operation.Operator.MULTIPLY;
import static dev.jetblast.internal.operation.Operator.REAL;
import static dev.jetblast.internal.operation.Operator.SQRT;

import dev.jetblast.internal.operation.Expression;
import dev.jetblast.internal.operation.Node;
import dev.jetblast.internal.operation.Operator;
import dev.jetblast.internal.operation.Reduce;
import dev.jetblast.internal.operation.Reduce.Kind;
import java.util.List;

/** The expressions with which {@link CpuLineReductions} merges and finishes partial results. */
final class LineFormulas {
  private static final Node TOTAL = Node.input();
  private static final Node INDEX = Node.input();
  private static final Node VALUE = Node.input();
  private static final Node PLACE = Node.input();
  private static final Node FIRST_ROW = Node.input();
  private static final Node BOUND = Node.input();
  private static final Node UNSCALE = Node.input();

  private static final Expression SUM = of(List.of(TOTAL, VALUE), Node.of(ADD, TOTAL, VALUE));
  private static final Expression MAXIMUM = extreme(false);
  private static final Expression MINIMUM = extreme(true);
  private static final Expression LARGEST = search(false);
  private static final Expression SMALLEST = search(true);

  /** The first partial result of a search, with its place counted from the start of the line. */
  static final Expression FIRST_FOUND =
      of(List.of(VALUE, PLACE, FIRST_ROW), VALUE, Node.of(ADD, PLACE, FIRST_ROW));

  static final Expression ROOT = of(List.of(VALUE), Node.of(SQRT, VALUE));

  /** Replaces a norm that is under a bound by the root of scaled squares, with the scale undone. */
  static final Expression MEND_SMALL = mend(Node.of(IF_LESS, TOTAL, BOUND, Node.ONE, Node.ZERO));

  /** The same for a norm that is over the bound. */
  static final Expression MEND_LARGE = mend(Node.of(IF_LESS, BOUND, TOTAL, Node.ONE, Node.ZERO));

  private LineFormulas() {}

  /**
   * Merges a running total with a later value. A search also passes their indices and a first row.
   */
  static Expression merging(Kind kind) {
    if (kind.findsIndex()) {
      return kind.negates() ? SMALLEST : LARGEST;
    }
    return !kind.findsExtreme() ? SUM : kind.negates() ? MINIMUM : MAXIMUM;
  }

  private static Expression of(List<Node> inputs, Node... results) {
    return new Expression(null, inputs, List.of(results));
  }

  private static Node ifBetter(boolean least, Node then, Node otherwise) {
    return Node.of(IF_LESS, least ? VALUE : TOTAL, least ? TOTAL : VALUE, then, otherwise);
  }

  private static Expression extreme(boolean least) {
    return of(
        List.of(TOTAL, VALUE),
        Node.of(IF_EQUAL, VALUE, VALUE, ifBetter(least, VALUE, TOTAL), VALUE));
  }

  private static Expression search(boolean least) {
    return of(
        List.of(TOTAL, INDEX, VALUE, PLACE, FIRST_ROW),
        ifBetter(least, VALUE, TOTAL),
        ifBetter(least, Node.of(ADD, PLACE, FIRST_ROW), INDEX));
  }

  private static Expression mend(Node condition) {
    Node mended = Node.of(MULTIPLY, Node.of(SQRT, VALUE), UNSCALE);
    return of(List.of(TOTAL, VALUE, BOUND, UNSCALE), condition.select(mended, TOTAL));
  }

  /**
   * The real numbers that stand for the complex values of a reduction. Those of a dot product are
   * to be summed.
   *
   * @param part of a dot product, {@link Operator#REAL} or {@link Operator#IMAGINARY}
   */
  static Expression realTerms(Reduce reduce, Operator part) {
    List<Node> inputs = Node.inputs(reduce.inputs().size());
    List<Node> values = reduce.expression().applied(inputs);
    Node x = values.getFirst();
    Node real = Node.of(REAL, x);
    Node imaginary = Node.of(IMAGINARY, x);
    Node term =
        switch (reduce.kind()) {
          case DOT -> Node.of(part, Node.of(MULTIPLY, x, values.getLast()));
          case NORM -> Node.of(ABS, x);
          case SUM -> Node.of(ADD, real, imaginary);
          case ABSOLUTE_SUM, LARGEST_ABSOLUTE, SMALLEST_ABSOLUTE ->
              Node.of(ADD, Node.of(ABS, real), Node.of(ABS, imaginary));
          case MAXIMUM, MINIMUM, LARGEST, SMALLEST -> real;
        };
    return of(inputs, term);
  }
}
