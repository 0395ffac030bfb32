package dev.jetblast.internal.operation;

/**
 * Moves between images and matrices that hold one patch in each column.
 *
 * @param adding whether the patches are added into the images, instead of being cut from them
 */
public record Patches(boolean adding, Window window, View images, View patches)
    implements Operation {
  public long count() {
    return (adding ? images : patches).count();
  }
}
