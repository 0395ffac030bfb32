// One step of the reduction to a tridiagonal or bidiagonal matrix. It sees what is left of the matrix,
// or for a reflector from the right the adjoint of that, as m. The step before has left an update of m
// pending. This one makes it, and in the same pass multiplies m by the vector of its own reflector, which
// is the next pending update.
//
// That reflector comes from the first column of m. Every group works it out for itself, so no group waits
// for another, and the column stays as it is until the next step stores the vector there. A group has
// LINES of the other columns, each with SLICES threads.

#include "solver/reflector.h"

#define SLICES (THREADS / LINES)
#define FOLDS MIN(SLICES, 8)
#define M(row, column) matrix[(row) * m_row_stride + (column) * m_column_stride]

// All threads take equally many turns, since PoCL miscompiles a loop between barriers in which they do not.
#define FOR_ROUNDS(first, depth) for (int round = (first); round < rows; round += (depth) * SLICES)

// Gives each thread the sums of two numbers over the threads of its line.
INLINE void add_over_line(number* one, number* other, SHARED number* terms, int line, int slice) {
  SHARED number* const own = terms + line * 2 * (SLICES + 1);
  SHARED number* const folded = terms + LINES * 2 * (SLICES + 1) + line * 2 * FOLDS;
  own[slice] = *one;
  own[SLICES + 1 + slice] = *other;
  SYNCHRONIZE();
  if (slice < FOLDS) {
    number first = ZERO, second = ZERO;
    UNROLLED_ON_GPU for (int index = 0; index < SLICES; index += FOLDS) {
      first = add(first, own[index + slice]);
      second = add(second, own[SLICES + 1 + index + slice]);
    }
    folded[2 * slice] = first;
    folded[2 * slice + 1] = second;
  }
  SYNCHRONIZE();
  *one = *other = ZERO;
  UNROLLED_ON_GPU for (int index = 0; index < FOLDS; index++) {
    *one = add(*one, folded[2 * index]);
    *other = add(*other, folded[2 * index + 1]);
  }
}

// The pending update, from the last reflector's vector v and product p. For a Hermitian matrix it is
// v adjoint(w) + w adjoint(v), with w = tau p + correction v. Otherwise it is tau p adjoint(v).
typedef struct {
  GLOBAL const number *vector, *product;
  number tau, correction;
  bool exists;
} Update;

INLINE number vector_at(const Update* update, int index) { return update->exists ? update->vector[index] : ZERO; }

INLINE number w_at(const Update* update, int index) {
  const number scaled = update->exists ? times(update->tau, update->product[index]) : ZERO;
  return HERMITIAN ? multiply_add(update->correction, vector_at(update, index), scaled) : scaled;
}

// The v and w of one row or column.
typedef struct {
  number v, w;
} Pair;

INLINE void set_row(Pair* row, const Update* update, int index) {
  row->v = HERMITIAN ? vector_at(update, index) : ZERO;
  row->w = w_at(update, index);
}

INLINE void set_column(Pair* column, const Update* update, int index) {
  column->v = negate(conjugate_if(1, vector_at(update, index)));
  column->w = HERMITIAN ? negate(conjugate_if(1, w_at(update, index))) : ZERO;
}

INLINE number updated(number element, const Pair* row, const Pair* column) {
  element = multiply_add(row->w, column->v, element);
  return HERMITIAN ? multiply_add(row->v, column->w, element) : element;
}

// `vectors` has four for each item, `pitch` apart: a step's vector and product, for two steps in turn.
// They are indexed like the rows and columns of the next step's m.
KERNEL run(GRID, int step, int rows, int columns, int groups_per_item, VIEW(storage, m), VIEW(storage, tau),
           VIEW(real, band), GLOBAL number* vectors, int pitch) {
  WAIT_FOR_PREVIOUS_KERNEL();
  DECLARE_SHARED(memory);
  SHARED number* const terms = (SHARED number*)memory;
  const int64 item = GROUP / groups_per_item;
  const int rank = (int)(GROUP - item * groups_per_item);
  GLOBAL storage* const matrix = ITEM(m, item);
  GLOBAL storage* const taus = ITEM(tau, item);
  GLOBAL number* const next_vector = vectors + (item * 4 + step % 2 * 2) * pitch;
  GLOBAL number* const next_product = next_vector + pitch;
  // Neighbouring threads take adjacent elements.
  const bool by_columns = m_row_stride == 1;
  const int line = by_columns ? THREAD / SLICES : THREAD % LINES;
  const int slice = by_columns ? THREAD % SLICES : THREAD / LINES;
  const int column = 1 + rank * LINES + line;
  const bool has_column = column < columns;
  const int head = HERMITIAN;

  Update update;
  update.exists = step > 0;
  update.vector = vectors + (item * 4 + (step + 1) % 2 * 2) * pitch;
  update.product = update.vector + pitch;
  update.tau = update.exists ? taus[step - 1] : ZERO;
  update.correction = ZERO;
  number dot = ZERO, squares = ZERO;
#if HERMITIAN
  FOR_ROUNDS(0, DEPTH) {
    UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
      const int row = round + pass * SLICES + slice;
      if (update.exists && row < rows) dot = multiply_add(conjugate_if(1, update.product[row]), update.vector[row], dot);
    }
  }
  add_over_line(&dot, &squares, terms, line, slice);
  update.correction = make_number(real_of(times(conjugate_if(1, update.tau), update.tau)) * real_of(dot) / -2, 0);
  dot = ZERO;
#endif

  Pair first_column, own_column, head_row;
  set_column(&first_column, &update, 0);
  set_column(&own_column, &update, has_column ? column : 0);
  const int head_index = MIN(head, rows - 1);
  set_row(&head_row, &update, head_index);
  const number first_head = updated(conjugate_if(m_conjugate, M(head_index, 0)), &head_row, &first_column);
  number own_head = ZERO;
  if (has_column && slice == 0) own_head = updated(conjugate_if(m_conjugate, M(head, column)), &head_row, &own_column);

  FOR_ROUNDS(0, DEPTH) {
    // Loading and storing are separate loops, so that all loads are in flight together.
    number elements[DEPTH];
    UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
      const int row = round + pass * SLICES + slice;
      elements[pass] = has_column && row > head && row < rows ? conjugate_if(m_conjugate, M(row, column)) : ZERO;
    }
    UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
      const int row = round + pass * SLICES + slice, within = MIN(row, rows - 1);
      Pair own_row;
      set_row(&own_row, &update, within);
      const number first = updated(conjugate_if(m_conjugate, M(within, 0)), &own_row, &first_column);
      elements[pass] = updated(elements[pass], &own_row, &own_column);
      if (row > head && row < rows) {
        dot = multiply_add(conjugate_if(1, first), elements[pass], dot);
        squares = multiply_add(conjugate_if(1, first), first, squares);
      }
    }
    UNROLLED for (int pass = 0; pass < DEPTH; pass++) {
      const int row = round + pass * SLICES + slice;
      if (has_column && row > head && row < rows) M(row, column) = conjugate_if(m_conjugate, elements[pass]);
    }
  }
  add_over_line(&dot, &squares, terms, line, slice);

  Reflector reflector;
  set_reflector(&reflector, first_head, real_of(squares));
  if (has_column && slice == 0) {
    M(head, column) = conjugate_if(m_conjugate, own_head);
    next_product[column - 1] = conjugate_if(1, dot_with(&reflector, own_head, dot));
  }
  for (int index = rank * THREADS + THREAD; index < MAX(rows, columns); index += groups_per_item * THREADS) {
    Pair own_row;
    set_row(&own_row, &update, MIN(index, rows - 1));
    const number first = updated(conjugate_if(m_conjugate, M(MIN(index, rows - 1), 0)), &own_row, &first_column);
    if (index >= head && index < rows) next_vector[index - head] = index == head ? ONE : times(reflector.factor, first);
    if (HERMITIAN && index == 0) ITEM(band, item)[2 * step] = real_of(first);
    // The last reflector came from the column before m, or in the adjoint of its own m from the row above.
    if (update.exists && index > 0 && index < columns) {
      if (HERMITIAN) M(index, -1) = update.vector[index];
      else M(-1, index) = conjugate_if(!m_conjugate, update.vector[index]);
    }
  }
  if (rank == 0 && THREAD == 0 && head < rows) {
    taus[step] = reflector.tau;
    ITEM(band, item)[HERMITIAN ? 2 * step + 1 : step] = reflector.beta;
  }
}
