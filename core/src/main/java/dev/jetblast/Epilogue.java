package dev.jetblast;

import dev.jetblast.internal.operation.Fusion;
import dev.jetblast.internal.operation.Fusion.Bias;
import dev.jetblast.internal.operation.Fusion.Form;

/**
 * What GEMM does to each element of a real result before it rounds and stores it: it adds a bias,
 * then applies an activation. Epilogues are immutable.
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
  final Fusion fusion;

  private Epilogue(Fusion fusion) {
    this.fusion = fusion;
  }

  /**
   * Adds {@code bias[i]} to all of row i.
   *
   * @param <T> the element type
   * @param bias one value for each row of the result; one vector for all items, or one for each
   * @return the epilogue
   */
  public static <T extends ElementType> Epilogue<T> biasByRow(VectorOperand<T> bias) {
    return new Epilogue<>(new Fusion(new Form(Bias.BY_ROW, Fusion.Function.NONE), bias.view));
  }

  /**
   * Adds {@code bias[j]} to all of column j.
   *
   * @param <T> the element type
   * @param bias one value for each column of the result; one vector for all items, or one for each
   * @return the epilogue
   */
  public static <T extends ElementType> Epilogue<T> biasByColumn(VectorOperand<T> bias) {
    return new Epilogue<>(new Fusion(new Form(Bias.BY_COLUMN, Fusion.Function.NONE), bias.view));
  }

  /**
   * Applies an activation, with no bias.
   *
   * @param <T> the element type
   * @param activation the function
   * @return the epilogue
   */
  public static <T extends ElementType> Epilogue<T> of(Activation activation) {
    return new Epilogue<T>(Fusion.NONE).then(activation);
  }

  /**
   * Applies an activation after the bias.
   *
   * @param activation the function
   * @return the epilogue with both
   * @throws IllegalArgumentException if this one has an activation already
   */
  public Epilogue<T> then(Activation activation) {
    Form form = fusion.form();
    if (form.activation() != Fusion.Function.NONE) {
      throw new IllegalArgumentException(
          "an epilogue has one activation, but "
              + activation
              + " would follow "
              + form.activation());
    }
    return new Epilogue<>(new Fusion(new Form(form.bias(), activation.function), fusion.values()));
  }
}
