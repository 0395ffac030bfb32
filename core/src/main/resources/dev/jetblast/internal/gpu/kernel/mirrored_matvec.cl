// y = alpha * a * x + beta * y for a symmetric or Hermitian matrix, reading each stored element once.
//
// A group takes one square tile (I, J) of the stored triangle. Its sums along rows go to block I of
// partial result J, and its sums along columns, which stand for the mirrored tile, to block J of
// partial result I. So every block of every partial result is written once, and a second launch
// folds them in a fixed order.

#define LANES 32
#define SIDE (LANES * WIDTH)
#define LINES (THREADS / LANES)
#define TURNS (SIDE / LINES)
#define DEPTH LESSER(TURNS, 8)
#define X(index) conjugate_if(x_conjugate, widen(x[x_offset + LESSER(index, size - 1) * x_row_stride]))

// On an edge, some elements lie outside the triangle or the matrix and must not even be multiplied.
#define IS_USED(edge, row, column) (!edge || (row < size && column < size && is_stored(structure, row, column)))

#define SWEEP(edge)                                                                                \
  _Pragma("unroll 1") for (int first_turn = 0; first_turn < TURNS; first_turn += DEPTH) {          \
    Pack packs[DEPTH];                                                                             \
    number factors[DEPTH];                                                                         \
    UNROLLED for (int turn = 0; turn < DEPTH; turn++) {                                            \
      const int64 column = first_column + (first_turn + turn) * LINES + line;                      \
      GLOBAL const storage* const from = a + (a_offset + position_of(structure, row, column));     \
      packs[turn] = edge ? zero_pack() : load_global(from, WIDTH);                                 \
      UNROLLED for (int part = 0; part < WIDTH; part++) {                                          \
        if (edge && IS_USED(edge, row + part, column)) SET(packs[turn], part, from[part]);          \
      }                                                                                            \
      factors[turn] = X(column);                                                                   \
    }                                                                                              \
    UNROLLED for (int turn = 0; turn < DEPTH; turn++) {                                            \
      const int in_tile = (first_turn + turn) * LINES + line;                                      \
      const int64 column = first_column + in_tile;                                                 \
      number column_sum = ZERO;                                                                    \
      UNROLLED for (int part = 0; part < WIDTH; part++) {                                          \
        if (IS_USED(edge, row + part, column)) {                                                   \
          number element = conjugate_if(a_conjugate, widen(AT(packs[turn], part)));                 \
          const bool diagonal = edge && row + part == column;                                      \
          if (diagonal && hermitian) element = make_number(real_of(element), 0);                   \
          row_sums[part] = multiply_add(element, factors[turn], row_sums[part]);                   \
          if (!diagonal) column_sum = multiply_add(conjugate_if(hermitian, element), xs[part], column_sum); \
        }                                                                                          \
      }                                                                                            \
      column_sums[in_tile * (LANES + 1) + lane] = column_sum;                                      \
    }                                                                                              \
  }

KERNEL run(GRID, int folding, int64 size, int64 blocks, number alpha, VIEW(const storage, a), STRUCTURE(a),
           VIEW(const storage, x), number beta, VIEW(storage, y), GLOBAL number* partials) {
  AWAIT_TURN();
  DECLARE_SHARED(memory);
  SHARED number* const gathered = (SHARED number*)memory;
  SHARED number* const column_sums = gathered + THREADS * WIDTH;
  const int lane = THREAD % LANES;
  const int line = THREAD / LANES;
  const Structure structure = STRUCTURE_OF(a);
  const int hermitian = a_kind == KIND_HERMITIAN;

  // The tiles of the lower triangle, row by row; an upper triangle mirrors them.
  int64 outer = (int64)((sqrt(8.0f * GROUP + 1) - 1) / 2);
  outer += (outer + 1) * (outer + 2) / 2 <= GROUP ? 1 : outer * (outer + 1) / 2 > GROUP ? -1 : 0;
  const int64 inner = GROUP - outer * (outer + 1) / 2;
  const int64 first_row = (a_above == 0 ? outer : inner) * SIDE;
  const int64 first_column = (a_above == 0 ? inner : outer) * SIDE;
  const int64 folded = GROUP * LANES + lane;

  if (folding) {
    number sum = ZERO;
    _Pragma("unroll 8") for (int64 part = line; part < blocks; part += LINES) {
      sum = add(sum, partials[part * size + LESSER(folded, size - 1)]);
    }
    gathered[THREAD] = sum;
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
    UNROLLED for (int part = 0; part < WIDTH; part++) gathered[THREAD * WIDTH + part] = row_sums[part];
  }
  SYNCHRONIZE();

  if (folding) {
    if (line == 0 && folded < size) {
      number sum = gathered[lane];
      for (int other = 1; other < LINES; other++) sum = add(sum, gathered[other * LANES + lane]);
      blend_into(y + (y_offset + folded * y_row_stride), alpha, sum, beta);
    }
    return;
  }
  for (int index = THREAD; index < SIDE; index += THREADS) {
    number row_sum = ZERO;
    number column_sum = ZERO;
    for (int other = 0; other < LINES; other++) row_sum = add(row_sum, gathered[other * SIDE + index]);
    for (int other = 0; other < LANES; other++) column_sum = add(column_sum, column_sums[index * (LANES + 1) + other]);
    if (first_row + index < size) {
      partials[first_column / SIDE * size + first_row + index] = inner == outer ? add(row_sum, column_sum) : row_sum;
    }
    if (inner != outer && first_column + index < size) partials[first_row / SIDE * size + first_column + index] = column_sum;
  }
}
