package dev.jetblast.internal.operation;

import static dev.jetblast.internal.operation.Node.ONE;
import static dev.jetblast.internal.operation.Node.ZERO;
import static dev.jetblast.internal.operation.Operator.ABS;
import static dev.jetblast.internal.operation.Operator.ADD;
import static dev.jetblast.internal.operation.Operator.DIVIDE;
import static dev.jetblast.internal.operation.Operator.EXP;
import static dev.jetblast.internal.operation.Operator.IF_LESS;
import static dev.jetblast.internal.operation.Operator.MULTIPLY_ADD;
import static dev.jetblast.internal.operation.Operator.NEGATE;
import static dev.jetblast.internal.operation.Operator.NORMAL_TAIL;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The library's own epilogues, under the names that profiles know them by. All keep a NaN. GELU and
 * SiLU clamp x where the rest of their formula has already underflowed or overflowed, so that an
 * infinite x gives no NaN.
 *
 * @param alone the activation of the product
 * @param withBias the activation of the product plus a bias
 */
public record Activations(Expression alone, Expression withBias) {
  public static final Activations NONE = of("NONE", x -> x);
  public static final Activations RELU = of("RELU", Activations::relu);
  public static final Activations GELU = of("GELU", Activations::gelu);
  public static final Activations SILU = of("SILU", Activations::silu);

  private static Activations of(String name, UnaryOperator<Node> function) {
    Node product = Node.input();
    Node bias = Node.input();
    Node sum = Node.of(ADD, product, bias);
    return new Activations(
        new Expression(name, List.of(product), List.of(function.apply(product))),
        new Expression(name, List.of(product, bias), List.of(function.apply(sum))));
  }

  private static Node relu(Node x) {
    return Node.of(IF_LESS, x, ZERO, ZERO, x);
  }

  private static Node gelu(Node x) {
    Node size = Node.of(ABS, x);
    Node farthest = Node.constant(40);
    Node distance = Node.of(IF_LESS, size, farthest, size, farthest);
    return Node.of(
        MULTIPLY_ADD, Node.of(NEGATE, distance), Node.of(NORMAL_TAIL, distance), relu(x));
  }

  private static Node silu(Node x) {
    Node lowest = Node.constant(-800);
    return Node.of(
        DIVIDE,
        Node.of(IF_LESS, x, lowest, lowest, x),
        Node.of(ADD, ONE, Node.of(EXP, Node.of(NEGATE, x))));
  }
}
