package dev.jetblast.internal.decomposition;

import dev.jetblast.internal.operation.Decomposition.Sizes;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Slot;
import java.util.List;

/**
 * Where the slots of one item lie among its cells, which each hold a real number. A column has all
 * its real parts before its imaginary ones.
 */
public record Layout(List<Slot> slots, Precision precision, Sizes sizes) {
  public int rows(Slot slot) {
    return slot.rows().in(sizes);
  }

  public int columns(Slot slot) {
    return slot.columns().in(sizes);
  }

  /** The step between columns. It is odd, so that a row spreads over banks and cache sets. */
  public int pitch(Slot slot) {
    return rows(slot) * slot.parts(precision) | 1;
  }

  public int start(Slot slot) {
    return cellsOfFirst(slots.indexOf(slot));
  }

  public int cells() {
    return cellsOfFirst(slots.size());
  }

  private int cellsOfFirst(int count) {
    int cells = 0;
    for (int index = 0; index < count; index++) {
      cells += pitch(slots.get(index)) * columns(slots.get(index));
    }
    return cells;
  }
}
