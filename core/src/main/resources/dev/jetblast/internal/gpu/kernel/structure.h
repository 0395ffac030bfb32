// Triangular, symmetric, banded and packed matrices. Structure.java explains the fields.

typedef struct {
  int64 row_stride, column_stride, below, above;
  int kind, row_curve, column_curve, conjugate;
} Structure;

#define STRUCTURE(name) \
  int64 name##_below, int64 name##_above, int name##_kind, int name##_row_curve, int name##_column_curve
#define STRUCTURE_OF(name)                                                     \
  {name##_row_stride, name##_column_stride, name##_below,        name##_above, \
   name##_kind,       name##_row_curve,     name##_column_curve, name##_conjugate}

INLINE bool is_stored(Structure structure, int64 row, int64 column) {
  return row - column <= structure.below && column - row <= structure.above;
}

INLINE int64 position_of(Structure structure, int64 row, int64 column) {
  int64 position = row * structure.row_stride + column * structure.column_stride;
  if (structure.row_curve | structure.column_curve) {
    position += structure.row_curve * (row * (row + 1) >> 1);
    position += structure.column_curve * (column * (column + 1) >> 1);
  }
  return position;
}

// The value of any element, stored or implied.
INLINE number element_of(GLOBAL const storage* matrix, Structure structure, int64 row, int64 column) {
  if (row == column && structure.kind == KIND_UNIT_DIAGONAL) return ONE;
  const bool mirrored = (structure.kind == KIND_SYMMETRIC || structure.kind == KIND_HERMITIAN) && !is_stored(structure, row, column);
  const int64 stored_row = mirrored ? column : row;
  const int64 stored_column = mirrored ? row : column;
  if (!is_stored(structure, stored_row, stored_column)) return ZERO;
  const number value = widen(matrix[position_of(structure, stored_row, stored_column)]);
  if (structure.kind != KIND_HERMITIAN) return conjugate_if(structure.conjugate, value);
  if (row == column) return make_number(real_of(value), 0);
  return conjugate_if(structure.conjugate != mirrored, value);
}
