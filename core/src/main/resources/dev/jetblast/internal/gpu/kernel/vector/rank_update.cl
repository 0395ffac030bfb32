// a += alpha * x * transpose(y) on the stored part of a column-major matrix. If TWO_SIDED, the
// transpose of that term is added too (syr2, her2). A thread updates one pack of rows in DEPTH columns.

KERNEL run(GRID, int64 rows, int64 columns, int64 blocks_down, int lane_bits, number alpha,
           VIEW(const storage, x), VIEW(const storage, y), VIEW(storage, a), STRUCTURE(a)) {
  WAIT_FOR_PREVIOUS_KERNEL();
#define X(index) conjugate_if(x_conjugate, widen(x[x_offset + (index) * x_row_stride]))
#define Y(index) conjugate_if(y_conjugate, widen(y[y_offset + (index) * y_row_stride]))
  const Structure structure = STRUCTURE_OF(a);
  const int hermitian = a_kind == KIND_HERMITIAN;
  const int64 block_column = GROUP / blocks_down;
  const int64 row = (((GROUP - block_column * blocks_down) << lane_bits) + (THREAD & ((1 << lane_bits) - 1))) * WIDTH;
  const int64 first_column = (block_column * (THREADS >> lane_bits) + (THREAD >> lane_bits)) * DEPTH;
  const int64 last_row = row + WIDTH - 1;
  const int64 last_column = first_column + DEPTH - 1;
  if (row >= rows || first_column >= columns || row - last_column > a_below || first_column - last_row > a_above) return;
  const bool interior =
      last_row < rows && last_column < columns && last_row - first_column < a_below && last_column - row < a_above;

  GLOBAL storage* const matrix = a + a_offset;
  Pack packs[DEPTH];
  if (interior) {
    UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
      packs[pass] = load_global(matrix + position_of(structure, row, first_column + pass), WIDTH);
    }
  }
  number xs[WIDTH];
  number mirrored_ys[WIDTH];
  UNROLLED for (int part = 0; part < WIDTH; part++) {
    xs[part] = X(MIN(row + part, rows - 1));
    mirrored_ys[part] = TWO_SIDED ? conjugate_if(hermitian, Y(MIN(row + part, rows - 1))) : ZERO;
  }
  number factors[DEPTH];
  number mirrored_factors[DEPTH];
  UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
    const int64 column = MIN(first_column + pass, columns - 1);
    factors[pass] = scale(alpha, Y(column));
    mirrored_factors[pass] = TWO_SIDED ? conjugate_if(hermitian, scale(alpha, X(column))) : ZERO;
  }

  UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
    const int64 column = first_column + pass;
    GLOBAL storage* const to = matrix + position_of(structure, row, column);
    UNROLLED for (int part = 0; part < WIDTH; part++) {
      if (interior || (row + part < rows && column < columns && is_stored(structure, row + part, column))) {
        number sum = multiply_add(xs[part], factors[pass], widen(interior ? AT(packs[pass], part) : to[part]));
        if (TWO_SIDED) sum = multiply_add(mirrored_ys[part], mirrored_factors[pass], sum);
        if (interior) {
          SET(packs[pass], part, narrow(sum));
        } else {
          to[part] = narrow(hermitian && row + part == column ? make_number(real_of(sum), 0) : sum);
        }
      }
    }
    if (interior) store_global(to, WIDTH, packs[pass]);
  }
}
