package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Argument.Implicit;
import dev.jetblast.internal.operation.Batch;
import dev.jetblast.internal.operation.View;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * The operands of a formula, broadcast to one shape. Joining the rows, columns and items where they
 * are contiguous in all operands gives kernels long runs, and fewer coordinates to work out.
 */
public final class Sides {
  private final List<Argument> inputs;
  private final List<View> outputs;

  public Sides(List<Argument> inputs, List<View> outputs) {
    this.inputs = new ArrayList<>(inputs);
    this.outputs = new ArrayList<>(outputs);
    if (shape().count() == 1) {
      change(view -> view.batch() instanceof Batch.Single ? view : view.item(0));
    }
  }

  /** The view with so many rows and columns. A side of 1 repeats. */
  public static View broadcast(View view, long rows, long columns) {
    return view.rows() == rows && view.columns() == columns
        ? view
        : view.reshaped(
            view.offset(),
            rows,
            columns,
            view.rows() == 1 ? 0 : view.rowStride(),
            view.columns() == 1 ? 0 : view.columnStride());
  }

  /** The evenly spaced vectors of a batch as the columns of one matrix. */
  static View itemsAsColumns(View view, long items) {
    return view.reshaped(view.offset(), view.rows(), items, view.rowStride(), view.batch().stride())
        .with(new Batch.Single());
  }

  public List<Argument> inputs() {
    return inputs;
  }

  public List<View> outputs() {
    return outputs;
  }

  /** For a map, whose elements may be taken in any order. The output becomes column-major. */
  Sides joinAll() {
    return orient().joinColumns().joinItems().orient().joinColumns();
  }

  /** Makes the items further columns. */
  public Sides joinItems() {
    long columns = shape().columns();
    long items = shape().count();
    if (items == 1
        || inputs.contains(Implicit.COLUMN)
        || !all(view -> !(view.batch() instanceof Batch.Listed))) {
      return this;
    }
    if (columns == 1) {
      change(view -> itemsAsColumns(view, items));
    } else if (all(view -> view.batch().stride() == columns * view.columnStride())) {
      change(view -> view.block(0, 0, view.rows(), columns * items).with(new Batch.Single()));
    }
    return this;
  }

  private Sides orient() {
    View shape = shape();
    if (shape.columns() > 1
        && (shape.rows() == 1 || Math.abs(shape.columnStride()) < Math.abs(shape.rowStride()))) {
      inputs.replaceAll(Argument::transposed);
      outputs.replaceAll(View::transposed);
    }
    return this;
  }

  private Sides joinColumns() {
    long rows = shape().rows();
    long columns = shape().columns();
    if (columns > 1
        && inputs.stream().noneMatch(Implicit.class::isInstance)
        && all(view -> view.columnStride() == rows * view.rowStride())) {
      change(view -> view.block(0, 0, rows * columns, 1));
    }
    return this;
  }

  private View shape() {
    return outputs.getFirst();
  }

  private boolean all(Predicate<View> test) {
    return outputs.stream().allMatch(test)
        && inputs.stream().allMatch(input -> !(input instanceof View view) || test.test(view));
  }

  private void change(UnaryOperator<View> change) {
    inputs.replaceAll(input -> input instanceof View view ? change.apply(view) : input);
    outputs.replaceAll(change);
  }
}
