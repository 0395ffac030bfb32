package dev.jetblast.examples;

import static dev.jetblast.ElementType.F16;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.DeviceVector;
import dev.jetblast.Epilogue;
import dev.jetblast.F16;
import dev.jetblast.Layout;
import dev.jetblast.MatrixBatch;
import java.util.Arrays;
import java.util.Random;

/** Multi-head self-attention in F16, in five calls. A token is a row, and sums are in F32. */
public final class Attention {
  /** A linear layer: {@code output = input weights + bias}. */
  record Linear(DeviceMatrix<F16> weights, DeviceVector<F16> bias) {
    void apply(Blas blas, DeviceMatrix<F16> input, DeviceMatrix<F16> output) {
      blas.gemm(1, input, weights, 0, output, Epilogue.biasByColumn(bias));
    }
  }

  private final Blas blas;
  private final int heads;
  private final Linear inputProjection;
  private final Linear outputProjection;
  private final DeviceMatrix<F16> projected;
  private final MatrixBatch<F16> scores;
  private final DeviceMatrix<F16> context;

  /**
   * Makes a layer for sequences of one length.
   *
   * @param inputProjection gives a token's queries, keys and values side by side, each head after
   *     head
   */
  Attention(Blas blas, int tokens, int heads, Linear inputProjection, Linear outputProjection) {
    this.blas = blas;
    this.heads = heads;
    this.inputProjection = inputProjection;
    this.outputProjection = outputProjection;
    long width = inputProjection.weights.rows();
    projected = blas.allocateMatrix(F16, tokens, 3 * width);
    scores = blas.allocateBatch(F16, Layout.ROW_MAJOR, heads, tokens, tokens);
    context = blas.allocateMatrix(F16, tokens, width);
  }

  /**
   * Queues the layer.
   *
   * @param mask 0 for each token that may be attended to, and minus infinity for padding
   */
  void apply(DeviceMatrix<F16> input, DeviceVector<F16> mask, DeviceMatrix<F16> output) {
    inputProjection.apply(blas, input, projected);
    var queries = headsOf(projected, 0);
    var keys = headsOf(projected, 1);
    var values = headsOf(projected, 2);
    double scale = 1 / Math.sqrt((double) keys.columns());
    blas.gemm(scale, queries, keys.transposed(), 0, scores, Epilogue.biasByColumn(mask));
    blas.softmax(scores, scores);
    blas.gemm(1, scores, values, 0, headsOf(context, 0));
    outputProjection.apply(blas, context, output);
  }

  /** The heads lie side by side in the rows, so as a batch they interleave. Nothing is copied. */
  private MatrixBatch<F16> headsOf(DeviceMatrix<F16> tokens, int part) {
    long width = context.columns();
    return tokens.block(0, part * width, tokens.rows(), width / heads).batch(heads, width / heads);
  }

  /** Runs a layer with random weights on a sequence whose last quarter is padding. */
  public static void main(String[] arguments) {
    int tokens = 64;
    int width = 256;
    Random random = new Random(1);
    try (Blas blas = Device.best().open()) {
      Attention layer =
          new Attention(
              blas,
              tokens,
              8,
              linear(blas, random, width, 3L * width),
              linear(blas, random, width, width));
      var input = blas.upload(F16, random.doubles((long) tokens * width, -1, 1).toArray());
      var output = blas.allocateMatrix(F16, tokens, width);
      double[] mask = new double[tokens];
      Arrays.fill(mask, tokens * 3 / 4, tokens, Double.NEGATIVE_INFINITY);
      layer.apply(input.asRowMajor(tokens, width), blas.upload(F16, mask).asVector(), output);
      System.out.println(
          "The first token begins " + Arrays.toString(output.row(0).slice(0, 4).toFloatArray()));
    }
  }

  private static Linear linear(Blas blas, Random random, long inputs, long outputs) {
    double range = 1 / Math.sqrt((double) inputs);
    return new Linear(
        blas.upload(F16, random.doubles(inputs * outputs, -range, range).toArray())
            .asRowMajor(inputs, outputs),
        blas.upload(F16, random.doubles(outputs, -range, range).toArray()).asVector());
  }
}
