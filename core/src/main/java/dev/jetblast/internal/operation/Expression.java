package dev.jetblast.internal.operation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The steps that compute some results from some inputs, without types. A step uses only earlier
 * ones, no two are alike, and each is needed. Expressions with the same steps are equal, and so
 * share their kernels.
 */
public final class Expression {
  public static final int MOST_STEPS = 256;

  private static final int FUNCTION_COST = 32;

  /**
   * One operator, applied to earlier steps.
   *
   * @param value of a constant, or the index of an input
   */
  public record Step(Operator operator, List<Integer> operands, double value) {
    public int input() {
      return (int) value;
    }
  }

  private final List<Step> steps = new ArrayList<>();
  private final List<Integer> results = new ArrayList<>();
  private final List<Argument> implicit = new ArrayList<>();
  private final int namedInputs;
  private final String text;
  private final String name;
  private long readInputs;
  private int functions;

  /**
   * Lists the steps that lead to some nodes.
   *
   * @param name what profiles call it, or null for a name that is made from the steps
   * @throws IllegalArgumentException if they are too many, or use another expression's input
   */
  public Expression(@Nullable String name, List<Node> inputs, List<Node> results) {
    namedInputs = inputs.size();
    Listing listing = new Listing(new ArrayList<>(inputs));
    for (Node result : results) {
      this.results.add(listing.add(result));
    }
    text =
        listing.lines.toString().concat(this.results.toString()).concat(String.valueOf(inputs()));
    this.name = name != null ? name : "USER_".concat(Integer.toHexString(text.hashCode()));
  }

  private final class Listing {
    private final List<Node> inputs;
    private final Map<Node, Integer> listed = new HashMap<>();

    /**
     * The steps as text, to find equal ones. A record's equals would slow a program's first call
     * while it links.
     */
    private final List<String> lines = new ArrayList<>();

    Listing(List<Node> inputs) {
      this.inputs = inputs;
    }

    int add(Node node) {
      Integer known = listed.get(node);
      if (known != null) {
        return known;
      }
      List<Integer> operands = new ArrayList<>();
      for (Node operand : node.operands) {
        operands.add(add(operand));
      }
      double value = node.operator == Operator.INPUT ? indexOf(node) : node.constant;
      String line =
          String.join(" ", node.operator.name(), operands.toString(), String.valueOf(value));
      if (!lines.contains(line)) {
        lines.add(line);
        steps.add(new Step(node.operator, List.copyOf(operands), value));
        functions += node.operator.isTranscendental() ? 1 : 0;
        requireSteps(steps.size());
      }
      listed.put(node, lines.indexOf(line));
      return lines.indexOf(line);
    }

    private int indexOf(Node input) {
      if (!inputs.contains(input)) {
        if (input != Node.ROW && input != Node.COLUMN) {
          throw new IllegalArgumentException("the formula uses an input of another formula");
        }
        inputs.add(input);
        implicit.add(input == Node.ROW ? Argument.Implicit.ROW : Argument.Implicit.COLUMN);
      }
      readInputs |= 1L << inputs.indexOf(input);
      return inputs.indexOf(input);
    }
  }

  static void requireSteps(int count) {
    if (count > MOST_STEPS) {
      throw new IllegalArgumentException(
          "the formula has more than " + MOST_STEPS + " steps; compute it in several calls");
    }
  }

  public List<Step> steps() {
    return steps;
  }

  /** The step of each result. */
  public List<Integer> results() {
    return results;
  }

  /** How many inputs there are. The {@link #implicit} ones are the last. */
  public int inputs() {
    return namedInputs + implicit.size();
  }

  /** The arguments of the inputs that give an element's own row and column. */
  public List<Argument> implicit() {
    return implicit;
  }

  public boolean reads(int input) {
    return (readInputs >> input & 1) != 0;
  }

  /** About the instructions for an element. */
  public int cost() {
    return steps.size() + functions * FUNCTION_COST;
  }

  /** How many steps are transcendental functions. */
  public int functions() {
    return functions;
  }

  /** Whether each result is one of the inputs. */
  public boolean onlyMoves() {
    return steps.size() == Long.bitCount(readInputs);
  }

  /** The nodes of the results for other inputs, to build a larger expression from. */
  public List<Node> applied(List<Node> inputs) {
    List<Node> nodes = new ArrayList<>();
    for (Step step : steps) {
      nodes.add(
          switch (step.operator) {
            case INPUT -> inputs.get(step.input());
            case CONSTANT -> Node.constant(step.value);
            default ->
                Node.of(step.operator, step.operands.stream().map(nodes::get).toArray(Node[]::new));
          });
    }
    return results.stream().map(nodes::get).toList();
  }

  /**
   * Says of each step whether its value is complex.
   *
   * @param complexInputs a bit for each input that is
   * @throws IllegalArgumentException if a complex number reaches an operator for real ones
   */
  public boolean[] complexSteps(long complexInputs) {
    boolean[] complex = new boolean[steps.size()];
    for (int index = 0; index < complex.length; index++) {
      Step step = steps.get(index);
      Operator.Typing typing = step.operator.typing;
      int realOperands =
          switch (typing) {
            case REAL_ONLY, TO_COMPLEX, CHOICE -> 2;
            case GIVEN, WIDEST, TO_REAL -> 0;
          };
      boolean anyComplex = false;
      for (int place = 0; place < step.operands.size(); place++) {
        anyComplex |= complex[step.operands.get(place)];
        if (anyComplex && place < realOperands) {
          throw new IllegalArgumentException(
              (typing == Operator.Typing.CHOICE
                      ? "a comparison, condition, min or max"
                      : step.operator.functionName())
                  + " takes real numbers, but gets a complex one; use real(), imaginary() or abs()");
        }
      }
      complex[index] =
          switch (typing) {
            case GIVEN -> (complexInputs >> step.input() & 1) != 0;
            case WIDEST, CHOICE -> anyComplex;
            case TO_COMPLEX -> true;
            case REAL_ONLY, TO_REAL -> false;
          };
    }
    return complex;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other == this
        || (other instanceof Expression that && text.equals(that.text) && name.equals(that.name));
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  /** The name in profiles. */
  @Override
  public String toString() {
    return name;
  }
}
