package dev.jetblast.internal.routine.check;

import java.math.BigInteger;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;

/**
 * The set of sums {@code step1 * x1 + step2 * x2 + ...} with each {@code x} between 0 and a bound.
 * Two strided views share a byte exactly if a certain number is in such a set.
 */
final class Lattice {
  private final TreeMap<Long, Long> bounds = new TreeMap<>(Comparator.reverseOrder());

  Lattice add(long step, long bound) {
    if (step > 0 && bound > 0) {
      bounds.merge(step, bound, Long::sum);
    }
    return this;
  }

  /**
   * Searches from the largest step down. Where the steps nest, as in the blocks of one matrix, each
   * level has at most two candidates.
   */
  boolean contains(long target) {
    int size = bounds.size();
    long[] steps = new long[size];
    long[] limits = new long[size];
    int level = 0;
    for (Map.Entry<Long, Long> term : bounds.entrySet()) {
      steps[level] = term.getKey();
      limits[level++] = term.getValue();
    }
    long[] reach = new long[size + 1];
    long[] divisor = new long[size + 1];
    for (level = size - 1; level >= 0; level--) {
      reach[level] = reach[level + 1] + steps[level] * limits[level];
      divisor[level] =
          BigInteger.valueOf(steps[level]).gcd(BigInteger.valueOf(divisor[level + 1])).longValue();
    }
    return search(steps, limits, reach, divisor, 0, target);
  }

  private static boolean search(
      long[] steps, long[] limits, long[] reach, long[] divisor, int level, long target) {
    if (target < 0 || target > reach[level]) {
      return false;
    }
    if (level == steps.length) {
      return true;
    }
    if (target % divisor[level] != 0) {
      return false;
    }
    long most = Math.min(limits[level], target / steps[level]);
    long least = Math.max(0, Math.ceilDiv(target - reach[level + 1], steps[level]));
    for (long times = least; times <= most; times++) {
      if (search(steps, limits, reach, divisor, level + 1, target - times * steps[level])) {
        return true;
      }
    }
    return false;
  }
}
