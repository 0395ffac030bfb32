// y = alpha * op(a) * x + beta * y for a batch of dense matrices of any shape, whose columns are
// runs in memory. At each step a thread loads WIDTH rows of DEPTH columns. A "unit" is the OWN
// outputs that such a block adds to, and 2^share_bits threads share its sums. The units of all items
// are numbered in one row, so small items fill a group as well as large ones do.

#define OWN (TURNED ? DEPTH : WIDTH)
#define TERMS (TURNED ? WIDTH : DEPTH)

KERNEL run(GRID, int64 count, int64 rows, int64 columns, int64 units_per_item, int share_bits, int unit_bits,
           SCALAR(alpha), VIEW(const storage, a), VIEW(const storage, x), SCALAR(beta), VIEW(storage, y)) {
  AWAIT_TURN();
  // Neighbouring threads go down a column: to the next unit if straight, the next share if turned.
  const int shares = 1 << share_bits;
  const int units = 1 << unit_bits;
  const int share = TURNED ? THREAD & (shares - 1) : THREAD >> unit_bits;
  const int64 unit = GROUP * units + (TURNED ? THREAD >> share_bits : THREAD & (units - 1));
  const int64 any_item = unit / units_per_item;
  const bool active = any_item < count;
  const int64 item = active ? any_item : 0;
  const int64 first = (unit - any_item * units_per_item) * OWN;
  const number item_alpha = SCALAR_OF(alpha, item);
  const int64 terms = !active || is_zero(item_alpha) ? 0 : TURNED ? rows : columns;
  GLOBAL const storage* const matrix = ITEM(a, item);
  GLOBAL const storage* const vector = ITEM(x, item);

  number sums[OWN];
  UNROLLED for (int output = 0; output < OWN; output++) sums[output] = ZERO;
  for (int64 term = share * TERMS; term < terms; term += shares * TERMS) {
    const int64 column = TURNED ? first : term;
    const int present = (int)LESSER(columns - column, DEPTH);
    GLOBAL const storage* block = matrix + ((TURNED ? term : first) + column * a_column_stride);
    GLOBAL const storage* next_factor = vector + term * x_row_stride;
    Pack packs[DEPTH];
    Pack factors[TERMS];
    UNROLLED for (int line = 0; line < DEPTH; line++, block += a_column_stride) {
      packs[line] = zero_pack();
      if (line < present) packs[line] = load_global(block, WIDTH);
    }
    UNROLLED for (int index = 0; index < TERMS; index++, next_factor += x_row_stride) {
      factors[index] = zero_pack();
      if (TURNED || index < present) factors[index] = load_global(next_factor, 1);
    }
    UNROLLED for (int line = 0; line < DEPTH; line++) {
      UNROLLED for (int part = 0; part < WIDTH; part++) {
        const number element = conjugate_if(a_conjugate, widen(AT(packs[line], part)));
        const number factor = conjugate_if(x_conjugate, widen(AT(factors[TURNED ? part : line], 0)));
        sums[TURNED ? line : part] = multiply_add(element, factor, sums[TURNED ? line : part]);
      }
    }
  }

  DECLARE_SHARED(memory);
  SHARED number* const gathered = (SHARED number*)memory;
  UNROLLED for (int output = 0; output < OWN; output++) gathered[output * (THREADS + 1) + THREAD] = sums[output];
  SYNCHRONIZE();
  if (!active) return;
  const int share_step = TURNED ? 1 : units;
  const int outputs = (int)LESSER((TURNED ? columns : rows) - first, OWN);
  const number item_beta = SCALAR_OF(beta, item);
  GLOBAL storage* const result = ITEM(y, item) + first * y_row_stride;
  _Pragma("unroll 1") for (int output = share; output < outputs; output += shares) {
    SHARED const number* const parts = gathered + (output * (THREADS + 1) + THREAD - share * share_step);
    number sum = parts[0];
    _Pragma("unroll 2") for (int other = 1; other < shares; other++) sum = add(sum, parts[other * share_step]);
    blend_into(result + output * y_row_stride, item_alpha, sum, item_beta);
  }
}
