package dev.jetblast.internal.operation;

/**
 * im2col and col2im: between images and matrices that hold one patch in each column.
 *
 * @param adding whether the patches are added into the images, as in col2im
 */
public record Patches(boolean adding, Window window, View images, View patches)
    implements Operation {
  public long count() {
    return (adding ? images : patches).count();
  }
}
