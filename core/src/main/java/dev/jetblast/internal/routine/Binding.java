package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Builtins;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Expression;
import dev.jetblast.internal.operation.Node;
import dev.jetblast.internal.operation.Operator;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.check.Check;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * An expression with the arguments that the caller gave, before they are broadcast.
 *
 * @param hasVectors whether a vector or an index buffer of several elements was given as it is, not
 *     as a row or a column
 * @param hasMatrices whether a matrix of several elements, a row or a column was given
 */
public record Binding(
    Expression expression, List<Argument> arguments, boolean hasVectors, boolean hasMatrices) {

  /** The size of a call. */
  record Shape(long rows, long columns, long items) {
    static Shape of(View view) {
      return new Shape(view.rows(), view.columns(), view.count());
    }

    @Override
    public String toString() {
      return (items == 1 ? "" : items + " items of ") + rows + "x" + columns;
    }
  }

  /** The elements of a view as they are. */
  public static Binding of(View view) {
    return new Binding(Builtins.COPY, List.of(view), false, false);
  }

  /** The same with rows and columns exchanged. */
  public Binding transposed() {
    return new Binding(
        expression, arguments.stream().map(Argument::transposed).toList(), hasVectors, hasMatrices);
  }

  /** The same with its results conjugated. */
  public Binding conjugated() {
    if (expression.equals(Builtins.COPY) && arguments.getFirst() instanceof View view) {
      return of(view.conjugated());
    }
    List<Node> inputs = Node.inputs(arguments.size());
    List<Node> results =
        expression.applied(inputs).stream().map(one -> Node.of(Operator.CONJUGATE, one)).toList();
    return new Binding(new Expression(null, inputs, results), arguments, hasVectors, hasMatrices);
  }

  /**
   * Refuses plain vectors among the arguments, so that the rows or columns can be taken as vectors.
   */
  public Binding asMatrices(String routine) {
    requireNoVectors(routine);
    return new Binding(expression, arguments, false, false);
  }

  /** A vector beside a square matrix could be either, so the caller has to say which it is. */
  public void requireNoVectors(String routine) {
    if (hasVectors) {
      throw Check.error(
          "%s: a vector could be a row or a column of the matrices; give its inEveryRow() or inEveryColumn()",
          routine);
    }
  }

  /** One binding with the arguments and the results of this one, followed by the other's. */
  Binding and(Binding other) {
    List<Argument> both = Stream.concat(arguments.stream(), other.arguments.stream()).toList();
    if (expression.equals(Builtins.COPY) && other.expression.equals(Builtins.COPY)) {
      return new Binding(Builtins.PAIR, both, false, false);
    }
    List<Node> inputs = Node.inputs(both.size());
    List<Node> results = new ArrayList<>(expression.applied(inputs));
    results.addAll(other.expression.applied(inputs.subList(arguments.size(), both.size())));
    return new Binding(new Expression(null, inputs, results), both, false, false);
  }

  /** The least shape that the arguments could be broadcast to, if there is one. */
  Shape shape() {
    long rows = 1;
    long columns = 1;
    long items = 1;
    // An index buffer may hold the indices of all items, so it gives a side only if nothing else
    // does.
    for (boolean indices : new boolean[] {false, true}) {
      for (Argument argument : arguments) {
        if (argument instanceof View view && (view.precision() == Precision.INDEX) == indices) {
          long parts = indices ? Math.max(1, items) : 1;
          rows = rows == 1 && view.rows() != 1 ? view.rows() / parts : rows;
          columns = columns == 1 && view.columns() != 1 ? view.columns() / parts : columns;
          items = items == 1 ? view.count() : items;
        }
      }
    }
    return new Shape(rows, columns, items);
  }

  /** Checks that each argument can be used in a call of the shape, and broadcasts it. */
  List<Argument> broadcast(Executor executor, String routine, Shape shape) {
    List<Argument> all = new ArrayList<>(arguments);
    for (int index = 0; index < all.size(); index++) {
      if (all.get(index) instanceof View given) {
        Check.requireUsable(executor, routine, name(index), given);
        View view = given.precision() == Precision.INDEX ? byItems(given, shape) : given;
        if ((view.rows() != 1 && view.rows() != shape.rows)
            || (view.columns() != 1 && view.columns() != shape.columns)
            || !(view.batch() instanceof Batch.Single || view.count() == shape.items)) {
          throw Check.error(
              "%s: %s (%s) does not broadcast to %s", routine, name(index), Shape.of(given), shape);
        }
        all.set(index, Sides.broadcast(view, shape.rows, shape.columns));
      }
    }
    return all;
  }

  /** An index buffer holds one vector for all items, or the items' vectors one after another. */
  private static View byItems(View indices, Shape shape) {
    boolean isRow = indices.columns() != 1;
    long side = isRow ? shape.columns : shape.rows;
    return shape.items != 1 && indices.rows() * indices.columns() == side * shape.items
        ? indices
            .block(0, 0, isRow ? 1 : side, isRow ? side : 1)
            .with(new Batch.Strided(shape.items, side))
        : indices;
  }

  /** The words for an argument in a message. */
  String name(int index) {
    return expression.equals(Builtins.COPY) || expression.equals(Builtins.PAIR)
        ? index == 0 ? "x" : "y"
        : "argument "
            .concat(
                String.valueOf(
                    arguments.getFirst() == Argument.Implicit.PRODUCT ? index - 1 : index));
  }

  /** Says of each step whether it is complex, and refuses what complex numbers do not have. */
  boolean[] complexSteps(String routine) {
    long complexInputs = 0;
    for (int index = 0; index < arguments.size(); index++) {
      complexInputs |= arguments.get(index).isComplex() ? 1L << index : 0;
    }
    try {
      return expression.complexSteps(complexInputs);
    } catch (IllegalArgumentException refusal) {
      throw new IllegalArgumentException(routine + ": " + refusal.getMessage(), refusal);
    }
  }

  /** The type that is as wide as all operands and steps, and at least F32. */
  Precision arithmetic(boolean[] complexSteps, List<View> outputs) {
    boolean isComplex = false;
    boolean isDouble = false;
    for (boolean step : complexSteps) {
      isComplex |= step;
    }
    for (List<? extends Argument> operands : List.of(arguments, outputs)) {
      for (Argument operand : operands) {
        isComplex |= operand.isComplex();
        isDouble |= operand instanceof View view && view.precision().isDouble();
      }
    }
    if (isComplex) {
      return isDouble ? Precision.C64 : Precision.C32;
    }
    return isDouble ? Precision.F64 : Precision.F32;
  }
}
