// Moves a decomposition's operands to their cells and back. Neighbouring threads take adjacent elements,
// through all items of the group. An operand that is known to be `packed` has no gaps, so a thread's
// elements are constants apart.

// A constant's share of a quotient is taken out, so that what is left of it recurs in other passes.
#define DIVIDE(packed, first, divisor) \
  ((packed) ? (first) / (divisor) + ((first) % (divisor) + own) / (divisor) : ((first) + own) / (divisor))

// NVIDIA's compiler would keep the addresses of the loads in registers, to use them for the stores.
#if COMPUTE_CAPABILITY > 0
#define FORGET(value) asm volatile("" : "+r"(value))
#else
#define FORGET(value)
#endif

#define HINT_1 UNROLLED_ON_GPU
#define HINT_0 _Pragma("unroll 2")
#define FOR_ELEMENTS(slot, view, packed, by_columns, ACTION)                                                \
  {                                                                                                         \
    bits32 own = THREAD;                                                                                    \
    FORGET(own);                                                                                            \
    own %= THREADS;                                                                                         \
    const bits32 size = slot##_rows * slot##_columns;                                                       \
    const bits32 length = (by_columns) ? slot##_rows : slot##_columns;                                      \
    const bits32 lines = (by_columns) ? slot##_columns : slot##_rows;                                       \
    HINT_##packed for (bits32 first = 0; first < ITEMS * size; first += THREADS) {                          \
      const int member = ITEMS == 1 ? 0 : DIVIDE(packed, first, MAX(size, 1));                              \
      const int line_in_group = DIVIDE(packed, first, MAX(length, 1));                                      \
      const int line = line_in_group - member * lines, along = first + own - line_in_group * length;        \
      const int row = (by_columns) ? along : line, column = (by_columns) ? line : along;                    \
      MEMORY real* const cell = &CELL_IN(group_cells + member * item_pitch, slot, 0, row, column);          \
      const bool exists = (int)own < (int)(items * size - first);                                           \
      if (first + THREADS <= ITEMS * size || first + own < ITEMS * size) ACTION                             \
    }                                                                                                       \
  }
#define ELEMENT(view, packed)                                           \
  ((packed) ? view + (view##_offset + group_item * size + own) + first \
            : ITEM(view, group_item + MIN(member, items - 1)) + (row * view##_row_stride + column * view##_column_stride))

// Items past the end of the batch are zeros, and are not stored.
#if EXACT && COMPUTE_CAPABILITY >= 80 && !IS_COMPLEX
#define LOAD_ELEMENT(view, packed, rows) cp_async(cell, ELEMENT(view, packed), sizeof(real), exists ? sizeof(real) : 0, true);
#define FINISH_LOADS() \
  cp_async_commit();   \
  CP_ASYNC_WAIT(0)
#else
#define LOAD_ELEMENT(view, packed, rows)                                                               \
  {                                                                                                    \
    const number value = conjugate_if(view##_conjugate, exists ? *ELEMENT(view, packed) : ZERO);       \
    cell[0] = real_of(value);                                                                          \
    if (IS_COMPLEX) cell[rows] = imaginary_of(value);                                                  \
  }
#define FINISH_LOADS()
#endif
#define LOAD(slot, kind, packed, by_columns) \
  FOR_ELEMENTS(slot, slot##_in, packed, by_columns, LOAD_ELEMENT(slot##_in, packed, slot##_rows))

#define STORE_NUMBER(target, rows) target = make_number(cell[0], IS_COMPLEX ? cell[rows] : 0)
#define STORE_REAL(target, rows) target = cell[0]
#define STORE_INDEX(target, rows) target = (int)cell[0]
#define STORE_STATUS(target, rows) \
  if (cell[0] != 0 || !keeps_failures) target = (int)cell[0]
#define STORE(slot, kind, packed, by_columns)                            \
  FOR_ELEMENTS(slot, slot##_out, packed, by_columns, {                   \
    if (exists) STORE_##kind(*ELEMENT(slot##_out, packed), slot##_rows); \
  })
