// Softmax of rows, with 2^lane_bits threads for each. A row is read three times: for its maximum, for
// the sum and for the result. The cache serves the last two.

// Gives each of a row's threads the greatest or the sum of their values, taken in a fixed order.
INLINE number combine(SHARED number* shared_sums, number value, int lane_bits, bool greatest) {
  const int lane = THREAD & ((1 << lane_bits) - 1);
  shared_sums[THREAD] = value;
  for (int distance = (1 << lane_bits) / 2; distance > 0; distance /= 2) {
    SYNCHRONIZE();
    if (lane < distance) {
      const number other = shared_sums[THREAD + distance];
      shared_sums[THREAD] = greatest ? fmax(shared_sums[THREAD], other) : shared_sums[THREAD] + other;
    }
  }
  SYNCHRONIZE();
  const number result = shared_sums[THREAD - lane];
  SYNCHRONIZE();
  return result;
}

KERNEL run(GRID, int64 lines, int64 rows, int64 columns, int lane_bits, VIEW(const storage, a), VIEW(storage, b)) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  const int lanes = 1 << lane_bits;
  const int64 own_line = GROUP * (THREADS >> lane_bits) + (THREAD >> lane_bits);
  const int64 length = own_line < lines ? columns : 0;
  const int64 line = MIN(own_line, lines - 1);
  GLOBAL const storage* const source = ITEM(a, line / rows) + line % rows * a_row_stride;
  GLOBAL storage* const target = ITEM(b, line / rows) + line % rows * b_row_stride;
#define FOR_EACH_COLUMN for (int64 column = THREAD & (lanes - 1); column < length; column += lanes)
#define ELEMENT widen(source[column * a_column_stride])

  number greatest = AS_FLOAT(0xff800000u);
  FOR_EACH_COLUMN greatest = fmax(greatest, ELEMENT);
  greatest = combine((SHARED number*)memory, greatest, lane_bits, true);
  number sum = 0;
  FOR_EACH_COLUMN sum += exp(ELEMENT - greatest);
  sum = combine((SHARED number*)memory, sum, lane_bits, false);
  FOR_EACH_COLUMN target[column * b_column_stride] = narrow(exp(ELEMENT - greatest) / sum);
}
