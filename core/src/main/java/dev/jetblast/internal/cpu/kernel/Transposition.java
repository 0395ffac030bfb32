package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Vec;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Transposes tiles in registers. */
public final class Transposition {
  private Transposition() {}

  /**
   * Returns the first columns of a tile. The lanes after its last row repeat other elements.
   *
   * @param rows at most as many as a vector has elements
   * @param columns a power of two, and no more either
   */
  public static Vec[] columns(Vec[] rows, int columns, int components) {
    int side = rows[0].code().lanes() / components;
    @Nullable Vec[] square = Arrays.copyOf(rows, side);
    // The rounds that halve the number of vectors go first, and those that double it last.
    for (int bit = side / 2; bit >= columns; bit /= 2) {
      exchange(square, 2 * bit, bit, components, false);
    }
    return squares(square, columns, components);
  }

  /**
   * Transposes each of the squares that lie side by side in some rows.
   *
   * @param side a power of two; rows after the given ones repeat other elements
   */
  public static Vec[] squares(@Nullable Vec[] rows, int side, int components) {
    @Nullable Vec[] square = Arrays.copyOf(rows, side);
    for (int bit = 1; bit < side; bit *= 2) {
      exchange(square, side, bit, components, true);
    }
    Vec[] result = new Vec[side];
    for (int column = 0; column < side; column++) {
      result[column] = Objects.requireNonNull(square[column]);
    }
    return result;
  }

  /** Exchanges one bit of the number of each vector with that bit of the element's. */
  private static void exchange(
      @Nullable Vec[] square, int count, int bit, int components, boolean needsUpper) {
    int distance = bit * components;
    for (int index = 0; index < count; index++) {
      Vec low = square[index];
      if ((index & bit) == 0 && low != null) {
        Vec high = square[index + bit];
        square[index] = high == null ? low : low.lowerLanes(distance, high);
        if (needsUpper) {
          square[index + bit] =
              high == null ? low.exchanged(distance) : low.upperLanes(distance, high);
        }
      }
    }
  }
}
