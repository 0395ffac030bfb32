package dev.jetblast.internal.gpu.kernel.formula;

import dev.jetblast.internal.operation.Expression;
import dev.jetblast.internal.operation.Expression.Step;
import dev.jetblast.internal.operation.Precision;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes the steps of an expression in C. Step 3 becomes the variable {@code v3}, a {@code number}
 * if it is complex and else a {@code real}.
 */
final class StepText {
  private final Expression expression;
  private final boolean isDouble;
  private final boolean[] complex;

  StepText(Expression expression, Precision arithmetic, long complexInputs) {
    this.expression = expression;
    isDouble = arithmetic.isDouble();
    complex = expression.complexSteps(complexInputs);
  }

  List<String> statements() {
    List<String> statements = new ArrayList<>();
    for (Step step : expression.steps()) {
      int index = statements.size();
      statements.add(
          complex[index]
              ? "const number v" + index + " = " + complexValue(step) + ";"
              : "const real v" + index + " = " + realValue(step) + ";");
    }
    List<Integer> results = expression.results();
    for (int index = 0; index < results.size(); index++) {
      statements.add(
          "results[" + index + " * FORMULA_WIDTH] = " + number(results.get(index)) + ";");
    }
    return statements;
  }

  private String realValue(Step step) {
    Object[] names = step.operands().stream().map(operand -> "v" + operand).toArray();
    boolean ofComplex = names.length > 0 && complex[step.operands().getFirst()];
    String template =
        switch (step.operator()) {
          case INPUT -> "real_of(" + input(step) + ")";
          case CONSTANT -> literal(step.value());
          case ADD -> "%s + %s";
          case SUBTRACT -> "%s - %s";
          case MULTIPLY -> "%s * %s";
          case DIVIDE -> "%s / %s";
          case MULTIPLY_ADD -> "MAD(%s, %s, %s)";
          case NEGATE -> "-%s";
          case CONJUGATE -> "%s";
          case ABS -> ofComplex ? "hypot(%1$s.x, %1$s.y)" : "fabs(%s)";
          case REAL -> ofComplex ? "%s.x" : "%s";
          case IMAGINARY -> ofComplex ? "%s.y" : "0";
          case IF_LESS -> "%s < %s ? %s : %s";
          case IF_EQUAL -> "%s == %s ? %s : %s";
          default -> step.operator().functionName() + (names.length == 1 ? "(%s)" : "(%s, %s)");
        };
    return template.formatted(names);
  }

  private String complexValue(Step step) {
    List<Integer> at = step.operands();
    return switch (step.operator()) {
      case INPUT -> input(step);
      case COMPLEX -> pair("v" + at.get(0), "v" + at.get(1));
      case ADD -> sum(at.get(0), " + ", at.get(1));
      case SUBTRACT -> sum(at.get(0), " - ", at.get(1));
      case MULTIPLY -> product(at.get(0), at.get(1));
      case MULTIPLY_ADD -> productPlus(at.get(0), at.get(1), number(at.get(2)));
      case DIVIDE ->
          complex[at.get(1)]
              ? "divide_numbers(%s, v%s)".formatted(number(at.get(0)), at.get(1))
              : pair("v%1$s.x / v%2$s", "v%1$s.y / v%2$s").formatted(at.toArray());
      case NEGATE -> "negate(v" + at.get(0) + ")";
      case CONJUGATE -> "conjugate_if(1, v" + at.get(0) + ")";
      case IF_LESS -> choice(at, " < ");
      case IF_EQUAL -> choice(at, " == ");
      default -> throw new IllegalArgumentException(step.operator() + " has a real value");
    };
  }

  private String sum(int a, String sign, int b) {
    return pair(
        real(a) + sign + real(b),
        (complex[a] ? "v" + a + ".y" : "") + (complex[b] ? sign + "v" + b + ".y" : ""));
  }

  private String product(int a, int b) {
    if (complex[a] && complex[b]) {
      return productPlus(a, b, "ZERO");
    }
    return complex[a] ? product(b, a) : pair("v%1$s * v%2$s.x", "v%1$s * v%2$s.y").formatted(a, b);
  }

  private String productPlus(int a, int b, String term) {
    if (complex[a] == complex[b]) {
      return "multiply_add(%s, %s, %s)".formatted(number(a), number(b), term);
    }
    return complex[a]
        ? productPlus(b, a, term)
        : pair("MAD(v%1$s, v%2$s.x, %3$s.x)", "MAD(v%1$s, v%2$s.y, %3$s.y)").formatted(a, b, term);
  }

  private String choice(List<Integer> at, String test) {
    return "v%s%sv%s ? %s : %s"
        .formatted(at.get(0), test, at.get(1), number(at.get(2)), number(at.get(3)));
  }

  private static String input(Step step) {
    return "inputs[" + step.input() + " * FORMULA_WIDTH]";
  }

  private static String pair(String real, String imaginary) {
    return "make_number(" + real + ", " + imaginary + ")";
  }

  private String real(int step) {
    return "v" + step + (complex[step] ? ".x" : "");
  }

  private String number(int step) {
    return complex[step] ? "v" + step : pair("v" + step, "0");
  }

  private String literal(double value) {
    float single = (float) value;
    if (!Double.isFinite(isDouble ? value : single)) {
      return "AS_FLOAT(0x" + Integer.toHexString(Float.floatToIntBits(single)) + "u)";
    }
    return isDouble ? Double.toHexString(value) : Float.toHexString(single) + "f";
  }
}
