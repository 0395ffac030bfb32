// Adds up the partial results of a product that was split along its depth, in a fixed order.

#define LANES LESSER(THREADS, 32)
#define LINES (THREADS / LANES)

KERNEL run(GRID, int64 m, int64 size, int64 parts, GLOBAL const number* partials, number alpha, number beta,
           VIEW(storage, c) BIAS_PARAMETER) {
  DECLARE_SHARED(memory);
  SHARED number* const gathered = (SHARED number*)memory;
  const int64 index = GROUP * LANES + THREAD % LANES;
  number sum = ZERO;
  _Pragma("unroll 4") for (int64 part = THREAD / LANES; part < parts; part += LINES) {
    sum = add(sum, partials[part * size + LESSER(index, size - 1)]);
  }
  gathered[THREAD] = sum;
  SYNCHRONIZE();
  if (THREAD < LANES && index < size) {
    for (int line = 1; line < LINES; line++) sum = add(sum, gathered[line * LANES + THREAD]);
    const Finish finish = FINISH_OF(alpha, beta, 0, m, size / m);
    finish_at(ITEM(c, 0) + (index % m + index / m * c_column_stride), finish, sum, index % m, index / m);
  }
}
