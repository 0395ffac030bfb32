package dev.jetblast.internal.gpu.kernel.formula;

import dev.jetblast.internal.gpu.kernel.Streaming;
import dev.jetblast.internal.operation.Reduce;

/**
 * How the lines of a reduction are shared among threads and groups.
 *
 * @param sideBySide whether neighbouring threads take neighbouring lines
 * @param lanes the threads of a group that share one line
 * @param slots the lines of a group
 * @param parts the groups that share one line
 */
record ReducePlan(boolean sideBySide, int lanes, int slots, int parts, int partLength) {
  /** The groups that fit on each compute unit at the least. */
  static final int RESIDENT_GROUPS = 4;

  /** With so many waves of groups, it matters little that the last one is not full. */
  private static final int WAVES = 8;

  /** So many lines side by side fill whole sectors of the cache, even if they are not aligned. */
  private static final int MOST_SLOTS = 64;

  /** The turns of a thread's loop that repay merging its result with those of other lanes. */
  private static final int FEWEST_TURNS = 2;

  private static final int LONGEST_PART = 1 << 30;

  /**
   * Plans the first pass.
   *
   * @param mostPartials how many partial results there is room for
   */
  static ReducePlan of(
      Reduce operation,
      Indexing indexing,
      boolean sideBySide,
      Streaming configuration,
      int computeUnits,
      long mostPartials) {
    int threads = configuration.groupThreads();
    long lines = operation.lines();
    long reach = Math.max(1, operation.length() + (indexing.wraps() ? indexing.width() - 1 : 0));
    int turnLength = configuration.depth() * indexing.width();
    long wave = (long) RESIDENT_GROUPS * computeUnits;
    // Where the lines alone do not fill the device, each lane that gets any work is a gain.
    int turns = lines * reach >= wave * threads * turnLength * FEWEST_TURNS ? FEWEST_TURNS : 1;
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
    long blocks = Math.ceilDiv(lines, slots);
    long wanted = blocks * WAVES <= wave ? wave / blocks : Math.ceilDiv(wave * WAVES, blocks);
    long step = (long) lanes * turnLength;
    long parts = Math.clamp(Math.min(reach / (step * turns), mostPartials / lines), 1, wanted);
    long partLength = Math.min(Math.ceilDiv(reach, parts * step), LONGEST_PART / step) * step;
    return new ReducePlan(
        sideBySide, lanes, slots, (int) Math.ceilDiv(reach, partLength), (int) partLength);
  }

  /** The second pass, which merges the results of the parts. */
  ReducePlan merging(Streaming configuration) {
    int mergingLanes = 1 << configuration.laneBits(parts / 2);
    return new ReducePlan(
        false, mergingLanes, configuration.groupThreads() / mergingLanes, parts, partLength);
  }
}
