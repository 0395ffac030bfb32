package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reduce;
import dev.jetblast.internal.operation.Reduce.Kind;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.Binding.Shape;
import dev.jetblast.internal.routine.check.Check;
import java.util.List;

/** Reduces many vectors in one call. They are the columns of the items of a formula's result. */
public final class LineReductions {
  private LineReductions() {}

  public static void reduce(Executor executor, String routine, Kind kind, Binding x, View results) {
    requireVectors(routine, x);
    run(executor, routine, kind, x, kind.findsExtreme(), results);
  }

  /**
   * The sums of products; conjugation is up to the formulas.
   *
   * @param realOnly whether to refuse complex vectors
   */
  public static void dot(
      Executor executor, String routine, Binding x, Binding y, boolean realOnly, View results) {
    requireVectors(routine, x);
    requireVectors(routine, y);
    if (x.shape().rows() != y.shape().rows()) {
      throw Check.error(
          "%s: the vectors of x have %s elements, but those of y have %s",
          routine, x.shape().rows(), y.shape().rows());
    }
    Binding both = alignedWith(routine, x, y.shape()).and(alignedWith(routine, y, x.shape()));
    run(executor, routine, Kind.DOT, both, realOnly, results);
  }

  private static void requireVectors(String routine, Binding formula) {
    int results = formula.expression().results().size();
    if (results != 1) {
      throw Check.error("%s: the formula must have one result, but has %s", routine, results);
    }
    if (formula.hasMatrices()) {
      throw Check.error(
          "%s: the formula is on matrices; take its eachRow() or eachColumn()", routine);
    }
    if (formula.arguments().stream().noneMatch(View.class::isInstance)) {
      throw Check.error("%s: the formula has no operand that would give it a length", routine);
    }
  }

  /** Pairs the items of a batch of vectors with the columns of one matrix. */
  private static Binding alignedWith(String routine, Binding vectors, Shape other) {
    Shape own = vectors.shape();
    if (other.columns() == 1 || own.columns() != 1 || own.items() == 1) {
      return vectors;
    }
    if (other.items() != 1
        || own.items() != other.columns()
        || vectors.arguments().stream().anyMatch(LineReductions::cannotBecomeColumns)) {
      throw Check.error(
          "%s: a batch of %s vectors pairs only with as many lines of one matrix, and must be evenly spaced; the other side has %s lines in each of %s items",
          routine, own.items(), other.columns(), other.items());
    }
    List<Argument> arguments =
        vectors.arguments().stream()
            .map(one -> one instanceof View view ? Sides.itemsAsColumns(view, view.count()) : one)
            .toList();
    return new Binding(vectors.expression(), arguments, false, false);
  }

  private static boolean cannotBecomeColumns(Argument argument) {
    return argument == Argument.Implicit.COLUMN
        || (argument instanceof View view && view.batch() instanceof Batch.Listed);
  }

  private static void run(
      Executor executor, String routine, Kind kind, Binding formula, boolean realOnly, View given) {
    Shape own = formula.shape();
    // A single input serves every item of the results.
    boolean repeats = own.items() == 1 && given.rows() == own.columns();
    Shape shape = repeats ? new Shape(own.rows(), own.columns(), given.count()) : own;
    List<Argument> inputs = formula.broadcast(executor, routine, shape);
    Check check = Check.writing(executor, routine, "results", given);
    View results = asRows(check.nonzeroIncrement("results", given), given, shape);
    boolean[] complex = formula.complexSteps(routine);
    boolean valuesAreComplex = formula.expression().results().stream().anyMatch(at -> complex[at]);
    if (valuesAreComplex && realOnly) {
      throw check.badArgument(
          "the vectors are complex; use %s",
          kind == Kind.DOT ? "dotu or dotc" : "a formula of their parts");
    }
    if (results.precision().isComplex() != (valuesAreComplex && kind == Kind.DOT)) {
      throw check.badArgument(
          "results is %s, but needs a %s type",
          results.precision(), results.precision().isComplex() ? "real" : "complex");
    }
    for (int index = 0; index < inputs.size(); index++) {
      if (formula.arguments().get(index) instanceof View view) {
        check.disjoint(formula.name(index), view);
      }
    }
    if (!results.isEmpty()) {
      Precision arithmetic = formula.arithmetic(complex, List.of(results));
      Sides sides = new Sides(inputs, List.of(results)).joinItems();
      executor.run(
          new Reduce(
              kind,
              formula.expression(),
              arithmetic,
              sides.inputs(),
              shape.rows(),
              0,
              sides.outputs().getFirst()));
    }
  }

  /** The results as one row for each item. They are given as one vector, or as one for each. */
  private static View asRows(Check check, View results, Shape shape) {
    if (results.count() == shape.items() && results.rows() == shape.columns()) {
      return results.transposed();
    }
    if (results.count() != 1 || results.rows() != shape.columns() * shape.items()) {
      throw check.badArgument(
          "results (%s) needs one element for each of %s vectors",
          Shape.of(results), shape.columns() * shape.items());
    }
    return results
        .item(0)
        .block(0, 0, shape.columns(), 1)
        .transposed()
        .with(new Batch.Strided(shape.items(), shape.columns() * results.rowStride()));
  }
}
