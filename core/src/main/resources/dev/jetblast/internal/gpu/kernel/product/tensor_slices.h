// Copies slices of the depth of an input X, which is A or B, to shared memory with cp.async. An input
// keeps its layout there. Its lines are padded, so that fragment loads have few bank conflicts.
//
// A copy takes a pack of X_WIDTH elements, which must be aligned. So the lines of a SHIFTED input, which
// start anywhere, are copied in the packs that hold them: a line then starts some elements into its place
// in shared memory, and its tail lies in the padding. Lines that are a width apart have the same shift.
// SliceCopy.java chooses between that and narrower packs.

#include "nvidia.h"

#define LENGTH(X) (X##_K_MAJOR ? BLOCK_DEPTH : X##_SIDE)
#define LINES(X) (X##_K_MAJOR ? X##_SIDE : BLOCK_DEPTH)
#define PITCH(X) (LENGTH(X) + X##_PADDING)
#define BUFFER(X) (LINES(X) * PITCH(X))
#define OFFSET(X, at_side, at_depth) \
  (X##_K_MAJOR ? (at_side) * PITCH(X) + (at_depth) : (at_depth) * PITCH(X) + (at_side))

typedef struct {
  int k_major, width, shifted, length, lines, pitch;
} Slice;

#define END_OF(name, item, rows, columns) (ITEM(name, item) + (((rows) - 1) * name##_row_stride + ((columns) - 1) * name##_column_stride + 1))
#define SLICE_OF(X) {X##_K_MAJOR, X##_WIDTH, X##_SHIFTED, LENGTH(X), LINES(X), PITCH(X)}

INLINE int shift_of(const Slice* slice, GLOBAL const storage* line) {
  return slice->shifted ? (bits32)(size_t)line / STORAGE_BYTES % slice->width : 0;
}

// A thread copies the same pack of every line_step-th line, and the tail of one line.
INLINE int line_step(const Slice* slice) {
  const int step = THREADS / (slice->length / slice->width);
  return slice->shifted ? step / slice->width * slice->width : step;
}
INLINE int own_line(const Slice* slice) { return (bits32)THREAD / (slice->length / slice->width); }
INLINE int own_place(const Slice* slice) { return (bits32)THREAD % (slice->length / slice->width) * slice->width; }

// Where a thread's next copies come from. `side` is how many of the input's rows or columns are left,
// and `end` follows its last element.
typedef struct {
  GLOBAL const storage *pack, *tail, *end;
  int64 leading_dimension;
  int pack_shift, tail_shift, side;
} Stream;

INLINE Stream stream_of(const Slice* slice, GLOBAL const storage* start, GLOBAL const storage* end, int64 leading_dimension, int side) {
  GLOBAL const storage* const pack_line = start + own_line(slice) * leading_dimension;
  GLOBAL const storage* const tail_line = start + THREAD * leading_dimension;
  const int pack_shift = shift_of(slice, pack_line), tail_shift = shift_of(slice, tail_line);
  const Stream stream = {pack_line + (own_place(slice) - pack_shift), tail_line + (slice->length - tail_shift),
                         end, leading_dimension, pack_shift, tail_shift, side};
  return stream;
}

// The depths that must follow a slice if it is to be copied in whole packs. The last pack of a line may
// reach past its end, and should still lie in the matrix.
INLINE int depths_after(const Slice* slice, const Stream* stream) {
  return slice->shifted || (slice->width > 1 && !slice->k_major && stream->side < slice->length) ? slice->width : 0;
}

// Given a plain sum, the compiler would work out each address anew, in five instructions.
INLINE GLOBAL const storage* advanced(GLOBAL const storage* pointer, int64 elements) {
  int64 address = (int64)pointer;
  asm("add.s64 %0, %0, %1;" : "+l"(address) : "l"(elements * STORAGE_BYTES));
  return (GLOBAL const storage*)address;
}

// Copies the first so many elements of a pack, and zeros for the rest. compute-sanitizer takes that for a
// read of the whole pack, so one that may reach past the end of the input comes element by element.
INLINE void copy_pack(const Slice* slice, SHARED storage* to, GLOBAL const storage* from, int elements, const Stream* stream, bool is_inside) {
  if (slice->width == 1 || is_inside || elements == 0 || from + slice->width <= stream->end) {
    cp_async(to, from, slice->width * STORAGE_BYTES, elements * STORAGE_BYTES, THROUGH_L1);
  } else {
    _Pragma("unroll 1") for (int index = 0; index < slice->width; index++) to[index] = index < elements ? from[index] : narrow(ZERO);
  }
}

// Starts a thread's copies of the next slice. Sums past the side are never stored, so nothing is copied
// for them. Unless `in_whole_packs`, missing depths become zeros.
INLINE void start_slice(const Slice* slice, Stream* stream, SHARED storage* stage, int depths, bool in_whole_packs) {
  const int step = line_step(slice);
  const int lines = slice->k_major ? stream->side : in_whole_packs ? BLOCK_DEPTH : depths;
  const int length = !slice->k_major ? stream->side : in_whole_packs ? BLOCK_DEPTH : depths;
  const int left = length + stream->pack_shift - own_place(slice);
  const bool is_idle = step * (slice->length / slice->width) < THREADS && own_line(slice) >= step;
  if (!is_idle && (slice->k_major || left > 0)) {
    GLOBAL const storage* from = stream->pack;
    SHARED storage* const to = (SHARED storage*)in_register(stage + (own_line(slice) * slice->pitch + own_place(slice)));
    const int elements = in_whole_packs ? slice->width : MAX(MIN(left, slice->width), 0);
    UNROLLED for (int line = 0; line < slice->lines; line += step, from = advanced(from, step * stream->leading_dimension)) {
      const bool is_present = line < lines - own_line(slice);
      if (slice->k_major ? is_present : line + step <= slice->lines || line + own_line(slice) < slice->lines) {
        copy_pack(slice, to + line * slice->pitch, from, slice->k_major || in_whole_packs || is_present ? elements : 0, stream, in_whole_packs);
      }
    }
  }
  if (slice->shifted && THREAD < slice->lines) {
    const int in_tail = THREAD < lines ? MAX(length + stream->tail_shift - slice->length, 0) : 0;
    copy_pack(slice, stage + (THREAD * slice->pitch + slice->length), stream->tail, in_tail, stream, in_whole_packs);
  }
  const int64 distance = BLOCK_DEPTH * (slice->k_major ? 1 : stream->leading_dimension);
  stream->pack = advanced(stream->pack, distance);
  stream->tail = advanced(stream->tail, distance);
}
