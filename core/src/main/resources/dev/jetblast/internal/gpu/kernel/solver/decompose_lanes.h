// How the LANES threads of an item wait for each other, vote and exchange values. Within one of
// NVIDIA's warps each is an instruction. Elsewhere they pass through the kernel's `words`, between
// barriers of the whole group.

#define IN_WARP (COMPUTE_CAPABILITY >= 70 && THREADS % 32 == 0 && LANES <= 32)

#if THREADS == 1
#define SYNCHRONIZE_GROUP()
#elif EXACT
#define SYNCHRONIZE_GROUP() SYNCHRONIZE()
#else
#define SYNCHRONIZE_GROUP() SYNCHRONIZE_WITH_GLOBAL()
#endif

#if LANES == 1
#define SYNCHRONIZE_ITEM()
#elif IN_WARP
#define SYNCHRONIZE_ITEM() asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")
#else
#define SYNCHRONIZE_ITEM() SYNCHRONIZE_GROUP()
#endif

// Items that share barriers must leave a loop together. So must those on a CPU, since PoCL ends the loop
// too early for some threads otherwise. All threads of an item give the same answer.
INLINE bool any_item(int own, SHARED int* words) {
#if ITEMS > 1 && LANES > 1 && IN_WARP
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %0, 0; vote.sync.any.pred p, p, 0xffffffff; selp.s32 %0, 1, 0, p; }" : "+r"(own));
#elif ITEMS > 1 && (LANES > 1 || !ON_GPU)
  if (THREAD == 0) *words = 0;
  SYNCHRONIZE();
  if (own && THREAD % LANES == 0) ATOMIC_INCREMENT(words);
  SYNCHRONIZE();
  own = *words;
  SYNCHRONIZE();
#endif
  return own != 0;
}
#define ANY_ITEM(own) any_item(own, words)

// Adds neighbouring parts of a sum, then neighbouring pairs, and so on.
INLINE real fold(real* sums, int parts) {
  for (int distance = 1; distance < parts; distance *= 2) {
    for (int part = 0; part < parts; part += 2 * distance) sums[part] += sums[part + distance];
  }
  return sums[0];
}

#if IN_REGISTERS

// Code with a shuffle in it can be skipped only by all threads that take part in that.
#define MAY_RUN(own) (LANES == 1 ? (own) : !IN_WARP || ANY_ITEM(own))

// Each of these replaces a variable: by its value in one lane, or by a function of those in all.
#if LANES == 1

#define TAKE_FROM_LANE(variable, source)
#define SUM_LANES(variable)

#elif IN_WARP

// One statement for all levels of a tree compiles in a third of the time of one for each shuffle.
#if LANES == 2
#define LEVELS(LEVEL) LEVEL("1")
#elif LANES == 4
#define LEVELS(LEVEL) LEVEL("1") LEVEL("2")
#elif LANES == 8
#define LEVELS(LEVEL) LEVEL("1") LEVEL("2") LEVEL("4")
#elif LANES == 16
#define LEVELS(LEVEL) LEVEL("1") LEVEL("2") LEVEL("4") LEVEL("8")
#else
#define LEVELS(LEVEL) LEVEL("1") LEVEL("2") LEVEL("4") LEVEL("8") LEVEL("16")
#endif

#define SHUFFLE_WORD(mode, to, from, which) "shfl.sync." mode ".b32 " to ", " from ", " which ", 0xffffffff;"
#if IS_DOUBLE
#define REAL_NAME "f64"
#define REAL_OPERAND "+d"
#define SHUFFLE(mode, which)                                                                  \
  "mov.b64 {low, high}, %0;" SHUFFLE_WORD(mode, "low", "low", which) SHUFFLE_WORD(mode, "high", "high", which) \
  "mov.b64 other, {low, high};"
#else
#define REAL_NAME "f32"
#define REAL_OPERAND "+f"
#define SHUFFLE(mode, which) SHUFFLE_WORD(mode, "other", "%0", which)
#endif
#define WITH_SCRATCH(text) "{ .reg .b32 low, high; .reg ." REAL_NAME " other;" text "}"
#define SUM_LEVEL(distance) SHUFFLE("bfly", distance ", 31") "add.rn." REAL_NAME " %0, %0, other;"
#define LARGEST_LEVEL(distance) SHUFFLE("bfly", distance ", 31") "max." REAL_NAME " %0, %0, other;"
#define LEAST_LEVEL(distance) SHUFFLE_WORD("bfly", "low", "%0", distance ", 31") "min.u32 %0, %0, low;"

#define TAKE_FROM_LANE(variable, source)                                        \
  asm volatile(WITH_SCRATCH(SHUFFLE("idx", "%1, %2") "mov." REAL_NAME " %0, other;") \
               : REAL_OPERAND(variable) : "r"(source), "n"((32 - LANES) << 8 | 31))
#define SUM_LANES(variable) asm volatile(WITH_SCRATCH(LEVELS(SUM_LEVEL)) : REAL_OPERAND(variable))
#define LARGEST_OF_LANES(variable) asm volatile(WITH_SCRATCH(LEVELS(LARGEST_LEVEL)) : REAL_OPERAND(variable))
#define LEAST_OF_LANES(key) asm volatile(WITH_SCRATCH(LEVELS(LEAST_LEVEL)) : "+r"(key))

#else

// Shows a value of each thread to the others, as `shown`, for one statement.
#define SHOWING(type, variable, statement)                 \
  {                                                        \
    ((SHARED type*)words)[THREAD] = variable;              \
    SYNCHRONIZE();                                         \
    SHARED const type* const shown = (SHARED type*)words + (THREAD - lane); \
    statement;                                             \
    SYNCHRONIZE();                                         \
  }
#define EXTREME_OF_LANES(type, variable, EXTREME) \
  SHOWING(type, variable, FOR(other, 0, LANES) variable = EXTREME(variable, shown[other]))

INLINE real fold_shown(SHARED const real* shown) {
  real sums[LANES];
  for (int part = 0; part < LANES; part++) sums[part] = shown[part];
  return fold(sums, LANES);
}

#define TAKE_FROM_LANE(variable, source) SHOWING(real, variable, variable = shown[source])
#define SUM_LANES(variable) SHOWING(real, variable, variable = fold_shown(shown))
#define LARGEST_OF_LANES(variable) EXTREME_OF_LANES(real, variable, MAX)
#define LEAST_OF_LANES(key) EXTREME_OF_LANES(bits32, key, MIN)

#endif

// The key of a pivot is its row and its lane.
#define OFFER_PIVOT(key, row, is_largest) key = (is_largest) ? MIN(key, (bits32)(row * LANES + lane)) : key
#define RENUMBER(row, one, other) row = row == (one) ? (int)(other) : row == (int)(other) ? (one) : row

#else

// One thread sums as a lane for each of the `parts` would, where the item is in registers.
#define MOST_PARTS 32
#define FOR_PART(index, first, end, part) \
  LOOP_HINT for (int index = (first) + ((part) - (first) & parts - 1); index < (end); index += parts)

#endif
