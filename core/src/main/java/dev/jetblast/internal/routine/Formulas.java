package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Builtins;
import dev.jetblast.internal.operation.Elementwise;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Expression;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.check.Check;
import dev.jetblast.internal.routine.check.Overlap;
import java.util.List;

/** Evaluates the caller's formula at each element. */
public final class Formulas {
  private static final String ROUTINE = "map";

  private Formulas() {}

  public static void mapMatrices(Executor executor, Binding formula, List<View> outputs) {
    formula.requireNoVectors(ROUTINE);
    map(executor, formula, outputs);
  }

  public static void map(Executor executor, Binding formula, List<View> outputs) {
    Expression expression = formula.expression();
    if (outputs.size() != expression.results().size()) {
      throw Check.error(
          "%s: the formula has %s results, but there are %s outputs",
          ROUTINE, expression.results().size(), outputs.size());
    }
    Binding.Shape shape = Binding.Shape.of(outputs.getFirst());
    List<Argument> inputs = formula.broadcast(executor, ROUTINE, shape);
    boolean[] complex = formula.complexSteps(ROUTINE);
    for (int index = 0; index < outputs.size(); index++) {
      checkOutput(executor, formula, outputs, index, complex[expression.results().get(index)]);
    }
    run(
        executor,
        new Elementwise(expression, formula.arithmetic(complex, outputs), inputs, outputs));
  }

  public static void fill(Executor executor, double value, View view) {
    Check.writing(executor, "fill", "the view", view).nonzeroIncrement("the view", view);
    List<Argument> inputs = List.of(new Argument.Value(value, 0, false));
    run(
        executor,
        new Elementwise(Builtins.COPY, view.precision().arithmetic(), inputs, List.of(view)));
  }

  private static void checkOutput(
      Executor executor, Binding formula, List<View> outputs, int index, boolean resultIsComplex) {
    View output = outputs.get(index);
    String name = String.valueOf(index);
    Check check = Check.writing(executor, ROUTINE, name, output);
    Binding.Shape shape = Binding.Shape.of(output);
    if (!shape.equals(Binding.Shape.of(outputs.getFirst()))) {
      throw check.badArgument(
          "output %s is %s, but output 0 is %s", name, shape, Binding.Shape.of(outputs.getFirst()));
    }
    if (output.rows() > 1 && output.rowStride() == 0) {
      throw check.badArgument("output %s has increment 0", name);
    }
    if (resultIsComplex && !output.precision().isComplex()) {
      throw check.badArgument(
          "result %s is complex, but its output is %s", name, output.precision());
    }
    for (int earlier = 0; earlier < index; earlier++) {
      check.disjoint("output ".concat(String.valueOf(earlier)), outputs.get(earlier));
    }
    for (int input = 0; input < formula.arguments().size(); input++) {
      if (formula.arguments().get(input) instanceof View view
          && !(view.precision() == output.precision() && Overlap.identical(view, output))) {
        check.disjoint(formula.name(input), view);
      }
    }
  }

  /** Lowers a checked call whose inputs are broadcast. */
  public static void run(Executor executor, Elementwise operation) {
    View shape = operation.shape();
    if (shape.isEmpty()) {
      return;
    }
    if ((shape.columns() > 1 || shape.count() > 1) && !operation.isSequential()) {
      Sides sides = new Sides(operation.inputs(), operation.outputs()).joinAll();
      executor.run(
          new Elementwise(
              operation.expression(), operation.arithmetic(), sides.inputs(), sides.outputs()));
    } else {
      executor.run(operation);
    }
  }
}
