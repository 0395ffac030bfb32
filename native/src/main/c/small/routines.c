/* The small calls of one type. The build compiles this four times, and names the function ENTRY.
 *
 * Level 3 is level 2 for each column. A result is stored only when all of it is known, so inputs
 * may overlap it. The results keep the Java library's numerical contract. */
#include <float.h>

#include "operands.h"

enum {
  LONGEST_SIDE = 128,
  /* A result is held on the stack, which may be a coroutine's. */
  MOST_ELEMENTS = 8192 / sizeof(number),
  /* About as many multiplications as take the time of a call into the JVM. */
  MOST_PRODUCTS = COMPLEX ? 1024 : 4096,
};

/* Java's kernels gain sooner in level 3, where they reuse what they load. */
static bool is_small(int rows, int columns, int depth) {
  return rows * columns <= MOST_ELEMENTS &&
         rows * columns * depth <= (columns > 1 ? MOST_PRODUCTS / 4 : MOST_PRODUCTS);
}

static bool reduce(small_call *call) {
  int n = call->n;
  if (call->x.step <= 0 && (call->action == ASUM || call->action == AMAX)) return true;
  number x[LONGEST_SIDE], y[LONGEST_SIDE];
  load(conjugated_if(call->action == DOTC, vector_of(call->x, n)), 0, n, x);
  if (call->action == NRM2) {
    WIDE sum = 0;
    for (int i = 0; i < n; i++) {
      WIDE re = real_part(x[i]), im = imaginary_part(x[i]);
      sum += COMPLEX ? re * re + im * im : re * re;
    }
    call->result = (real)sqrt(sum);
  } else if (call->action == ASUM) {
    real sum = 0;
    for (int i = 0; i < n; i++) sum += magnitude(x[i]);
    call->result = sum;
  } else if (call->action == AMAX) {
    int best = 0;
    for (int i = 1; i < n; i++) best = magnitude(x[i]) > magnitude(x[best]) ? i : best;
    call->position = best + 1;
  } else {
    load(vector_of(call->y, n), 0, n, y);
    call->result = dot(0, n, false, x, y);
  }
  return true;
}

static bool scal(const small_call *call) {
  if (call->x.step <= 0) return true;
  number alpha = value_of(call->alpha);
  grid x = vector_of(call->x, call->n);
  for (int i = 0; i < call->n; i++) {
    number *element = at(x, i, 0);
    /* As in Routines.java, a zero keeps NaN and gives zeros without a sign. */
    *element = alpha == 0 ? *element - *element : scaled(alpha, *element);
  }
  return true;
}

static bool combine_vectors(const small_call *call) {
  int n = call->n;
  bool writes_x = call->action == SWAP || call->action == ROT;
  if (call->y.step == 0 || (writes_x && call->x.step == 0)) return false;
  number alpha = call->action == AXPY ? value_of(call->alpha) : 1;
  if (alpha == 0) return true;
  grid x_given = vector_of(call->x, n), y_given = vector_of(call->y, n);
  number x[LONGEST_SIDE], y[LONGEST_SIDE];
  load(x_given, 0, n, x);
  if (call->action == AXPY) {
    for (int i = 0; i < n; i++) *at(y_given, i, 0) += times(alpha, x[i]);
    return true;
  }
  if (writes_x) load(y_given, 0, n, y);
  if (call->action == ROT) {
    real c = real_part(value_of(call->cosine)), s = real_part(value_of(call->sine));
    for (int i = 0; i < n; i++) *at(x_given, i, 0) = c * x[i] + s * y[i];
    for (int i = 0; i < n; i++) *at(y_given, i, 0) = c * y[i] - s * x[i];
  } else {
    if (writes_x) store(y, n, x_given, 0);
    store(x, n, y_given, 0);
  }
  return true;
}

typedef enum { GENERAL, SYMMETRIC, HERMITIAN } symmetry;

/* y = a x, without a's conjugation. */
static void multiply_column(const matrix *a, symmetry kind, const number *restrict x, int rows,
                            number *restrict y) {
  if (kind == GENERAL && a->transposed) {
    for (int j = 0; j < a->columns; j++) {
      y[j] = dot(first_row(a, j), end_row(a, j), false, column_of(a, j), x);
    }
    return;
  }
  for (int i = 0; i < rows; i++) y[i] = 0;
  int j = 0;
  /* Taking four full columns together saves loading and storing y. */
  for (; a->below >= rows && a->above >= a->columns && j + 4 <= a->columns; j += 4) {
    const number *p = column_of(a, j), *q = p + a->stride, *r = q + a->stride, *s = r + a->stride;
    for (int i = 0; i < rows; i++) {
      y[i] += (times(p[i], x[j]) + times(q[i], x[j + 1])) +
              (times(r[i], x[j + 2]) + times(s[i], x[j + 3]));
    }
  }
  for (; j < a->columns; j++) {
    const number *column = column_of(a, j);
    int from = first_row(a, j), to = end_row(a, j);
    if (kind != GENERAL) {
      a->below ? from++ : to--;
      y[j] += kind == HERMITIAN ? real_part(column[j]) * x[j] + dot(from, to, true, column, x)
                                : times(column[j], x[j]) + dot(from, to, false, column, x);
    }
    axpy(from, to, x[j], column, y);
  }
}

/* product = alpha a b, column after column. */
static void multiply(number alpha, const matrix *a, symmetry kind, grid b, int rows, int columns,
                     int depth, number *product) {
  /* conj(a) b is conj(a conj(b)), and the transpose of a Hermitian matrix is its conjugate. */
  bool conjugated = a->conjugated != (kind == HERMITIAN && a->transposed);
  number x[LONGEST_SIDE];
  for (int j = 0; j < columns; j++) {
    number *y = product + j * rows;
    load(conjugated_if(conjugated, b), j, depth, x);
    multiply_column(a, kind, x, rows, y);
    for (int i = 0; i < rows; i++) y[i] = scaled(alpha, conjugate_if(conjugated, y[i]));
  }
}

/* c = alpha a b + beta c. What a factor of zero scales is not read. */
static bool multiply_and_add(const small_call *call, const matrix *a, symmetry kind, grid b, grid c,
                             int rows, int columns, int depth) {
  int band = a->below + a->above + 1;
  if (!a->valid || !is_small(rows, columns, band < depth && call->a.form == BAND ? band : depth)) {
    return false;
  }
  if (rows == 0 || columns == 0) return true;
  number alpha = depth == 0 ? 0 : value_of(call->alpha), beta = value_of(call->beta);
  if (alpha == 0 && beta == 1) return true;
  number product[rows * columns];
  if (alpha != 0) multiply(alpha, a, kind, b, rows, columns, depth, product);
  for (int j = 0; j < columns; j++) {
    for (int i = 0; i < rows; i++) {
      number kept = beta == 0 ? 0 : scaled(beta, *at(c, i, j));
      *at(c, i, j) = alpha == 0 ? kept : product[i + j * rows] + kept;
    }
  }
  return true;
}

static bool gemv(const small_call *call) {
  int m = call->m, n = call->n;
  bool band = call->a.form == BAND;
  matrix a =
      matrix_of(call, call->a, call->trans_a, m, n, band ? call->kl : m, band ? call->ku : n);
  if (!a.valid || call->x.step == 0 || call->y.step == 0) return false;
  int rows = call->trans_a == 'N' ? m : n, depth = m + n - rows;
  return depth == 0 || multiply_and_add(call, &a, GENERAL, vector_of(call->x, depth),
                                        vector_of(call->y, rows), rows, 1, depth);
}

static bool hemv(const small_call *call) {
  int n = call->n;
  matrix a = triangle_of(call, call->a, 'N', n);
  return call->x.step != 0 && call->y.step != 0 &&
         multiply_and_add(call, &a, HERMITIAN, vector_of(call->x, n), vector_of(call->y, n), n, 1,
                          n);
}

static bool gemm(const small_call *call) {
  int m = call->m, n = call->n, k = call->k;
  matrix a = full_of(call, call->a, call->trans_a, m, k);
  return fits(call, call->b, call->trans_b, k, n) && fits(call, call->c, 'N', m, n) &&
         multiply_and_add(call, &a, GENERAL, grid_of(call, call->b, call->trans_b),
                          grid_of(call, call->c, 'N'), m, n, k);
}

static bool symm(const small_call *call) {
  int m = call->m, n = call->n;
  if (!fits(call, call->b, 'N', m, n) || !fits(call, call->c, 'N', m, n)) return false;
  symmetry kind = call->action == HEMM ? HERMITIAN : SYMMETRIC;
  grid b = grid_of(call, call->b, 'N'), c = grid_of(call, call->c, 'N');
  bool left = call->side == 'L';
  /* Transposing the equation brings a to the left. */
  matrix a = triangle_of(call, call->a, left ? 'N' : 'T', left ? m : n);
  return left ? multiply_and_add(call, &a, kind, b, c, m, n, m)
              : multiply_and_add(call, &a, kind, transposed(b), transposed(c), n, m, n);
}

/* With p = alpha a b', a rank-k update adds p, and one of rank 2k adds p + p'. */
static bool rank_k(const small_call *call) {
  int n = call->n, k = call->k;
  bool hermitian = call->action == HERK || call->action == HER2K;
  bool twice = call->action == SYR2K || call->action == HER2K;
  char trans = call->trans_a;
  small_operand second = twice ? call->b : call->a;
  matrix a = full_of(call, call->a, trans, n, k);
  if ((COMPLEX && trans == (hermitian ? 'T' : 'C')) || !a.valid || !is_small(n, n, k) ||
      !fits(call, second, trans, n, k) || !fits(call, call->c, 'N', n, n)) {
    return false;
  }
  if (n == 0) return true;
  number alpha = k == 0 ? 0 : value_of(call->alpha), beta = value_of(call->beta);
  if (alpha == 0 && beta == 1) return true;
  grid b = conjugated_if(hermitian, transposed(grid_of(call, second, trans)));
  grid c = grid_of(call, call->c, 'N');
  number p[n * n];
  if (alpha != 0) multiply(alpha, &a, GENERAL, b, n, n, k, p);
  bool lower = call->triangle == 'L';
  for (int j = 0; j < n; j++) {
    for (int i = lower ? j : 0; i < (lower ? n : j + 1); i++) {
      number sum = beta == 0 ? 0 : scaled(beta, *at(c, i, j));
      if (alpha != 0) sum += p[i + j * n];
      if (alpha != 0 && twice) sum += conjugate_if(hermitian, p[j + i * n]);
      *at(c, i, j) = hermitian && i == j ? real_part(sum) : sum;
    }
  }
  return true;
}

/* a += alpha x y', where a has elements. */
static void add_outer_product(const matrix *a, number alpha, const number *x, const number *y) {
  const number *down = a->transposed ? y : x, *across = a->transposed ? x : y;
  for (int j = 0; j < a->columns; j++) {
    axpy(first_row(a, j), end_row(a, j), scaled(alpha, across[j]), down, column_of(a, j));
  }
}

static bool rank_one(const small_call *call) {
  bool hermitian = call->action == HER || call->action == HER2;
  int n = call->n, m = hermitian ? n : call->m;
  small_operand second = call->action == HER ? call->x : call->y;
  matrix a = hermitian ? triangle_of(call, call->a, 'N', n) : full_of(call, call->a, 'N', m, n);
  if (!a.valid || call->x.step == 0 || second.step == 0 || !is_small(m, 1, n)) return false;
  if (m < 1 || n < 1) return true;
  number alpha = value_of(call->alpha);
  if (alpha == 0) return true;
  number x[LONGEST_SIDE], y[LONGEST_SIDE];
  load(vector_of(call->x, m), 0, m, x);
  load(conjugated_if(call->action != GER, vector_of(second, n)), 0, n, y);
  add_outer_product(&a, alpha, x, y);
  if (call->action == HER2) {
    for (int i = 0; i < n; i++) x[i] = conjugate(x[i]), y[i] = conjugate(y[i]);
    add_outer_product(&a, conjugate(alpha), y, x);
  }
  for (int j = 0; COMPLEX && hermitian && j < n; j++) {
    column_of(&a, j)[j] = real_part(column_of(&a, j)[j]);
  }
  return true;
}

/* x = a x, or the solution of a x = x, without a's conjugation. */
static void triangular_column(const matrix *a, bool solve, bool unit, number *restrict x) {
  bool lower = a->below > 0;
  /* A solution needs the elements that are done, and a product those that are not. */
  bool ascending = (lower != a->transposed) == solve;
  for (int step = 0; step < a->columns; step++) {
    int j = ascending ? step : a->columns - 1 - step;
    const number *column = column_of(a, j);
    int from = lower ? j + 1 : first_row(a, j), to = lower ? end_row(a, j) : j;
    number others = a->transposed ? dot(from, to, false, column, x) : 0;
    if (solve) x[j] = unit ? x[j] - others : divided(x[j] - others, column[j]);
    if (!a->transposed) axpy(from, to, solve ? -x[j] : x[j], column, x);
    if (!solve) x[j] = (unit ? x[j] : times(column[j], x[j])) + others;
  }
}

static bool triangular(const small_call *call, const matrix *a, grid b, int columns) {
  int rows = a->rows, band = a->below + a->above + 1;
  if (!a->valid || !is_small(rows, columns, band < rows / 2 ? band : rows / 2)) return false;
  if (rows == 0 || columns == 0) return true;
  number alpha = call->alpha.address ? value_of(call->alpha) : 1;
  bool solve = call->action == TRSV || call->action == TRSM;
  b = conjugated_if(a->conjugated, b);
  number result[columns][rows];
  for (int j = 0; j < columns; j++) {
    number *x = result[j];
    if (alpha == 0) {
      for (int i = 0; i < rows; i++) x[i] = 0;
    } else {
      load(b, j, rows, x);
      for (int i = 0; i < rows; i++) x[i] = scaled(conjugate_if(a->conjugated, alpha), x[i]);
      triangular_column(a, solve, call->diagonal == 'U', x);
    }
  }
  for (int j = 0; j < columns; j++) store(result[j], rows, b, j);
  return true;
}

static bool trmv(const small_call *call) {
  matrix a = triangle_of(call, call->a, call->trans_a, call->n);
  return call->x.step != 0 && triangular(call, &a, vector_of(call->x, call->n), 1);
}

static bool trmm(const small_call *call) {
  bool left = call->side == 'L';
  matrix a = triangle_of(call, call->a, call->trans_a, left ? call->m : call->n);
  grid b = grid_of(call, call->b, 'N');
  /* Transposing the equation brings a to the left. */
  a.transposed = a.transposed == left;
  return fits(call, call->b, 'N', call->m, call->n) &&
         triangular(call, &a, left ? b : transposed(b), left ? call->n : call->m);
}

static bool has_small_sizes_and_valid_options(const small_call *call) {
  const unsigned sizes[] = {call->m, call->n, call->k, call->kl, call->ku, call->kd};
  const char options[] = {call->layout,   call->trans_a,  call->trans_b,
                          call->triangle, call->diagonal, call->side};
  bool good = true;
  for (int index = 0; index < 6; index++) {
    good &= sizes[index] <= LONGEST_SIDE && options[index] != BAD_OPTION;
  }
  return good;
}

bool ENTRY(small_call *call) {
  /* Some processors have no type with a wider exponent than double's. */
  if (DOUBLE && LDBL_MAX_EXP <= 2 * DBL_MAX_EXP) return false;
  bool level_1 = !call->layout;
  if (level_1 && call->n <= 0) return true;
  if (level_1 ? call->n > LONGEST_SIDE : !has_small_sizes_and_valid_options(call)) return false;
  switch (call->action) {
    case DOT:
    case DOTC:
    case NRM2:
    case ASUM:
    case AMAX:
      return reduce(call);
    case SCAL:
      return scal(call);
    case ROT:
    case SWAP:
    case COPY:
    case AXPY:
      return combine_vectors(call);
    case GEMV:
      return gemv(call);
    case HEMV:
      return hemv(call);
    case TRMV:
    case TRSV:
      return trmv(call);
    case GER:
    case GERC:
    case HER:
    case HER2:
      return rank_one(call);
    case GEMM:
      return gemm(call);
    case SYMM:
    case HEMM:
      return symm(call);
    case SYRK:
    case HERK:
    case SYR2K:
    case HER2K:
      return rank_k(call);
    case TRMM:
    case TRSM:
      return trmm(call);
  }
  return false;
}
