package dev.jetblast.internal.routine.check;

import static dev.jetblast.internal.routine.check.Check.shape;

import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import java.util.ArrayList;
import java.util.List;

/**
 * The checks of a call with several outputs, whose shapes and types follow from one matrix. It
 * collects them in order, each with an item for every item of the call. Inputs are named last.
 */
@SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
public final class Outputs {
  private final Executor executor;
  private final String routine;
  private final String matrixName;
  private final View matrix;
  private final long count;
  private final Check check;
  private final List<View> views = new ArrayList<>();
  private final List<Check> checks = new ArrayList<>();

  public Outputs(Executor executor, String routine, String matrixName, View matrix, long count) {
    this.executor = executor;
    this.routine = routine;
    this.matrixName = matrixName;
    this.matrix = matrix;
    this.count = count;
    check = Check.reading(executor, routine, matrixName, matrix).atLeastSingle();
  }

  public Check check() {
    return check;
  }

  public List<View> views() {
    return views;
  }

  public IllegalArgumentException badArgument(String format, Object... values) {
    return check.badArgument(format, values);
  }

  public View matrix(String name, View view, long rows, long columns) {
    requireType(name, view, matrix.precision());
    if (view.rows() != rows || view.columns() != columns) {
      throw badArgument(
          "%s is %s, but must be %sx%s, since %s is %s",
          name, shape(view), rows, columns, matrixName, shape(matrix));
    }
    if (view.count() != count) {
      throw badArgument("%s has %s items, but the call has %s", name, view.count(), count);
    }
    return add(name, view);
  }

  public void vectors(String name, View view, long length) {
    requireType(name, view, matrix.precision());
    add(name, oneForEachItem(name, view, length, count));
  }

  public void realVectors(String name, View view, long length) {
    requireType(name, view, matrix.precision().real());
    add(name, oneForEachItem(name, view, length, count));
  }

  /** One index for each item. */
  public void indices(String name, View view) {
    if (view.rows() != count) {
      throw badArgument(
          "%s has %s indices, but needs 1 for each of the %s items", name, view.rows(), count);
    }
    add(name, oneForEachItem(name, view, 1, count));
  }

  private View add(String name, View view) {
    Check own = Check.writing(executor, routine, name, view).nonzeroIncrement(name, view);
    checks.forEach(earlier -> earlier.disjoint(name, view));
    checks.add(own);
    views.add(view);
    return view;
  }

  /** Vectors are given as a batch, or one after the other in a single vector. */
  private View oneForEachItem(String name, View view, long length, long items) {
    if (view.count() == items && view.rows() == length) {
      return view;
    }
    if (!(view.batch() instanceof Batch.Single) || view.rows() != length * items) {
      throw badArgument(
          "%s has %s vectors of %s elements, but needs %s of %s, or one of %s",
          name, view.count(), view.rows(), items, length, length * items);
    }
    return view.block(0, 0, length, 1).with(new Batch.Strided(items, length * view.rowStride()));
  }

  private void requireType(String name, View view, Precision type) {
    if (view.precision() != type) {
      throw badArgument(
          "%s is %s, but must be %s, since %s is %s",
          name, view.precision(), type, matrixName, matrix.precision());
    }
  }

  /** An input that shares nothing with an output. A single one serves every item. */
  public void input(String name, View view) {
    requireCount(name, view);
    checks.forEach(output -> output.disjoint(name, view));
  }

  /** The same, but its matrix may be one of the outputs. */
  public void inputOrSame(String name, View view) {
    requireCount(name, view);
    View whole = view.with(Structure.DENSE);
    for (int index = 0; index < views.size(); index++) {
      if (!Overlap.identical(whole, views.get(index))) {
        checks.get(index).disjoint(name, view);
      }
    }
  }

  /** An input with a vector for each of so many items. */
  public View inputVectors(String name, View view, long length, long items) {
    Check.requireUsable(executor, routine, name, view);
    requireType(name, view, matrix.precision());
    View vectors = oneForEachItem(name, view, length, items);
    checks.forEach(output -> output.disjoint(name, vectors));
    return items == 1 ? vectors.item(0) : vectors;
  }

  private void requireCount(String name, View view) {
    if (!(view.batch() instanceof Batch.Single) && view.count() != count) {
      throw badArgument("%s has %s items, but the call has %s", name, view.count(), count);
    }
  }
}
