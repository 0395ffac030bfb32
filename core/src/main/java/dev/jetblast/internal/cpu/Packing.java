package dev.jetblast.internal.cpu;

import static dev.jetblast.internal.cpu.Panels.LINE;
import static dev.jetblast.internal.cpu.Panels.MOST_DEPTH;

import dev.jetblast.internal.operation.View;

/**
 * Copies blocks of the inputs into {@link Panels}. What lies past a block's edge keeps stale
 * values, whose sums are never used.
 *
 * <p>A complex product is a real one of twice the rows and depth: an element of {@code a} becomes
 * the block [re -im; im re], and one of {@code b} the column [re; im].
 */
final class Packing {
  /** Whole strips are filled a few columns at a time, which the hardware can prefetch. */
  private static final int COLUMNS_AT_ONCE = 8;

  private Packing() {}

  static void left(Panels panels, Operand a, long position, int rows, int depth) {
    View view = a.view();
    int components = a.precision().components();
    int width = panels.stripRows();
    int perStrip = width / components;
    int pitch = width * components;
    long rowStep = view.rowStride() * components;
    long depthStep = view.columnStride() * components;
    int inRuns = view.rowStride() == 1 ? rows - rows % perStrip : 0;
    for (int step = 0; step < depth; step += COLUMNS_AT_ONCE) {
      int count = Math.min(COLUMNS_AT_ONCE, depth - step);
      for (int first = 0; first < inRuns; first += perStrip) {
        long start = (position + first) * components + step * depthStep;
        panels.packRuns(
            first * components * MOST_DEPTH + step * pitch, pitch, a, start, depthStep, count);
      }
    }
    for (int first = 0; first < rows; first += perStrip) {
      int strip = first * components * MOST_DEPTH;
      if (first >= inRuns) {
        for (int line = 0; line < Math.min(perStrip, rows - first) * components; line++) {
          long start =
              position * components + (first + line / components) * rowStep + line % components;
          panels.packLine(true, strip + line, pitch, a, start, depthStep, depth);
        }
      }
      if (components == 2) {
        completeBlocks(panels, strip, depth, view.conjugate() ? -1 : 1);
      }
    }
  }

  /** Derives the second column of each [re -im; im re] from the first. */
  private static void completeBlocks(Panels panels, int strip, int depth, double sign) {
    int width = panels.stripRows();
    for (int step = 0; step < depth; step++) {
      int start = strip + 2 * width * step;
      for (int at = start; at < start + width; at += 2) {
        double imaginary = sign * panels.get(true, at + 1);
        panels.set(true, at + 1, imaginary);
        panels.set(true, at + width, -imaginary);
        panels.set(true, at + width + 1, panels.get(true, at));
      }
    }
  }

  static void right(Panels panels, Operand b, long position, int columns, int depth) {
    View view = b.view();
    int components = b.precision().components();
    for (int column = 0; column < columns; column++) {
      long start = (position + column * view.columnStride()) * components;
      if (view.rowStride() == 1) {
        panels.packLine(false, column * LINE, 1, b, start, 1, depth * components);
      } else {
        for (int part = 0; part < components; part++) {
          panels.packLine(
              false,
              column * LINE + part,
              components,
              b,
              start + part,
              view.rowStride() * components,
              depth);
        }
      }
      if (components == 2 && view.conjugate()) {
        for (int at = column * LINE + 1; at < column * LINE + 2 * depth; at += 2) {
          panels.set(false, at, -panels.get(false, at));
        }
      }
    }
  }
}
