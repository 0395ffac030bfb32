package dev.jetblast;

import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.routine.Binding;
import dev.jetblast.internal.routine.GivenEpilogue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What GEMM does to each element of a real result before it rounds and stores it: it adds a bias or
 * computes a {@link Formula}, then applies an activation. Epilogues are immutable.
 *
 * {@snippet :
 * DeviceMatrix<F32> inputs = blas.upload(new float[] {1, 2}).asRowMajor(1, 2);
 * DeviceMatrix<F32> weights = blas.upload(new float[] {1, -1, 1, -1}).asRowMajor(2, 2);
 * DeviceVector<F32> bias = blas.upload(new float[] {1, 1}).asVector();
 * DeviceMatrix<F32> outputs = blas.allocate(F32, 2).asRowMajor(1, 2);
 * blas.gemm(1, inputs, weights, 0, outputs, Epilogue.biasByColumn(bias).then(RELU));
 * assert Arrays.equals(outputs.toFloatArray(), new float[] {4, 0});
 * }
 *
 * @param <T> the element type of the result and the bias
 */
public final class Epilogue<T extends ElementType> {
  final GivenEpilogue given;
  private final @Nullable Activation activation;

  private Epilogue(GivenEpilogue given, @Nullable Activation activation) {
    this.given = given;
    this.activation = activation;
  }

  /**
   * Adds {@code bias[i]} to all of row i.
   *
   * @param <T> the element type
   * @param bias one value for each row of the result; one vector for all items, or one for each
   * @return the epilogue
   */
  public static <T extends ElementType> Epilogue<T> biasByRow(VectorOperand<T> bias) {
    return new Epilogue<>(GivenEpilogue.bias(bias.view, true), null);
  }

  /**
   * Adds {@code bias[j]} to all of column j.
   *
   * @param <T> the element type
   * @param bias one value for each column of the result; one vector for all items, or one for each
   * @return the epilogue
   */
  public static <T extends ElementType> Epilogue<T> biasByColumn(VectorOperand<T> bias) {
    return new Epilogue<>(GivenEpilogue.bias(bias.view, false), null);
  }

  /**
   * Applies an activation, with no bias.
   *
   * @param <T> the element type
   * @param activation the function
   * @return the epilogue
   */
  public static <T extends ElementType> Epilogue<T> of(Activation activation) {
    return new Epilogue<>(GivenEpilogue.of(activation.function), activation);
  }

  /**
   * Computes a formula of {@code alpha a b + beta c}, in the type of the product's sums. It has one
   * result and at most 64 steps, of which at most 4 are {@code exp}, {@code log}, {@code pow},
   * {@code tanh}, {@code erf}, {@code sin} or {@code cos}.
   *
   * @param <T> the element type of the result
   * @param formula its first input is the product
   * @param arguments for its other inputs, as {@link Formula#on} takes them for matrices. They are
   *     real, no wider than the sums, and share no element with the result.
   * @return the epilogue
   * @throws IllegalArgumentException if the formula is too large, or the arguments do not suit it
   */
  public static <T extends ElementType> Epilogue<T> of(Formula formula, Object... arguments) {
    Binding binding =
        BoundFormula.bind(formula.expression, List.of(Argument.Implicit.PRODUCT), arguments);
    return new Epilogue<>(
        new GivenEpilogue(binding.asMatrices("Epilogue.of"), GivenEpilogue.Kind.FORMULA), null);
  }

  /**
   * Applies an activation after the bias or the formula.
   *
   * @param activation the function
   * @return the epilogue with both
   * @throws IllegalArgumentException if this one has an activation already, or would become too
   *     large
   */
  public Epilogue<T> then(Activation activation) {
    if (this.activation != null) {
      throw new IllegalArgumentException(
          "an epilogue has one activation, but " + activation + " would follow " + this.activation);
    }
    return new Epilogue<>(given.then(activation.function), activation);
  }
}
