// y = alpha * op(a) * x + beta * y for a batch of dense, column-major matrices of any shape. At each
// step a thread loads a block of WIDTH rows by DEPTH columns, which adds to OUTPUTS consecutive
// elements of y. Those form a segment, whose sums are split among 2^split_bits threads. The segments of
// all items are numbered consecutively, so small items fill a group as well as large ones do.

#define OUTPUTS (TRANSPOSED ? DEPTH : WIDTH)
#define TERMS (TRANSPOSED ? WIDTH : DEPTH)

KERNEL run(GRID, int64 count, int64 rows, int64 columns, int64 segments_per_item, int split_bits, int segment_bits,
           SCALAR(alpha), VIEW(const storage, a), VIEW(const storage, x), SCALAR(beta), VIEW(storage, y)) {
  WAIT_FOR_PREVIOUS_KERNEL();
  // Neighbouring threads read down a column: they split one segment if TRANSPOSED, else take the next
  // ones.
  const int splits = 1 << split_bits;
  const int segments = 1 << segment_bits;
  const int split = TRANSPOSED ? THREAD & (splits - 1) : THREAD >> segment_bits;
  const int64 segment = GROUP * segments + (TRANSPOSED ? THREAD >> split_bits : THREAD & (segments - 1));
  const int64 any_item = segment / segments_per_item;
  const bool active = any_item < count;
  const int64 item = active ? any_item : 0;
  const int64 first = (segment - any_item * segments_per_item) * OUTPUTS;
  const number item_alpha = SCALAR_OF(alpha, item);
  const int64 terms = !active || is_zero(item_alpha) ? 0 : TRANSPOSED ? rows : columns;
  GLOBAL const storage* const matrix = ITEM(a, item);
  GLOBAL const storage* const vector = ITEM(x, item);

  number sums[OUTPUTS];
  UNROLLED for (int output = 0; output < OUTPUTS; output++) sums[output] = ZERO;
  for (int64 term = split * TERMS; term < terms; term += splits * TERMS) {
    const int64 column = TRANSPOSED ? first : term;
    const int present = (int)MIN(columns - column, DEPTH);
    GLOBAL const storage* block = matrix + ((TRANSPOSED ? term : first) + column * a_column_stride);
    GLOBAL const storage* next_factor = vector + term * x_row_stride;
    Pack packs[DEPTH];
    Pack factors[TERMS];
    UNROLLED for (int line = 0; line < DEPTH; line++, block += a_column_stride) {
      packs[line] = zero_pack();
      if (line < present) packs[line] = load_global(block, WIDTH);
    }
    UNROLLED for (int index = 0; index < TERMS; index++, next_factor += x_row_stride) {
      factors[index] = zero_pack();
      if (TRANSPOSED || index < present) factors[index] = load_global(next_factor, 1);
    }
    UNROLLED for (int line = 0; line < DEPTH; line++) {
      UNROLLED for (int part = 0; part < WIDTH; part++) {
        const number element = conjugate_if(a_conjugate, widen(AT(packs[line], part)));
        const number factor = conjugate_if(x_conjugate, widen(AT(factors[TRANSPOSED ? part : line], 0)));
        sums[TRANSPOSED ? line : part] = multiply_add(element, factor, sums[TRANSPOSED ? line : part]);
      }
    }
  }

  DECLARE_SHARED(memory);
  SHARED number* const shared_sums = (SHARED number*)memory;
  UNROLLED for (int output = 0; output < OUTPUTS; output++) shared_sums[output * (THREADS + 1) + THREAD] = sums[output];
  SYNCHRONIZE();
  if (!active) return;
  const int split_stride = TRANSPOSED ? 1 : segments;
  const int outputs = (int)MIN((TRANSPOSED ? columns : rows) - first, OUTPUTS);
  const number item_beta = SCALAR_OF(beta, item);
  GLOBAL storage* const result = ITEM(y, item) + first * y_row_stride;
  _Pragma("unroll 1") for (int output = split; output < outputs; output += splits) {
    SHARED const number* const parts = shared_sums + (output * (THREADS + 1) + THREAD - split * split_stride);
    number sum = parts[0];
    _Pragma("unroll 2") for (int other = 1; other < splits; other++) sum = add(sum, parts[other * split_stride]);
    blend_into(result + output * y_row_stride, item_alpha, sum, item_beta);
  }
}
