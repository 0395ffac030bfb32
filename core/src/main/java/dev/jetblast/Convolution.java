package dev.jetblast;

import dev.jetblast.internal.operation.Window;
import dev.jetblast.internal.operation.Window.Axis;

/**
 * The geometry of a two-dimensional convolution. An image is a vector in the order channel, row,
 * column; a kernel is a row of a matrix in the same order. Instances are immutable.
 *
 * {@snippet :
 * Convolution same = Convolution.of(3, 224, 224, 3, 3).withPadding(1, 1);
 * assert same.outputHeight() == 224 && same.patchLength() == 27;
 * }
 */
public final class Convolution {
  final Window window;

  private Convolution(long channels, Axis down, Axis across, boolean flipped) {
    window = new Window(channels, down, across, flipped);
    require("channels", channels, 0);
    for (Axis axis : new Axis[] {down, across}) {
      require("an image size", axis.size(), 0);
      require("a kernel size", axis.window(), 1);
      require("a padding", axis.padding(), 0);
      require("a stride", axis.stride(), 1);
      require("a dilation", axis.dilation(), 1);
    }
    try {
      long _ =
          Math.addExact(
              window.imageLength(), Math.multiplyExact(window.patchLength(), window.positions()));
    } catch (ArithmeticException overflow) {
      throw new IllegalArgumentException(
          "the sizes of the convolution multiply past 2^63", overflow);
    }
  }

  private static void require(String name, long value, long least) {
    if (value < least) {
      throw new IllegalArgumentException(name + " is " + value + ", but must be at least " + least);
    }
  }

  /**
   * Describes a cross-correlation, as neural networks use it, with no padding and steps of one.
   *
   * @param channels the channels of an image
   * @param height its rows
   * @param width its columns
   * @param kernelHeight the rows of a kernel
   * @param kernelWidth its columns
   * @return the geometry
   * @throws IllegalArgumentException if a size is negative, a size of the kernel is 0, or the sizes
   *     multiply past 2<sup>63</sup>
   */
  public static Convolution of(
      long channels, long height, long width, long kernelHeight, long kernelWidth) {
    return new Convolution(
        channels,
        new Axis(height, kernelHeight, 0, 1, 1),
        new Axis(width, kernelWidth, 0, 1, 1),
        false);
  }

  /**
   * Surrounds the image with zeros.
   *
   * @param rows the rows of zeros above it, and as many below
   * @param columns the columns of zeros to its left, and as many to its right
   * @return the changed geometry
   * @throws IllegalArgumentException if either is negative
   */
  public Convolution withPadding(long rows, long columns) {
    return with(window.down().withPadding(rows), window.across().withPadding(columns));
  }

  /**
   * Sets how far the kernel moves from one output pixel to the next.
   *
   * @param rows the step down
   * @param columns the step across
   * @return the changed geometry
   * @throws IllegalArgumentException if either is less than 1
   */
  public Convolution withStride(long rows, long columns) {
    return with(window.down().withStride(rows), window.across().withStride(columns));
  }

  /**
   * Sets how far apart the kernel's weights lie on the image.
   *
   * @param rows the distance down
   * @param columns the distance across
   * @return the changed geometry
   * @throws IllegalArgumentException if either is less than 1
   */
  public Convolution withDilation(long rows, long columns) {
    return with(window.down().withDilation(rows), window.across().withDilation(columns));
  }

  /** {@return this geometry with the kernel reversed in both directions: a true convolution} */
  public Convolution flipped() {
    return new Convolution(window.channels(), window.down(), window.across(), !window.flipped());
  }

  private Convolution with(Axis down, Axis across) {
    return new Convolution(window.channels(), down, across, window.flipped());
  }

  /** {@return the rows of the result; 0 if the kernel is higher than the padded image} */
  public long outputHeight() {
    return window.down().positions();
  }

  /** {@return the columns of the result} */
  public long outputWidth() {
    return window.across().positions();
  }

  /** {@return the elements of one kernel, over all channels} */
  public long patchLength() {
    return window.patchLength();
  }
}
