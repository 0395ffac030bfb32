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
 * Which tasks need which blocks. Only where blocks of both inputs meet is there a task, and a block
 * is sent only to tasks that have a partner for it.
 */
final class Routes implements Serializable {
  private static final long serialVersionUID = 1;

  /** Where a block lies in its grid. */
  record Index(int row, int column) {}

  private record Task(int down, int across, int part) implements Serializable {}

  private final Tiling tiling;

  /** For each step of the depth, the rows of tiles in which {@code a} has a block. */
  private final TreeMap<Integer, Set<Integer>> downs = new TreeMap<>();

  /** For each step of the depth, the columns of tiles in which {@code b} has a block. */
  private final TreeMap<Integer, Set<Integer>> acrosses = new TreeMap<>();

  private final HashMap<Task, Integer> numbers = new HashMap<>();

  Routes(Tiling tiling, Collection<Index> a, Collection<Index> b) {
    this.tiling = tiling;
    a.forEach(block -> note(downs, block.column, tiling.down().pieceOf(block.row)));
    b.forEach(block -> note(acrosses, block.row, tiling.across().pieceOf(block.column)));
    for (int step : downs.keySet()) {
      for (int down : at(downs, step)) {
        for (int across : at(acrosses, step)) {
          numbers.putIfAbsent(task(down, across, step), numbers.size());
        }
      }
    }
  }

  private static void note(Map<Integer, Set<Integer>> pieces, int step, int piece) {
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
    requirePlanned("a", at(downs, step).contains(down));
    return at(acrosses, step).stream().map(across -> number(down, across, step)).toList();
  }

  /** The tasks that need a block of {@code b}. */
  List<Integer> ofRight(int step, int column) {
    int across = tiling.across().pieceOf(column);
    requirePlanned("b", at(acrosses, step).contains(across));
    return at(downs, step).stream().map(down -> number(down, across, step)).toList();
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
