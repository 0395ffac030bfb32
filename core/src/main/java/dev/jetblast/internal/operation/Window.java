package dev.jetblast.internal.operation;

/**
 * A window that slides over images stored as channel, row, column.
 *
 * @param flipped whether its taps are taken in reverse, as a true convolution has them
 */
public record Window(long channels, Axis down, Axis across, boolean flipped) {
  /** One direction of the image. */
  public record Axis(long size, long window, long padding, long stride, long dilation) {
    public Axis withPadding(long other) {
      return new Axis(size, window, other, stride, dilation);
    }

    public Axis withStride(long other) {
      return new Axis(size, window, padding, other, dilation);
    }

    public Axis withDilation(long other) {
      return new Axis(size, window, padding, stride, other);
    }

    /** The number of positions of the window, which is the size of the output. */
    public long positions() {
      long padded = Math.addExact(size, Math.multiplyExact(2, padding));
      return Math.max(
          0, Math.floorDiv(padded - Math.multiplyExact(dilation, window - 1) - 1, stride) + 1);
    }

    /** The pixel under a tap, which may lie in the padding. */
    public long pixel(long position, long tap) {
      return position * stride + tap * dilation - padding;
    }
  }

  public long imageLength() {
    return Math.multiplyExact(channels, Math.multiplyExact(down.size, across.size));
  }

  /** The elements of one patch, over all channels. */
  public long patchLength() {
    return Math.multiplyExact(channels, Math.multiplyExact(down.window, across.window));
  }

  public long positions() {
    return Math.multiplyExact(down.positions(), across.positions());
  }
}
