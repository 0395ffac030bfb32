// Lets several groups share each tile of a last wave that would leave compute units idle. Each sums a
// part of the depth. The one that ends last adds up all parts in their order, so the result does not
// depend on which it is. See Waves.java.

typedef struct {
  int64 tile, first_depth, depth;
} Share;

#if SHARES_TILES

#if DOUBLE_SUMS
typedef double Partial;
#else
typedef real Partial;
#endif

#define SHARING_PARAMETERS , int64 whole_tiles, int shared_tiles, int parts, GLOBAL Partial *partials, GLOBAL bits32 *tickets
#define SHARE_OF(depth) share_of(GROUP, depth, whole_tiles, shared_tiles, parts)
#define ENDS_TILE(sums, memory)                                                                                \
  (GROUP < whole_tiles || gather_parts((Partial*)(sums), (int)(sizeof(sums) / sizeof(Partial)),                \
                                       (int)(GROUP - whole_tiles), shared_tiles, parts, partials, tickets,     \
                                       (SHARED bits32*)(memory)))

// Neighbouring groups take the same part of different tiles, so that their inputs meet in the L2 cache.
INLINE Share share_of(int64 group, int64 depth, int64 whole_tiles, int shared_tiles, int parts) {
  Share share = {group, 0, depth};
  if (group >= whole_tiles) {
    const int index = (int)(group - whole_tiles);
    const int part = index / shared_tiles;
    const int64 length = CEILING(CEILING(depth, BLOCK_DEPTH), parts) * BLOCK_DEPTH;
    share.tile = whole_tiles + index % shared_tiles;
    share.first_depth = LESSER(part * length, depth);
    share.depth = LESSER(depth - share.first_depth, length);
  }
  return share;
}

INLINE void fence_device(void) { asm volatile("fence.acq_rel.gpu;" ::: "memory"); }

// Hands in a group's sums, and returns whether they have become those of the whole tile.
INLINE bool gather_parts(Partial* sums, int count, int index, int shared_tiles, int parts, GLOBAL Partial* partials,
                         GLOBAL bits32* tickets, SHARED bits32* ticket) {
  GLOBAL Partial* const own = partials + (index * count * THREADS + THREAD);
  UNROLLED for (int sum = 0; sum < count; sum++) own[sum * THREADS] = sums[sum];
  SYNCHRONIZE();
  const int tile = index % shared_tiles;
  if (THREAD == 0) {
    // The last ticket sets the counter back to zero for the next launch.
    bits32 drawn;
    fence_device();
    asm volatile("atom.global.inc.u32 %0, [%1], %2;" : "=r"(drawn) : "l"((int64)(tickets + tile)), "r"(parts - 1) : "memory");
    fence_device();
    *ticket = drawn;
  }
  SYNCHRONIZE();
  if (*ticket != parts - 1) return false;
  GLOBAL const volatile Partial* from = partials + (tile * count * THREADS + THREAD);
  UNROLLED for (int sum = 0; sum < count; sum++) sums[sum] = from[sum * THREADS];
  _Pragma("unroll 1") for (int part = 1; part < parts; part++) {
    from += shared_tiles * count * THREADS;
    UNROLLED for (int sum = 0; sum < count; sum++) sums[sum] += from[sum * THREADS];
  }
  return true;
}

#else

#define SHARING_PARAMETERS
#define SHARE_OF(depth) {GROUP, 0, depth}
#define ENDS_TILE(sums, memory) true

#endif
