package dev.jetblast.internal.trial;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the elements that have been asked for, in square tiles, so that a walk along a row or a
 * column seldom needs the map. Two threads may compute the same element, which does no harm.
 */
final class CachedValues implements Values {
  private static final int SIDE = 8;

  @SuppressWarnings("ArrayRecordComponent") // Tiles are never compared.
  private record Tile(long key, @Nullable Exact[] elements) {}

  private final Values values;
  private final Map<Long, Tile> tiles = new ConcurrentHashMap<>();
  private Tile last = new Tile(-1, new Exact[0]);

  CachedValues(Values values) {
    this.values = values;
  }

  @Override
  public Exact at(long item, long row, long column) {
    long key = (item << 42) + ((row / SIDE) << 21) + column / SIDE;
    Tile tile = last;
    if (tile.key != key) {
      // An odd multiplier keeps keys distinct, and spreads them over the table.
      tile =
          tiles.computeIfAbsent(
              key * 0x9e3779b97f4a7c15L, _ -> new Tile(key, new Exact[SIDE * SIDE]));
      last = tile;
    }
    int index = (int) (row % SIDE * SIDE + column % SIDE);
    Exact known = tile.elements[index];
    if (known == null) {
      known = values.at(item, row, column);
      tile.elements[index] = known;
    }
    return known;
  }
}
