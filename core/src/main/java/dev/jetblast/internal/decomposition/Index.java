package dev.jetblast.internal.decomposition;

/** A size, or the number of a row or column. It is the same for all items. */
public interface Index {
  Index plus(int other);

  Index plus(Index other);

  Index minus(Index other);
}
