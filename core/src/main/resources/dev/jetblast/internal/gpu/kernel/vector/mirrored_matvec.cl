// y = alpha * a * x + beta * y for a symmetric or Hermitian matrix, reading each stored element once.
//
// A group takes one square tile (I, J) of the stored triangle. Its row sums go to block I of partial
// result J. Its column sums are the row sums of the tile (J, I), and go to block J of partial result I.
// So every block of every partial result is written once, and a second pass adds them in a fixed order.

#define LANES 32
#define SIDE (LANES * WIDTH)
#define LINES (THREADS / LANES)
#define PASSES (SIDE / LINES)
#define DEPTH MIN(PASSES, 8)
#define X(index) conjugate_if(x_conjugate, widen(x[x_offset + MIN(index, size - 1) * x_row_stride]))

// On an edge, some elements lie outside the triangle or the matrix and must not even be multiplied.
#define IS_USED(edge, row, column) (!edge || (row < size && column < size && is_stored(structure, row, column)))

#define SWEEP(edge)                                                                                         \
  _Pragma("unroll 1") for (int first_pass = 0; first_pass < PASSES; first_pass += DEPTH) {                  \
    Pack packs[DEPTH];                                                                                      \
    number factors[DEPTH];                                                                                  \
    UNROLLED for (int pass = 0; pass < DEPTH; pass++) {                                                     \
      const int64 column = first_column + (first_pass + pass) * LINES + line;                               \
      GLOBAL const storage* const from = a + (a_offset + position_of(structure, row, column));              \
      packs[pass] = edge ? zero_pack() : load_global(from, WIDTH);                                          \
      UNROLLED for (int part = 0; part < WIDTH; part++) {                                                   \
        if (edge && IS_USED(edge, row + part, column)) SET(packs[pass], part, from[part]);                  \
      }                                                                                                     \
      factors[pass] = X(column);                                                                            \
    }                                                                                                       \
    UNROLLED for (int pass = 0; pass < DEPTH; pass++) {                                                     \
      const int in_tile = (first_pass + pass) * LINES + line;                                               \
      const int64 column = first_column + in_tile;                                                          \
      number column_sum = ZERO;                                                                             \
      UNROLLED for (int part = 0; part < WIDTH; part++) {                                                   \
        if (IS_USED(edge, row + part, column)) {                                                            \
          number element = conjugate_if(a_conjugate, widen(AT(packs[pass], part)));                         \
          const bool diagonal = edge && row + part == column;                                               \
          if (diagonal && hermitian) element = make_number(real_of(element), 0);                            \
          row_sums[part] = multiply_add(element, factors[pass], row_sums[part]);                            \
          if (!diagonal) column_sum = multiply_add(conjugate_if(hermitian, element), xs[part], column_sum); \
        }                                                                                                   \
      }                                                                                                     \
      column_sums[in_tile * (LANES + 1) + lane] = column_sum;                                               \
    }                                                                                                       \
  }

KERNEL run(GRID, int second_pass, int64 size, int64 blocks, number alpha, VIEW(const storage, a), STRUCTURE(a),
           VIEW(const storage, x), number beta, VIEW(storage, y), GLOBAL number* partials) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED number* const shared_sums = (SHARED number*)memory;
  SHARED number* const column_sums = shared_sums + THREADS * WIDTH;
  const int lane = THREAD % LANES;
  const int line = THREAD / LANES;
  const Structure structure = STRUCTURE_OF(a);
  const int hermitian = a_kind == KIND_HERMITIAN;

  // Groups are numbered through the tiles of the lower triangle, row by row. For an upper one, the two
  // indices swap.
  int64 outer = (int64)((sqrt(8.0f * GROUP + 1) - 1) / 2);
  outer += (outer + 1) * (outer + 2) / 2 <= GROUP ? 1 : outer * (outer + 1) / 2 > GROUP ? -1 : 0;
  const int64 inner = GROUP - outer * (outer + 1) / 2;
  const int64 first_row = (a_above == 0 ? outer : inner) * SIDE;
  const int64 first_column = (a_above == 0 ? inner : outer) * SIDE;
  const int64 output = GROUP * LANES + lane;

  if (second_pass) {
    number sum = ZERO;
    _Pragma("unroll 8") for (int64 part = line; part < blocks; part += LINES) {
      sum = add(sum, partials[part * size + MIN(output, size - 1)]);
    }
    shared_sums[THREAD] = sum;
  } else {
    const int64 row = first_row + lane * WIDTH;
    number xs[WIDTH];
    number row_sums[WIDTH];
    UNROLLED for (int part = 0; part < WIDTH; part++) {
      xs[part] = X(row + part);
      row_sums[part] = ZERO;
    }
    if (inner == outer || (outer + 1) * SIDE > size) {
      SWEEP(true)
    } else {
      SWEEP(false)
    }
    UNROLLED for (int part = 0; part < WIDTH; part++) shared_sums[THREAD * WIDTH + part] = row_sums[part];
  }
  SYNCHRONIZE();

  if (second_pass) {
    if (line == 0 && output < size) {
      number sum = shared_sums[lane];
      for (int other = 1; other < LINES; other++) sum = add(sum, shared_sums[other * LANES + lane]);
      blend_into(y + (y_offset + output * y_row_stride), alpha, sum, beta);
    }
    return;
  }
  for (int index = THREAD; index < SIDE; index += THREADS) {
    number row_sum = ZERO;
    number column_sum = ZERO;
    for (int other = 0; other < LINES; other++) row_sum = add(row_sum, shared_sums[other * SIDE + index]);
    for (int other = 0; other < LANES; other++) column_sum = add(column_sum, column_sums[index * (LANES + 1) + other]);
    if (first_row + index < size) {
      partials[first_column / SIDE * size + first_row + index] = inner == outer ? add(row_sum, column_sum) : row_sum;
    }
    if (inner != outer && first_column + index < size) partials[first_row / SIDE * size + first_column + index] = column_sum;
  }
}
