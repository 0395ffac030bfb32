// Copies blocks of any shape and alignment between global and shared memory.
//
// A block is a few items, each of some lines, whose elements are adjacent. It is copied as runs of
// adjacent elements: one run for each line, for each item, or for the whole group. Every run lies in
// shared memory at the same distance from a 16-byte boundary as in global memory, so it can be copied
// in aligned pieces of 16 bytes wherever it starts. BlockLayout.java chooses the layout, and explains
// its fields.

#include "nvidia.h"

typedef struct {
  int bytes, spacing, k_major, conjugate, run, width, alignment, items, lines, length, pitch, item_pitch, start;
} Layout;

#define LAYOUT_OF(X)                                                                                     \
  {X##_LAYOUT_BYTES, X##_SPACING, X##_K_MAJOR, X##_CONJUGATE, X##_LAYOUT_RUN, X##_LAYOUT_WIDTH, X##_LAYOUT_ALIGNMENT, \
   X##_LAYOUT_ITEMS, X##_LAYOUT_LINES, X##_LAYOUT_LENGTH, X##_LAYOUT_PITCH, X##_LAYOUT_ITEM_PITCH, X##_START}

// Where a block lies in its buffer. Offsets count elements. `starts` has those of a listed batch's items.
typedef struct {
  GLOBAL char* buffer;
  int64 buffer_length, offset, leading_dimension, item_stride;
  SHARED const int64* starts;
  int64 first_item;
  int items;
  bool has_busy_neighbours;
} Block;

// Of line i, only the elements from i - above up to i + below are copied.
typedef struct {
  int below, above;
} Band;

INLINE int64 item_offset(const Layout* layout, const Block* block, int item) {
  if (layout->spacing == SPACING_BROADCAST) return block->offset;
  if (layout->spacing == SPACING_LISTED) return block->offset + block->starts[item];
  return block->offset + (block->first_item + item) * block->item_stride;
}

// How many elements of its aligned piece lie before an element.
INLINE int shift_of(const Layout* layout, const Block* block, int64 offset) {
  if (layout->alignment % layout->width == 0) return 0;
  return ((bits32)(size_t)block->buffer / layout->bytes + (bits32)offset) & (layout->width - layout->alignment);
}

// The first element of an item in shared memory.
INLINE SHARED char* staged_item(SHARED char* memory, const Layout* layout, const Block* block, int item) {
  const int shift = shift_of(layout, block, item_offset(layout, block, layout->run == RUN_GROUP ? 0 : item));
  return memory + layout->start + (item * layout->item_pitch + shift) * layout->bytes;
}

#define MOVE(TO, to, FROM, from, bytes)                            \
  if (bytes == 16) *(TO uint4*)(to) = *(FROM const uint4*)(from);  \
  if (bytes == 8) *(TO uint2*)(to) = *(FROM const uint2*)(from);   \
  if (bytes == 4) *(TO bits32*)(to) = *(FROM const bits32*)(from); \
  if (bytes == 2) *(TO bits16*)(to) = *(FROM const bits16*)(from);

INLINE void copy_piece(bool storing, SHARED char* staged, GLOBAL char* in_buffer, int bytes) {
  if (storing) {
    MOVE(GLOBAL, in_buffer, SHARED, staged, bytes)
  } else {
#if COMPUTE_CAPABILITY >= 80
    cp_async(staged, in_buffer, bytes, bytes, false);
#else
    MOVE(SHARED, staged, GLOBAL, in_buffer, bytes)
#endif
  }
}

// Memory is written in sectors of 32 bytes, and one that is written in part has to be read first. A store
// that waits for this takes thrice as long as the read alone, so the ends of so many runs of this length
// in each item are fetched into the L2 cache early.
INLINE void prefetch_cut_sectors(const Layout* layout, const Block* block, int most_runs, int runs, int length) {
#if COMPUTE_CAPABILITY >= 80
  _Pragma("unroll 1") for (bits32 run = THREAD; run < block->items * most_runs; run += THREADS) {
    if (run % most_runs >= runs) continue;
    const int64 offset = item_offset(layout, block, run / most_runs) + run % most_runs * block->leading_dimension;
    const int64 first = (int64)block->buffer + offset * layout->bytes, end = first + length * layout->bytes;
    if (first & 31) asm volatile("prefetch.global.L2 [%0];" ::"l"(first));
    if (end & 31) asm volatile("prefetch.global.L2 [%0];" ::"l"(end - 1));
  }
#endif
}

// Makes the loads that this thread has started, and those of all others, visible.
INLINE void await_loads(void) {
#if COMPUTE_CAPABILITY >= 80
  cp_async_commit();
  CP_ASYNC_WAIT(0);
#endif
  SYNCHRONIZE();
}

// Copies so many lines of this length from each item, starting `skipped` elements into it. With a band or
// busy neighbours, it touches no other element. Otherwise it also loads the rest of each run's first and
// last piece, as far as they lie in the buffer.
INLINE void copy_block(bool storing, SHARED char* memory, const Layout* layout, const Block* block, int64 skipped,
                       int lines, int length, const Band* band) {
  const int width = layout->width;
  const int bytes = layout->bytes;
  const int items = layout->items == 1 ? 1 : block->items;
  const int runs_per_item = layout->run == RUN_LINE ? layout->lines : 1;
  const int runs = layout->run == RUN_GROUP ? 1 : (items - 1) * runs_per_item + (layout->run == RUN_LINE ? lines : 1);
#define RUN_LENGTH(items, lines, length) \
  ((length) + (layout->run == RUN_LINE ? 0 : ((lines) - 1) * layout->pitch) + (layout->run == RUN_GROUP ? ((items) - 1) * layout->item_pitch : 0))
  const int run_length = RUN_LENGTH(items, lines, length);
  const int line_alignment = layout->run == RUN_LINE ? (layout->pitch | layout->alignment) & -(layout->pitch | layout->alignment) : layout->alignment;
  const int pieces = CEIL_DIV(RUN_LENGTH(layout->items, layout->lines, layout->length) + MAX(width - line_alignment, 0), width);

  // A thread keeps its place within the runs, so that its addresses advance by constants.
  const int lanes = layout->run == RUN_GROUP ? THREADS : MIN(pieces, THREADS);
  const int lane = (bits32)THREAD % lanes;
  const int run_step = THREADS / lanes;
  const int first_run = THREAD < run_step * lanes ? (bits32)THREAD / lanes : runs;
  _Pragma("unroll 4") for (int run = first_run; run < runs; run += run_step) {
    const int item = layout->items == 1 ? 0 : (bits32)run / runs_per_item;
    const int line = runs_per_item == 1 ? 0 : run - item * runs_per_item;
    const int64 item_start = item_offset(layout, block, item) + skipped;
    const int64 offset = item_start + line * block->leading_dimension;
    const int position = item * layout->item_pitch + line * layout->pitch + shift_of(layout, block, item_start);
    const int shift = line_alignment % width == 0 ? 0 : position & (width - 1);
    SHARED char* const staged = memory + layout->start + position * bytes;
    GLOBAL char* const in_buffer = block->buffer + offset * bytes;
    const int end = band && TRIANGULAR ? MIN(MAX(line + band->below + 1, 0), run_length) : run_length;
    const int begin = band && TRIANGULAR ? MIN(MAX(line - band->above, 0), end) : 0;
    // Whole pieces cover the run from `whole_begin` to `whole_end`, and the rest goes element by element.
    const bool exact = band || block->has_busy_neighbours || offset < width || offset + end + width > block->buffer_length;
    const int whole_begin = exact ? MIN(((begin + shift + width - 1) & -width) - shift, end) : -shift;
    const int whole_end = exact ? MAX(((end + shift) & -width) - shift, whole_begin) : end;
    UNROLLED_ON_GPU for (int pass = 0; pass < CEIL_DIV(pieces, lanes); pass++) {
      const int first = (pass * lanes + lane) * width - shift;
      if (first >= whole_begin && first < whole_end) {
        copy_piece(storing, staged + first * bytes, in_buffer + first * bytes, width * bytes);
      }
    }
    if (width > 1 && exact) {
      const int head = whole_begin - begin;
      _Pragma("unroll 1") for (int cut = lane; cut < head + end - whole_end; cut += lanes) {
        const int element = cut < head ? begin + cut : whole_end + cut - head;
        copy_piece(storing, staged + element * bytes, in_buffer + element * bytes, bytes);
      }
    }
  }
}
