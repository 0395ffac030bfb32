package dev.jetblast.internal.routine;

import static dev.jetblast.internal.routine.Workspace.items;
import static dev.jetblast.internal.routine.check.Check.shape;

import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.Patches;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.operation.Window;
import dev.jetblast.internal.routine.check.Check;
import dev.jetblast.internal.routine.check.Extents;

/** Convolution as a product with the matrix of an image's patches. */
public final class Convolutions {
  /** The most workspace for patches, unless a single image needs more. */
  private static final long PATCH_BYTES = 128L << 20;

  private Convolutions() {}

  public static void im2col(Executor executor, Window window, View images, View patches) {
    Check check = Check.writing(executor, "im2col", "patches", patches);
    requireImages(check, window, images);
    requireShape(check, "patches", patches, window.patchLength(), window.positions());
    check.input("images", images);
    if (!patches.isEmpty()) {
      executor.run(new Patches(false, window, images, patches));
    }
  }

  public static void col2im(Executor executor, Window window, View patches, View images) {
    Check check =
        Check.writing(executor, "col2im", "images", images).nonzeroIncrement("images", images);
    requireImages(check, window, images);
    requireShape(check, "patches", patches, window.patchLength(), window.positions());
    check.input("patches", patches);
    if (!images.isEmpty()) {
      executor.run(new Patches(true, window, images, patches));
    }
  }

  public static void convgemm(
      Executor executor, Window window, View images, View kernels, View results) {
    Check check = Check.writing(executor, "convgemm", "results", results);
    requireImages(check, window, images);
    requireShape(check, "kernels", kernels, kernels.rows(), window.patchLength());
    requireShape(check, "results", results, kernels.rows(), window.positions());
    check.input("images", images).input("kernels", kernels);
    if (results.isEmpty()) {
      return;
    }
    long itemBytes =
        Extents.bytes(
            images.precision(), Math.multiplyExact(window.patchLength(), window.positions()));
    long step =
        Workspace.itemsAtATime(
            Math.min(PATCH_BYTES, executor.workspaceShare()), itemBytes, results, images);
    try (Workspace workspace =
        new Workspace(
            executor, images.precision(), window.positions(), window.patchLength(), step)) {
      for (long first = 0; first < results.count(); first += step) {
        long count = Math.min(step, results.count() - first);
        View patches = items(workspace.view().transposed(), 0, count);
        if (!patches.isEmpty()) {
          executor.run(new Patches(false, window, items(images, first, count), patches));
        }
        Products.multiply(
            executor, Scalar.ONE, kernels, patches, Scalar.ZERO, items(results, first, count));
      }
    }
  }

  private static void requireImages(Check check, Window window, View images) {
    if (images.rows() != window.imageLength()) {
      throw check.badArgument(
          "an image has %s elements, but the convolution's has %s",
          images.rows(), window.imageLength());
    }
  }

  private static void requireShape(Check check, String name, View matrix, long rows, long columns) {
    if (matrix.rows() != rows || matrix.columns() != columns) {
      throw check.badArgument(
          "%s is %s, but the convolution needs %sx%s", name, shape(matrix), rows, columns);
    }
  }
}
