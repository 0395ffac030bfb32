package dev.jetblast;

import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Expression;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.Binding;
import java.util.ArrayList;
import java.util.List;

/**
 * A formula with its arguments, from {@link Formula#on}. It is immutable and holds no values: each
 * call that stores or reduces it reads the operands anew.
 *
 * {@snippet :
 * DeviceMatrix<F32> a = blas.upload(new float[] {1, 2, 3, 4}).asRowMajor(2, 2);
 * DeviceVector<F32> squares = blas.allocate(F32, 2).asVector();
 * blas.sum(Formula.of(x -> x.times(x)).on(a).eachRow(), squares);
 * assert Arrays.equals(squares.toFloatArray(), new float[] {5, 25});
 * }
 */
public final class BoundFormula implements Vectors {
  /** Each column of each item. */
  record Columns(Binding binding) implements Vectors {}

  final Binding binding;

  BoundFormula(Binding binding) {
    this.binding = binding;
  }

  /**
   * Takes each row of a formula on matrices as a vector, item after item.
   *
   * @return the rows, to be reduced
   * @throws IllegalArgumentException if the formula is on vectors
   */
  public Vectors eachRow() {
    return new Columns(binding.asMatrices("eachRow").transposed());
  }

  /**
   * Takes each column of a formula on matrices as a vector, item after item.
   *
   * @return the columns, to be reduced
   * @throws IllegalArgumentException if the formula is on vectors
   */
  public Vectors eachColumn() {
    return new Columns(binding.asMatrices("eachColumn"));
  }

  /** The formula whose columns are the vectors. */
  static Binding columnsOf(Vectors vectors) {
    return switch (vectors) {
      case VectorOperand<?> operand -> Binding.of(operand.view);
      case BoundFormula formula -> formula.binding;
      case Columns columns -> columns.binding;
    };
  }

  /** Gives an expression some arguments of the library's own, and then the caller's. */
  static Binding bind(Expression expression, List<Argument> own, Object[] given) {
    int wanted = expression.inputs() - expression.implicit().size() - own.size();
    if (wanted < 0) {
      throw new IllegalArgumentException("the formula needs an input for the product");
    }
    if (given.length != wanted) {
      throw new IllegalArgumentException(
          "the formula takes " + wanted + " arguments, but got " + given.length);
    }
    List<Argument> arguments = new ArrayList<>(own);
    boolean hasVectors = false;
    boolean hasMatrices = false;
    for (Object object : given) {
      Argument argument = argument(object, arguments.size() - own.size());
      if (argument instanceof View view && (view.rows() != 1 || view.columns() != 1)) {
        boolean isVector = object instanceof VectorOperand || object instanceof IndexBuffer;
        hasVectors |= isVector;
        hasMatrices |= !isVector;
      }
      arguments.add(argument);
    }
    arguments.addAll(expression.implicit());
    Binding binding = new Binding(expression, List.copyOf(arguments), hasVectors, hasMatrices);
    if (hasMatrices) {
      binding.requireNoVectors("on");
    }
    return binding;
  }

  private static Argument argument(Object object, int index) {
    return switch (object) {
      case VectorOperand<?> vectors -> vectors.view;
      case MatrixOperand<?> matrices -> matrices.view;
      case Broadcast broadcast -> broadcast.view;
      case IndexBuffer indices -> indices.all();
      case Number number -> new Argument.Value(number.doubleValue(), 0, false);
      case Complex number -> new Argument.Value(number.real(), number.imaginary(), true);
      case null, default ->
          throw new IllegalArgumentException(
              "argument "
                  + index
                  + " is "
                  + (object == null ? "null" : "of class " + object.getClass().getSimpleName())
                  + ", but a formula takes vectors, dense matrices, index buffers and numbers");
    };
  }
}
