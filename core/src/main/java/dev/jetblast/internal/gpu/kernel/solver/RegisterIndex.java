package dev.jetblast.internal.gpu.kernel.solver;

import dev.jetblast.internal.decomposition.Index;

/** What {@link RegisterText} knows of an index while it writes. Its string is its expression. */
sealed interface RegisterIndex extends Index {
  /** An index from least to most, which are equal unless its loop is rolled up. */
  record Step(int least, int most, String text) implements RegisterIndex {
    static Step of(int value) {
      return new Step(value, value, Integer.toString(value));
    }

    @Override
    public Index plus(int other) {
      return least == most
          ? of(least + other)
          : new Step(least + other, most + other, "(" + text + " + " + other + ")");
    }

    @Override
    public String toString() {
      return text;
    }
  }

  /** The row that a lane has in one turn. */
  record Own(int turn, String text) implements RegisterIndex {
    @Override
    public Index plus(int other) {
      throw new IllegalStateException("a lane has only its own rows");
    }

    @Override
    public String toString() {
      return text;
    }
  }

  static int least(Index index) {
    return ((Step) index).least;
  }

  static int most(Index index) {
    return ((Step) index).most;
  }

  @Override
  default Index plus(Index other) {
    return plus(least(other));
  }

  @Override
  default Index minus(Index other) {
    return plus(-least(other));
  }
}
