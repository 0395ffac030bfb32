package dev.jetblast.internal.decomposition;

/** The real parts, or the imaginary parts, of a row or a column in an item's memory. */
public interface Cells {
  Real get(Index index);

  void set(Index index, Real value);
}
