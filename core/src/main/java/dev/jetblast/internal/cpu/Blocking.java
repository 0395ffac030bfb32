package dev.jetblast.internal.cpu;

import java.util.ArrayList;
import java.util.List;

/**
 * How a packed product is cut to fit the caches. Only {@code depth} shows in the result's bits.
 *
 * @param rows the most rows of a tile of {@code c}
 * @param columns its most columns
 * @param depth the steps of the sum that are packed at a time
 * @param sweepKibibytes how much of the packed {@code a} passes each strip of {@code b}
 */
public record Blocking(int rows, int columns, int depth, int sweepKibibytes) {
  /** Suits a second-level cache of 512 KiB or more. */
  public static final Blocking DEFAULT = new Blocking(512, 512, 256, 192);

  /** All that are legal, the default first. */
  public static List<Blocking> legal() {
    List<Blocking> all = new ArrayList<>(List.of(DEFAULT));
    for (int rows : new int[] {512, 256, 128}) {
      for (int columns : new int[] {512, 256, 128}) {
        for (int depth : new int[] {256, 192, 128}) {
          for (int sweep : new int[] {192, 96, 384}) {
            Blocking blocking = new Blocking(rows, columns, depth, sweep);
            if (!blocking.equals(DEFAULT)) {
              all.add(blocking);
            }
          }
        }
      }
    }
    return all;
  }
}
