package dev.jetblast.internal.gpu.kernel.formula;

import dev.jetblast.internal.gpu.kernel.Source.Constant;
import dev.jetblast.internal.gpu.kernel.formula.KernelFormula.Slot;
import dev.jetblast.internal.operation.Expression;
import dev.jetblast.internal.operation.GemmEpilogue;
import dev.jetblast.internal.operation.Operator;
import dev.jetblast.internal.operation.Precision;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes the macros that {@code formula.h} takes. */
final class FormulaText {
  private final KernelFormula formula;
  private final Expression expression;
  private final List<Slot> slots;

  FormulaText(KernelFormula formula) {
    this.formula = formula;
    expression = formula.expression;
    slots = formula.slots;
  }

  List<Constant> constants() {
    Indexing indexing = formula.indexing;
    int inputs = expression.inputs();
    long complexInputs =
        IntStream.range(0, inputs)
            .mapToLong(input -> slots.get(input).precision().isComplex() ? 1L << input : 0)
            .sum();
    List<String> steps = new StepText(expression, formula.arithmetic, complexInputs).statements();
    return List.of(
        new Constant("", Precision.class),
        new Constant("", Access.class),
        new Constant("formulaRank", indexing.rank()),
        new Constant("formulaWraps", indexing.wraps()),
        new Constant("formulaCoordinate", indexing.huge() ? "int64" : "int"),
        new Constant(
            "movesOneType",
            expression.onlyMoves() && slots.stream().map(Slot::precision).distinct().count() == 1),
        new Constant(
            "splitsTf32",
            expression.steps().stream().anyMatch(step -> step.operator() == Operator.TF32_HIGH)),
        new Constant("formulaIsIdentity", expression.equals(GemmEpilogue.NONE.expression())),
        new Constant("formulaWidth", indexing.width()),
        new Constant("formulaInputs", inputs),
        new Constant("formulaResults", expression.results().size()),
        new Constant("formulaParameters", lines(0, slots.size(), this::parameters)),
        new Constant("formulaOperands", lines(0, slots.size(), this::initialiser)),
        new Constant("formulaLoads", lines(0, inputs, this::load)),
        new Constant("formulaSteps", lines(0, steps.size(), steps::get)),
        new Constant("formulaStores", lines(inputs, slots.size(), this::store)));
  }

  private static String lines(int from, int to, IntFunction<String> line) {
    return IntStream.range(from, to).mapToObj(line).collect(Collectors.joining(" \\\n  "));
  }

  private String parameters(int index) {
    Slot slot = slots.get(index);
    Access access = slot.access();
    List<String> declared = new ArrayList<>();
    if (access == Access.NUMBER) {
      declared.add("number @");
    } else if (access.isArray()) {
      declared.add("GLOBAL " + slot.precision().kernelName() + "* @, int64 @_offset");
      if (access.hasRowStride()) {
        declared.add("int64 @_row_stride");
      }
      if (formula.hasColumnStride(access)) {
        declared.add("int64 @_column_stride");
      }
      if (formula.hasItems(access)) {
        declared.add("int64 @_item_stride, GLOBAL const bits32* @_starts");
      }
    }
    return named(declared.stream().map(", "::concat).collect(Collectors.joining()), index);
  }

  /** What is no parameter is a constant, which the compiler folds into the addresses. */
  private String initialiser(int index) {
    Access access = slots.get(index).access();
    if (!access.isArray()) {
      return named("{0, 0, 0, 0, 0, " + (access == Access.NUMBER ? "@" : "ZERO") + "},", index);
    }
    return named(
        "{(GLOBAL char*)(@ + @_offset), %s, %s, %s, ZERO},"
            .formatted(
                access.hasRowStride() ? "@_row_stride" : access == Access.PACKED ? "1" : "0",
                formula.hasColumnStride(access) ? "@_column_stride" : "0",
                formula.hasItems(access) ? "@_item_stride, @_starts" : "0, 0"),
        index);
  }

  private static String named(String template, int index) {
    return template.replace("@", KernelFormula.name(index));
  }

  private String load(int index) {
    Slot slot = slots.get(index);
    return slot.access() == Access.UNUSED || slot.access() == Access.GIVEN
        ? ""
        : "load_operand(inputs + %s * FORMULA_WIDTH, %s, %s, places, width);"
            .formatted(index, operand(index), slot.conjugate() ? 1 : 0);
  }

  private String store(int index) {
    return "store_operand(results + %s * FORMULA_WIDTH, %s, place, width);"
        .formatted(index - expression.inputs(), operand(index));
  }

  private String operand(int index) {
    Slot slot = slots.get(index);
    return "operands + %s, PRECISION_%s, ACCESS_%s"
        .formatted(index, slot.precision(), slot.access());
  }
}
