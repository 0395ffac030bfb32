package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;

/** Which elements of c a product's kernel writes. */
enum Stored {
  ALL,
  LOWER,
  UPPER,
  /** The lower triangle, with a diagonal that it makes real. */
  HERMITIAN_LOWER,
  HERMITIAN_UPPER;

  /** The structure is dense, or a triangle in full storage. */
  static Stored of(Structure structure, Precision precision) {
    if (structure.isDense()) {
      return ALL;
    } else if (structure.isHermitian() && precision.isComplex()) {
      return structure.isLower() ? HERMITIAN_LOWER : HERMITIAN_UPPER;
    }
    return structure.isLower() ? LOWER : UPPER;
  }

  boolean isLower() {
    return this == LOWER || this == HERMITIAN_LOWER;
  }

  boolean isHermitian() {
    return this == HERMITIAN_LOWER || this == HERMITIAN_UPPER;
  }
}
