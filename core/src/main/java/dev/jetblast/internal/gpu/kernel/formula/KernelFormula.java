package dev.jetblast.internal.gpu.kernel.formula;

import dev.jetblast.internal.gpu.kernel.Launcher;
import dev.jetblast.internal.gpu.kernel.Source;
import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Expression;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An expression with all that a kernel knows of its operands at compile time. It is no record, so
 * that a profile sees only the expression's name.
 */
public final class KernelFormula implements Source.Generator {
  private static final List<String> NAMES =
      IntStream.range(0, Long.SIZE).mapToObj(index -> "operand" + index).toList();

  /** One input or output. */
  record Slot(Access access, Precision precision, boolean conjugate) {}

  final Expression expression;
  final Precision arithmetic;
  final Indexing indexing;

  /** The inputs, then the outputs. */
  final List<Slot> slots = new ArrayList<>();

  private KernelFormula(Expression expression, Precision arithmetic, Indexing indexing) {
    this.expression = expression;
    this.arithmetic = arithmetic;
    this.indexing = indexing;
  }

  /**
   * Describes the inputs of a call. Its outputs are added with {@link #writing}.
   *
   * @param access says how to reach an array
   */
  static KernelFormula of(
      Expression expression,
      Precision arithmetic,
      Indexing indexing,
      List<Argument> inputs,
      Function<View, Access> access) {
    KernelFormula formula = new KernelFormula(expression, arithmetic, indexing);
    for (Argument input : inputs) {
      formula.add(
          input,
          switch (input) {
            case Argument _ when !expression.reads(formula.slots.size()) -> Access.UNUSED;
            case View view -> access.apply(view);
            case Argument.Value _ -> Access.NUMBER;
            case Argument.Implicit.ROW -> Access.ROW;
            case Argument.Implicit.COLUMN -> Access.COLUMN;
            case Argument.Implicit.PRODUCT -> Access.GIVEN;
          });
    }
    return formula;
  }

  KernelFormula writing(View output, Access access) {
    add(output, access);
    return this;
  }

  private void add(Argument operand, Access access) {
    slots.add(
        operand instanceof View view
            ? new Slot(access, view.precision(), view.conjugate())
            : new Slot(access, operand.isComplex() ? arithmetic : arithmetic.real(), false));
  }

  /** The bytes of one element of all inputs that are arrays. */
  int inputBytes() {
    return slots.subList(0, expression.inputs()).stream()
        .filter(slot -> slot.access.isArray())
        .mapToInt(slot -> slot.precision.bytes())
        .sum();
  }

  /** The name of an operand's parameter. */
  static String name(int slot) {
    return NAMES.get(slot);
  }

  /** Adds the {@code FORMULA_PARAMETERS} of {@code formula.h}. */
  void addArguments(List<Argument> inputs, List<View> outputs, Launcher launcher) {
    for (int index = 0; index < slots.size(); index++) {
      Access access = slots.get(index).access;
      Argument operand =
          index < inputs.size() ? inputs.get(index) : outputs.get(index - inputs.size());
      if (access == Access.NUMBER && operand instanceof Argument.Value value) {
        launcher.number(name(index), Scalar.of(value.real(), value.imaginary()), arithmetic);
      } else if (access.isArray() && operand instanceof View view) {
        addArray(name(index), access, view, launcher);
      }
    }
  }

  private void addArray(String name, Access access, View view, Launcher launcher) {
    launcher.prefix(name).pointer(name, view.memory()).int64("_offset", view.offset());
    if (access.hasRowStride()) {
      launcher.int64("_row_stride", view.rowStride());
    }
    if (hasColumnStride(access)) {
      launcher.int64("_column_stride", view.columnStride());
    }
    if (hasItems(access)) {
      launcher.items(view.batch());
    }
  }

  boolean hasColumnStride(Access access) {
    return indexing.rank() > 1 && access.hasColumnStride();
  }

  boolean hasItems(Access access) {
    return indexing.rank() > 2 && access != Access.FLAT;
  }

  @Override
  public List<Source.Constant> constants() {
    return new FormulaText(this).constants();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KernelFormula that
        && expression.equals(that.expression)
        && arithmetic == that.arithmetic
        && indexing.equals(that.indexing)
        && slots.equals(that.slots);
  }

  @Override
  public int hashCode() {
    return 31 * expression.hashCode() + slots.hashCode();
  }

  @Override
  public String toString() {
    return expression.toString();
  }
}
