// Split-K within one launch, for the tiles of a last wave that would leave compute units idle. Several
// groups each sum a part of the depth of one tile. The last to finish adds all parts in a fixed order,
// so the result does not depend on which group that is. TileSchedule.java chooses the splits.

typedef struct {
  int64 tile, first_depth, depth;
} Work;

#if SPLIT_K

#if DOUBLE_SUMS
typedef double Partial;
#else
typedef real Partial;
#endif

#define SPLIT_K_PARAMETERS , int64 whole_tiles, int split_tiles, int splits, GLOBAL Partial *partials, GLOBAL bits32 *counters
#define WORK_OF(depth) work_of(GROUP, depth, whole_tiles, split_tiles, splits)
#define REDUCE_SPLITS(sums, memory)                                                                         \
  (GROUP < whole_tiles || reduce_splits((Partial*)(sums), (int)(sizeof(sums) / sizeof(Partial)),            \
                                       (int)(GROUP - whole_tiles), split_tiles, splits, partials, counters, \
                                       (SHARED bits32*)(memory)))

// Neighbouring groups take the same part of different tiles, so that they share their inputs in the L2
// cache.
INLINE Work work_of(int64 group, int64 depth, int64 whole_tiles, int split_tiles, int splits) {
  Work work = {group, 0, depth};
  if (group >= whole_tiles) {
    const int index = (int)(group - whole_tiles);
    const int split = index / split_tiles;
    const int64 length = CEIL_DIV(CEIL_DIV(depth, BLOCK_DEPTH), splits) * BLOCK_DEPTH;
    work.tile = whole_tiles + index % split_tiles;
    work.first_depth = MIN(split * length, depth);
    work.depth = MIN(depth - work.first_depth, length);
  }
  return work;
}

INLINE void fence_device(void) { asm volatile("fence.acq_rel.gpu;" ::: "memory"); }

// Writes a group's sums to the workspace. The last group of a tile then replaces its sums by the tile's
// totals, and returns true.
INLINE bool reduce_splits(Partial* sums, int count, int index, int split_tiles, int splits, GLOBAL Partial* partials,
                         GLOBAL bits32* counters, SHARED bits32* arrival) {
  GLOBAL Partial* const own = partials + (index * count * THREADS + THREAD);
  UNROLLED for (int sum = 0; sum < count; sum++) own[sum * THREADS] = sums[sum];
  SYNCHRONIZE();
  const int tile = index % split_tiles;
  if (THREAD == 0) {
    // The last arrival wraps the counter to zero, ready for the next launch.
    bits32 arrived;
    fence_device();
    asm volatile("atom.global.inc.u32 %0, [%1], %2;" : "=r"(arrived) : "l"((int64)(counters + tile)), "r"(splits - 1) : "memory");
    fence_device();
    *arrival = arrived;
  }
  SYNCHRONIZE();
  if (*arrival != splits - 1) return false;
  GLOBAL const volatile Partial* from = partials + (tile * count * THREADS + THREAD);
  UNROLLED for (int sum = 0; sum < count; sum++) sums[sum] = from[sum * THREADS];
  // With few sums, the loads of several parts are in flight together. Adding -0 changes nothing.
  const int together = MAX(1, 32 / count);
  _Pragma("unroll 1") for (int first = 1; first < splits; first += together) {
    UNROLLED for (int part = 0; part < together; part++) {
      from += split_tiles * count * THREADS;
      const bool exists = part == 0 || first + part < splits;
      UNROLLED for (int sum = 0; sum < count; sum++) sums[sum] += exists ? from[sum * THREADS] : -(Partial)0;
    }
  }
  return true;
}

#else

#define SPLIT_K_PARAMETERS
#define WORK_OF(depth) {GROUP, 0, depth}
#define REDUCE_SPLITS(sums, memory) true

#endif
