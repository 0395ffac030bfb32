package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.kernel.Kernels;
import java.util.ArrayList;
import java.util.List;

/**
 * How a packed product is cut to fit the caches. Only {@code depth} shows in the result's bits.
 *
 * @param rows the most rows of a that a thread packs at a time, at the full depth
 * @param columns the most columns of b that one call of the kernel passes them over
 * @param depth the steps of the sum that are packed at a time
 * @param sweepKibibytes the most that those rows of a may take
 */
public record Blocking(int rows, int columns, int depth, int sweepKibibytes) {
  /** A second-level cache has 512 KiB or more, and twice that where there is AVX-512. */
  private static final int[] SWEEPS =
      Kernels.TARGET.registers() > 16 ? new int[] {384, 192, 96} : new int[] {192, 96, 384};

  private static final int[] SIDES = {512, 256, 128};
  private static final int[] DEPTHS = {256, 192, 128};

  static final Blocking USUAL = new Blocking(SIDES[0], SIDES[0], DEPTHS[0], SWEEPS[0]);

  /** All that are legal, the default first. */
  public static List<Blocking> legal() {
    List<Blocking> all = new ArrayList<>();
    for (int rows : SIDES) {
      for (int columns : SIDES) {
        for (int depth : DEPTHS) {
          for (int sweep : SWEEPS) {
            all.add(new Blocking(rows, columns, depth, sweep));
          }
        }
      }
    }
    return all;
  }
}
