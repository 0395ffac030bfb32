/* The two ways in which the loops see an operand. */
#pragma once

#include "numbers.h"
#include "small.h"

/* A vector or a full matrix. It is copied to the stack before use, which makes its columns
 * contiguous, and lets an output overlap it. */
typedef struct {
  number *data;
  long down, across;
  bool conjugated;
} grid;

static inline number *at(grid g, int row, int column) {
  return g.data + row * g.down + column * g.across;
}

static inline grid transposed(grid g) { return (grid){g.data, g.across, g.down, g.conjugated}; }

static inline grid conjugated_if(bool wanted, grid g) {
  return (grid){g.data, g.down, g.across, g.conjugated != wanted};
}

static inline grid vector_of(small_operand x, int length) {
  long first = x.step < 0 ? (1L - length) * x.step : 0;
  return (grid){(number *)x.address + first, x.step, 0, false};
}

static inline grid grid_of(const small_call *call, small_operand b, char trans) {
  grid stored = {b.address, 1, b.step, trans == 'C'};
  return (call->layout == 'R') != (trans != 'N') ? transposed(stored) : stored;
}

/* Whether the leading dimension fits a grid of this shape. */
static inline bool fits(const small_call *call, small_operand b, char trans, int rows,
                        int columns) {
  return b.step > 0 && b.step >= ((call->layout == 'R') != (trans != 'N') ? columns : rows);
}

static inline void load(grid g, int column, int rows, number *restrict copy) {
  for (int i = 0; i < rows; i++) copy[i] = conjugate_if(g.conjugated, *at(g, i, column));
}

static inline void store(const number *restrict copy, int rows, grid g, int column) {
  for (int i = 0; i < rows; i++) *at(g, i, column) = conjugate_if(g.conjugated, copy[i]);
}

/* The matrix a, which is used where it lies. In every storage its columns are contiguous, and a
 * row-major matrix is the transpose of a column-major one. */
typedef struct {
  number *data;
  /* A column starts its number times the stride in, plus a quadratic term if it is packed. */
  long stride;
  int curve;
  /* As it is stored: its sizes, and the diagonals that it has on either side of the main one. */
  int rows, columns, below, above;
  /* How the call uses it. */
  bool transposed, conjugated;
  bool valid;
} matrix;

/* A column, which is indexed by row. */
static inline number *column_of(const matrix *a, int j) {
  return a->data + j * a->stride + a->curve * (j * (j + 1) / 2);
}

static inline int first_row(const matrix *a, int j) { return j > a->above ? j - a->above : 0; }

static inline int end_row(const matrix *a, int j) {
  return j + a->below < a->rows ? j + a->below + 1 : a->rows;
}

/* The sizes and diagonals are those before the option trans applies. */
static inline matrix matrix_of(const small_call *call, small_operand given, char trans, int rows,
                               int columns, int below, int above) {
  bool flip = call->layout == 'R';
  matrix a = {.data = given.address,
              .stride = given.step,
              .rows = flip ? columns : rows,
              .columns = flip ? rows : columns,
              .below = flip ? above : below,
              .above = flip ? below : above,
              .transposed = flip != (trans != 'N'),
              .conjugated = trans == 'C'};
  if (given.form == PACKED) {
    a.stride = a.below ? rows : 0;
    a.curve = a.below ? -1 : 1;
    a.valid = true;
  } else if (given.form == BAND) {
    a.data += a.above;
    a.stride--;
    a.valid = given.step > below + above;
  } else {
    a.valid = given.step > 0 && given.step >= a.rows;
  }
  return a;
}

/* A full matrix that has these sizes after the option trans applies. */
static inline matrix full_of(const small_call *call, small_operand given, char trans, int rows,
                             int columns) {
  return trans == 'N' ? matrix_of(call, given, trans, rows, columns, rows, columns)
                      : matrix_of(call, given, trans, columns, rows, columns, rows);
}

static inline matrix triangle_of(const small_call *call, small_operand given, char trans,
                                 int size) {
  int width = given.form == BAND ? call->kd : size;
  bool lower = call->triangle == 'L';
  return matrix_of(call, given, trans, size, size, lower ? width : 0, lower ? 0 : width);
}

static inline number value_of(small_factor factor) {
  return factor.real ? *(const real *)factor.address : *(const number *)factor.address;
}
