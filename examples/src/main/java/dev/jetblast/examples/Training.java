package dev.jetblast.examples;

import static dev.jetblast.ElementType.F32;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceMatrix;
import dev.jetblast.DeviceVector;
import dev.jetblast.Epilogue;
import dev.jetblast.F32;
import dev.jetblast.Formula;
import dev.jetblast.Term;
import java.util.List;
import java.util.Random;

/** Trains a network with one hidden layer by Adam. Nothing is downloaded until it is done. */
public final class Training {
  private static final double RATE = 0.02;
  private static final double MEAN_DECAY = 0.9;
  private static final double SQUARE_DECAY = 0.999;

  private static final Formula LAYER = Formula.of((sum, bias) -> sum.plus(bias).tanh());
  private static final Formula ERROR = Formula.of((sum, wanted) -> sum.minus(wanted));
  private static final Formula THROUGH_TANH =
      Formula.of((gradient, tanh) -> gradient.times(Term.of(1).minus(tanh.pow(2))));

  /** From weights, two moments, the gradient and the rate, to new weights and moments. */
  private static final Formula ADAM =
      Formula.of(
          5,
          in -> {
            Term gradient = in.get(3);
            Term mean = in.get(1).times(MEAN_DECAY).plus(gradient.times(1 - MEAN_DECAY));
            Term square =
                in.get(2).times(SQUARE_DECAY).plus(gradient.pow(2).times(1 - SQUARE_DECAY));
            Term change = in.get(4).times(mean).div(square.sqrt().plus(1e-8));
            return List.of(in.get(0).minus(change), mean, square);
          });

  /** Views of one matrix that holds all weights, or all gradients. */
  private record Layers(DeviceMatrix<F32> first, DeviceVector<F32> bias, DeviceMatrix<F32> last) {
    Layers(DeviceMatrix<F32> all) {
      this(
          all.block(0, 0, all.rows() - 2, all.columns()),
          all.row(all.rows() - 2),
          all.block(all.rows() - 1, 0, 1, all.columns()).transposed());
    }
  }

  private Training() {}

  /**
   * Fits {@code tanh(x first + bias) last} to y, by least squares.
   *
   * @param weights the rows of the first layer, then the bias, then the last layer as a row
   * @return the sum of squared errors before each step
   */
  static float[] train(
      Blas blas, DeviceMatrix<F32> x, DeviceMatrix<F32> y, DeviceMatrix<F32> weights, int steps) {
    long n = x.rows();
    long width = weights.columns();
    try (var forState = blas.allocate(F32, 3 * weights.rows() * width);
        var forLayers = blas.allocate(F32, n * (2 * width + 1));
        var losses = blas.allocate(F32, steps)) {
      var state = forState.asBatch(weights.layout(), 3, weights.rows(), width);
      var mean = state.item(0);
      var square = state.item(1);
      var gradient = state.item(2);
      var layers = forLayers.asColumnMajor(n, 2 * width + 1);
      var hidden = layers.block(0, 0, n, width);
      var back = layers.block(0, width, n, width);
      var error = layers.block(0, 2 * width, n, 1);
      Layers w = new Layers(weights);
      Layers g = new Layers(gradient);
      for (int step = 1; step <= steps; step++) {
        blas.gemm(1, x, w.first, 0, hidden, Epilogue.of(LAYER, w.bias.inEveryRow()));
        blas.gemm(1, hidden, w.last, 0, error, Epilogue.of(ERROR, y));
        blas.dot(error.column(0), error.column(0), losses.asVector(step - 1, 1, 1));

        blas.gemm(1, hidden.transposed(), error, 0, g.last);
        blas.gemm(1, error, w.last.transposed(), 0, back, Epilogue.of(THROUGH_TANH, hidden));
        blas.gemm(1, x.transposed(), back, 0, g.first);
        blas.sum(back.eachColumn(), g.bias);

        double rate =
            RATE * Math.sqrt(1 - Math.pow(SQUARE_DECAY, step)) / (1 - Math.pow(MEAN_DECAY, step));
        blas.map(ADAM.on(weights, mean, square, gradient, rate), weights, mean, square);
      }
      return losses.toFloatArray();
    }
  }

  /** Learns the product of two numbers. */
  public static void main(String[] arguments) {
    int count = 1000;
    int width = 16;
    Random random = new Random(1);
    try (Blas blas = Device.best().open()) {
      var x = blas.upload(F32, random.doubles(2L * count, -1, 1).toArray()).asRowMajor(count, 2);
      var y = blas.allocateMatrix(F32, count, 1);
      blas.map(Formula.of((a, b) -> a.times(b)).on(x.column(0), x.column(1)), y.column(0));
      var weights = blas.upload(F32, random.doubles(4L * width, -1, 1).toArray());
      float[] losses = train(blas, x, y, weights.asRowMajor(4, width), 1000);
      System.out.printf(
          "The mean squared error falls from %.2f to %.4f%n",
          losses[0] / count, losses[losses.length - 1] / count);
    }
  }
}
