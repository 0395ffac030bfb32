package dev.jetblast.internal.gpu.kernel.formula;

import dev.jetblast.internal.operation.View;

/** How a kernel gets the values of an operand. */
enum Access {
  /** The formula does not use it. */
  UNUSED,
  NUMBER,
  ROW,
  COLUMN,
  /** The kernel has the value already, as a GEMM has its product and its bias. */
  GIVEN,
  /** Contiguous over the whole call, and aligned: a pack is one load, even across columns. */
  FLAT,
  /** Each column is a run of aligned packs. */
  PACKED,
  /** Element by element, with any strides. */
  STRIDED,
  /** The same, with a column stride of 0. */
  BY_ROW,
  /** The same, with a row stride of 0. */
  BY_COLUMN;

  static Access byStrides(View view) {
    return view.rowStride() == 0 ? BY_COLUMN : view.columnStride() == 0 ? BY_ROW : STRIDED;
  }

  boolean isArray() {
    return compareTo(FLAT) >= 0;
  }

  boolean hasRowStride() {
    return this == STRIDED || this == BY_ROW;
  }

  boolean hasColumnStride() {
    return this == PACKED || this == STRIDED || this == BY_COLUMN;
  }
}
