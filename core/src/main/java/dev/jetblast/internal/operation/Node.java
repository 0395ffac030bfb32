package dev.jetblast.internal.operation;

import static dev.jetblast.internal.operation.Operator.IF_EQUAL;
import static dev.jetblast.internal.operation.Operator.IF_LESS;

import java.util.List;
import java.util.stream.Stream;

/** A value of an {@link Expression} that is being built. Nodes are compared by identity. */
public final class Node {
  public static final Node ZERO = constant(0);
  public static final Node ONE = constant(1);

  /** The inputs that an expression has without naming them. */
  public static final Node ROW = input();

  public static final Node COLUMN = input();

  final Operator operator;
  final List<Node> operands;
  final double constant;

  /** The longest chain of nodes that ends here. Its limit keeps recursion shallow. */
  private final int depth;

  private Node(Operator operator, List<Node> operands, double constant) {
    this.operator = operator;
    this.operands = operands;
    this.constant = constant;
    int deepest = 0;
    for (Node operand : operands) {
      deepest = Math.max(deepest, operand.depth);
    }
    depth = deepest + 1;
    Expression.requireSteps(depth);
  }

  public static Node input() {
    return new Node(Operator.INPUT, List.of(), 0);
  }

  public static List<Node> inputs(int count) {
    return Stream.generate(Node::input).limit(count).toList();
  }

  public static Node constant(double value) {
    return new Node(Operator.CONSTANT, List.of(), value);
  }

  public static Node of(Operator operator, Node... operands) {
    return new Node(operator, List.of(operands), 0);
  }

  /** {@code this != 0 ? then : otherwise}. A comparison's 1 and 0 are not computed for that. */
  public Node select(Node then, Node otherwise) {
    if (this == ONE || this == ZERO) {
      return this == ONE ? then : otherwise;
    }
    return isComparison()
        ? of(
            operator,
            operands.get(0),
            operands.get(1),
            operands.get(2).select(then, otherwise),
            operands.get(3).select(then, otherwise))
        : of(IF_EQUAL, this, ZERO, otherwise, then);
  }

  private boolean isComparison() {
    return (operator == IF_LESS || operator == IF_EQUAL)
        && operands.get(2) == ONE
        && (operands.get(3) == ZERO || operands.get(3).isComparison());
  }
}
