package dev.jetblast.spark;

import java.io.Serializable;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Which tasks need which blocks. A task exists only where both inputs have blocks, and a block is
 * sent only to tasks that have a block to multiply it with.
 */
final class Routes implements Serializable {
  private static final long serialVersionUID = 1;

  /** Where a block lies in its grid. */
  record Index(int row, int column) {}

  private record Task(int down, int across, int part) implements Serializable {}

  private final Tiling tiling;

  /** For each step along k, the rows of tiles in which {@code a} has a block. */
  private final TreeMap<Integer, Set<Integer>> tileRows = new TreeMap<>();

  /** For each step along k, the columns of tiles in which {@code b} has a block. */
  private final TreeMap<Integer, Set<Integer>> tileColumns = new TreeMap<>();

  private final HashMap<Task, Integer> numbers = new HashMap<>();

  Routes(Tiling tiling, Collection<Index> a, Collection<Index> b) {
    this.tiling = tiling;
    a.forEach(block -> addTo(tileRows, block.column, tiling.down().pieceOf(block.row)));
    b.forEach(block -> addTo(tileColumns, block.row, tiling.across().pieceOf(block.column)));
    for (int step : tileRows.keySet()) {
      for (int down : at(tileRows, step)) {
        for (int across : at(tileColumns, step)) {
          numbers.putIfAbsent(task(down, across, step), numbers.size());
        }
      }
    }
  }

  private static void addTo(Map<Integer, Set<Integer>> pieces, int step, int piece) {
    pieces.computeIfAbsent(step, _ -> new TreeSet<>()).add(piece);
  }

  private static Set<Integer> at(Map<Integer, Set<Integer>> pieces, int step) {
    return pieces.getOrDefault(step, Set.of());
  }

  private Task task(int down, int across, int step) {
    return new Task(down, across, tiling.depth().pieceOf(step));
  }

  int tasks() {
    return numbers.size();
  }

  /** The tasks that need a block of {@code a}. */
  List<Integer> ofLeft(int row, int step) {
    int down = tiling.down().pieceOf(row);
    requirePlanned("a", at(tileRows, step).contains(down));
    return at(tileColumns, step).stream().map(across -> number(down, across, step)).toList();
  }

  /** The tasks that need a block of {@code b}. */
  List<Integer> ofRight(int step, int column) {
    int across = tiling.across().pieceOf(column);
    requirePlanned("b", at(tileColumns, step).contains(across));
    return at(tileRows, step).stream().map(down -> number(down, across, step)).toList();
  }

  private int number(int down, int across, int step) {
    return Objects.requireNonNull(numbers.get(task(down, across, step)));
  }

  private static void requirePlanned(String name, boolean planned) {
    if (!planned) {
      throw new IllegalStateException(
          name + " has other blocks each time that it is computed; checkpoint it first");
    }
  }
}
