package dev.jetblast.internal.standin;

import org.jspecify.annotations.Nullable;

/**
 * The size of a call that may gain from a GPU. Only level 3 can: in levels 1 and 2, moving an
 * element costs more than computing with it.
 *
 * @param routine its name; calls of one routine and about one size share their timings
 * @param operations real multiplications and additions
 */
public record Cost(String routine, double operations) {
  /** Fewer take one core less time than a round trip to a GPU. */
  private static final double LEAST_OPERATIONS = 4e6;

  /** The cost, or null if the call is too small to leave the host. */
  public static @Nullable Cost of(String routine, double operations) {
    return operations < LEAST_OPERATIONS ? null : new Cost(routine, operations);
  }
}
