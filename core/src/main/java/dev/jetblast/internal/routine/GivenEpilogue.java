package dev.jetblast.internal.routine;

import static dev.jetblast.internal.operation.Argument.Implicit.PRODUCT;

import dev.jetblast.internal.operation.Activations;
import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Expression;
import dev.jetblast.internal.operation.GemmEpilogue;
import dev.jetblast.internal.operation.Node;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.check.Check;
import java.util.List;

/**
 * An epilogue as the caller has given it, before it meets a product.
 *
 * @param formula its first argument is the product
 */
public record GivenEpilogue(Binding formula, Kind kind) {
  /**
   * A kernel repeats the steps for each of up to 256 sums, so more would take minutes to compile.
   */
  private static final int MOST_STEPS = 64;

  private static final int MOST_FUNCTIONS = 4;

  /** A bias is held to stricter rules than the arguments of a formula. */
  public enum Kind {
    FORMULA,
    BIAS_BY_ROW,
    BIAS_BY_COLUMN
  }

  public GivenEpilogue {
    Expression expression = formula.expression();
    if (expression.results().size() != 1) {
      throw Check.error("an epilogue has one result, not %s", expression.results().size());
    }
    if (expression.steps().size() > MOST_STEPS || expression.functions() > MOST_FUNCTIONS) {
      throw Check.error(
          "an epilogue has at most %s steps, %s of them functions such as exp, not %s and %s; use map for the rest",
          MOST_STEPS, MOST_FUNCTIONS, expression.steps().size(), expression.functions());
    }
  }

  public static GivenEpilogue of(Activations activation) {
    return new GivenEpilogue(
        new Binding(activation.alone(), List.of(PRODUCT), false, false), Kind.FORMULA);
  }

  public static GivenEpilogue bias(View vector, boolean byRow) {
    List<Argument> arguments = List.of(PRODUCT, byRow ? vector : vector.transposed());
    return new GivenEpilogue(
        new Binding(Activations.NONE.withBias(), arguments, false, false),
        byRow ? Kind.BIAS_BY_ROW : Kind.BIAS_BY_COLUMN);
  }

  /** Applies an activation to the result of a bias alone, or of a formula. */
  public GivenEpilogue then(Activations activation) {
    Expression both = activation.withBias();
    if (kind == Kind.FORMULA) {
      List<Node> inputs = Node.inputs(formula.arguments().size());
      both =
          new Expression(
              null, inputs, activation.alone().applied(formula.expression().applied(inputs)));
    }
    return new GivenEpilogue(new Binding(both, formula.arguments(), false, false), kind);
  }

  /** Checks the arguments against the result of a product, and broadcasts them. */
  GemmEpilogue checked(Executor executor, Check check, View c) {
    if (c.precision().isComplex()) {
      throw check.badArgument("an epilogue needs a real type, but c is %s", c.precision());
    }
    if (kind != Kind.FORMULA && formula.arguments().getLast() instanceof View bias) {
      boolean byRow = kind == Kind.BIAS_BY_ROW;
      View vector = byRow ? bias : bias.transposed();
      if (vector.rows() != (byRow ? c.rows() : c.columns())) {
        throw check.badArgument(
            "the bias has %s elements, but needs one for each %s of c (%s)",
            vector.rows(), byRow ? "row" : "column", Check.shape(c));
      }
      check.input("the bias", vector);
      View spread = Sides.broadcast(bias, c.rows(), c.columns());
      return new GemmEpilogue(formula.expression(), List.of(PRODUCT, spread));
    }
    List<Argument> inputs = formula.broadcast(executor, "gemm", Binding.Shape.of(c));
    var arithmetic = formula.arithmetic(formula.complexSteps("gemm"), List.of(c));
    if (arithmetic != c.precision().arithmetic()) {
      throw check.badArgument(
          "the epilogue would compute in %s, but the product is summed in %s",
          arithmetic, c.precision().arithmetic());
    }
    for (int index = 0; index < inputs.size(); index++) {
      if (formula.arguments().get(index) instanceof View view) {
        check.disjoint(formula.name(index), view);
      }
    }
    return new GemmEpilogue(formula.expression(), inputs);
  }
}
