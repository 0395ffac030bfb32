// y = alpha * transpose(a) * x + beta * y for short columns that start anywhere and follow each other
// closely. A group copies `group_columns` of them to shared memory as one run of aligned packs, gaps
// included. There 1 << lane_bits threads sum each column.

#define RUN_ELEMENTS (THREADS * DEPTH * PACK_WIDTH)

KERNEL run(GRID, int rows, int64 columns, int group_columns, int lane_bits, number alpha, VIEW(const storage, a),
           VIEW(const storage, x), number beta, VIEW(storage, y)) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED storage* const staged = (SHARED storage*)memory;
  SHARED number* const lane_sums = (SHARED number*)(staged + RUN_ELEMENTS);
  SHARED number* const factors = lane_sums + THREADS;

  const int pitch = (int)a_column_stride;
  const int64 first_column = GROUP * group_columns;
  const int present = (int)MIN(columns - first_column, group_columns);
  GLOBAL const storage* const start = a + (a_offset + first_column * pitch);
  const int shift = (int)((size_t)start / sizeof(storage) % PACK_WIDTH);
  const int end = (present - 1) * pitch + rows;

  Pack packs[DEPTH];
  UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
    const int first = (pass * THREADS + THREAD) * PACK_WIDTH - shift;
    packs[pass] = zero_pack();
    if (first >= 0 && first + PACK_WIDTH <= end) packs[pass] = load_global(start + first, PACK_WIDTH);
  }
  for (int row = THREAD; row < rows; row += THREADS) factors[row] = conjugate_if(x_conjugate, widen(x[x_offset + row * x_row_stride]));
  // The packs at both ends reach outside the run, so their elements come one by one.
  for (int cut = THREAD; cut < 2 * PACK_WIDTH; cut += THREADS) {
    const int last_pack = (shift + end) / PACK_WIDTH * PACK_WIDTH - shift;
    const int element = cut < PACK_WIDTH ? cut - shift : last_pack + cut - PACK_WIDTH;
    const bool is_cut = cut < PACK_WIDTH ? shift > 0 && last_pack > 0 : true;
    if (is_cut && element >= 0 && element < end) staged[shift + element] = start[element];
  }
  UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
    const int first = (pass * THREADS + THREAD) * PACK_WIDTH - shift;
    if (first >= 0 && first + PACK_WIDTH <= end) store_shared(staged + (shift + first), PACK_WIDTH, packs[pass]);
  }
  SYNCHRONIZE();

  // Neighbouring threads take neighbouring columns, which an odd pitch puts in different banks.
  const int slots = THREADS >> lane_bits;
  const int lanes = 1 << lane_bits;
  number sum = ZERO;
  for (int column = THREAD & (slots - 1); column < present; column += slots) {
    SHARED const storage* const line = staged + (shift + column * pitch);
    sum = ZERO;
    _Pragma("unroll 4") for (int row = (bits32)THREAD / slots; row < rows; row += lanes) {
      sum = multiply_add(conjugate_if(a_conjugate, widen(line[row])), factors[row], sum);
    }
    if (lanes == 1) blend_into(y + (y_offset + (first_column + column) * y_row_stride), alpha, sum, beta);
  }
  lane_sums[THREAD] = sum;
  SYNCHRONIZE();
  if (lanes > 1 && THREAD < present) {
    for (int lane = 1; lane < lanes; lane++) sum = add(sum, lane_sums[lane * slots + THREAD]);
    blend_into(y + (y_offset + (first_column + THREAD) * y_row_stride), alpha, sum, beta);
  }
}
