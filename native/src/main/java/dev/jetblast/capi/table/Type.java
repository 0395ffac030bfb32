package dev.jetblast.capi.table;

import dev.jetblast.ElementType;

/** The element types, by their letters in BLAS. */
public enum Type {
  S,
  D,
  C,
  Z,
  H;

  public ElementType element() {
    return switch (this) {
      case S -> ElementType.F32;
      case D -> ElementType.F64;
      case C -> ElementType.C32;
      case Z -> ElementType.C64;
      case H -> ElementType.F16;
    };
  }

  /** The type of one component. */
  public Type real() {
    return switch (this) {
      case C -> S;
      case Z -> D;
      default -> this;
    };
  }

  public boolean isComplex() {
    return real() != this;
  }

  public int bytes() {
    return element().bytes();
  }
}
