package dev.jetblast.internal.gpu.kernel.formula;

import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.operation.Reduce;

/**
 * How the lines of a reduction are shared among threads and groups.
 *
 * @param sideBySide whether neighbouring threads take neighbouring lines
 * @param lanes the threads of a group that share one line
 * @param slots the lines of a group
 * @param packLanes the threads that share a pack of lines, if they are taken in packs
 * @param parts the groups that share one line
 */
record ReducePlan(
    boolean sideBySide, int lanes, int slots, int packLanes, int parts, int partLength) {
  /** The groups that fit on each compute unit at the least. */
  static final int RESIDENT_GROUPS = 4;

  /** With so many waves of groups, it matters little that the last one is not full. */
  private static final int WAVES = 8;

  /** So many lines side by side fill whole sectors of the cache, even if they are not aligned. */
  private static final int MOST_SLOTS = 64;

  /** The turns of a thread's loop that repay merging its result with those of other lanes. */
  private static final int FEWEST_TURNS = 2;

  private static final int LONGEST_PART = 1 << 30;

  private static final int NARROWEST_BLOCK_BYTES = 256;

  /** The share of a group's threads that is worth no narrower blocks of lines. */
  private static final double BUSY_ENOUGH = 0.8;

  /**
   * Plans the first pass.
   *
   * @param mostPartials how many partial results there is room for
   */
  record Planner(
      Reduce operation,
      Indexing indexing,
      Streaming configuration,
      int computeUnits,
      long mostPartials) {

    /** For loads that have elements of one line. */
    ReducePlan along() {
      int threads = configuration.groupThreads();
      long lines = operation.lines();
      long reach = Math.max(1, operation.length() + (indexing.wraps() ? indexing.width() - 1 : 0));
      int turnLength = configuration.depth() * indexing.width();
      boolean sideBySide = operation.liesSideBySide();
      // More lanes read more of a cache line at once, which outweighs merging unless elements are
      // narrow.
      int turns = sideBySide || operation.mainInput().precision().isNarrow() ? turns() : 1;
      int lanes = Math.clamp(reach / ((long) turnLength * turns), 1, threads);
      int slots;
      if (sideBySide) {
        int most = Math.max(Math.min(MOST_SLOTS, threads), threads / lanes);
        slots = (int) Math.ceilDiv(lines, Math.ceilDiv(lines, most));
        lanes = Math.min(lanes, threads / slots);
      } else {
        lanes = Integer.highestOneBit(lanes);
        slots = threads / lanes;
      }
      int partLength = partLength(reach, slots, (long) lanes * turnLength);
      return new ReducePlan(
          sideBySide, lanes, slots, 0, (int) Math.ceilDiv(reach, partLength), partLength);
    }

    /** For packs that have an element of several lines, in the widest blocks that fill a group. */
    ReducePlan across() {
      int threads = configuration.groupThreads();
      int width = indexing.width();
      int sparePacks = indexing.wraps() ? 1 : 0;
      long packs = Math.ceilDiv(operation.lines(), width);
      int packLanes = width;
      int packBytes = width * operation.mainInput().precision().bytes();
      // Narrower blocks fill the device without the partial results that more parts would need.
      while (packs * packLanes < wave() * WAVES * threads
          && threads / packLanes * packBytes >= 2 * NARROWEST_BLOCK_BYTES
          && operation.length() >= 2L * packLanes * configuration.depth() * FEWEST_TURNS) {
        packLanes *= 2;
      }
      long blocks = Math.ceilDiv(packs, threads / packLanes - sparePacks);
      for (int lanes = packLanes + width;
          threads / lanes >= 2 + sparePacks && packs * packLanes < BUSY_ENOUGH * blocks * threads;
          lanes += width) {
        long narrower = Math.ceilDiv(packs, threads / lanes - sparePacks);
        if (lanes * blocks > packLanes * narrower) {
          packLanes = lanes;
          blocks = narrower;
        }
      }
      int slots = (int) Math.ceilDiv(packs, blocks) * width;
      long length = operation.length();
      int partLength = partLength(length, slots, (long) packLanes * configuration.depth());
      return new ReducePlan(
          true,
          Math.min(packLanes, threads / slots),
          slots,
          packLanes,
          (int) Math.ceilDiv(length, partLength),
          partLength);
    }

    private long wave() {
      return (long) RESIDENT_GROUPS * computeUnits;
    }

    /** Where the lines alone do not fill the device, each lane that gets any work is a gain. */
    private int turns() {
      long turn = wave() * configuration.groupThreads() * configuration.depth() * indexing.width();
      return operation.lines() * operation.length() >= turn * FEWEST_TURNS ? FEWEST_TURNS : 1;
    }

    /** A multiple of the step, which is what all lanes of a line take in one turn. */
    private int partLength(long reach, int slots, long step) {
      long lines = operation.lines();
      long blocks = Math.ceilDiv(lines, slots);
      long wanted =
          blocks * WAVES <= wave() ? wave() / blocks : Math.ceilDiv(wave() * WAVES, blocks);
      long parts = Math.clamp(Math.min(reach / (step * turns()), mostPartials / lines), 1, wanted);
      return (int) (Math.min(Math.ceilDiv(reach, parts * step), LONGEST_PART / step) * step);
    }
  }

  /** The second pass, which merges the results of the parts. */
  ReducePlan merging(Streaming configuration) {
    int mergingLanes = 1 << configuration.laneBits(parts / 2);
    return new ReducePlan(
        sideBySide,
        mergingLanes,
        configuration.groupThreads() / mergingLanes,
        0,
        parts,
        partLength);
  }
}
