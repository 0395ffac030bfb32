package dev.jetblast.internal.trial;

import static dev.jetblast.internal.trial.Call.Form.A_TRANSPOSED;

import dev.jetblast.ElementType;
import dev.jetblast.internal.trial.Call.Form;
import dev.jetblast.internal.trial.Routine.Level;
import java.util.ArrayList;
import java.util.List;

/** Collects the calls that a routine is timed on: one from each class with kernels of its own. */
final class Shapes {
  /** The elements of an operand that the caches cannot hold. */
  final long elements;

  /** The side of a matrix with about that many. */
  final long square;

  /** The side of a product that keeps the device busy for some milliseconds. */
  final long side;

  final List<Workload> all = new ArrayList<>();
  private final Routine routine;
  private final ElementType type;

  Shapes(Routine routine, ElementType type, long bytes, long side) {
    this.routine = routine;
    this.type = type;
    this.side = side;
    elements = bytes / type.bytes();
    square = (long) Math.sqrt((double) elements) / 256 * 256;
  }

  void add(int rank, long m, long n, long k, long batch, Form... forms) {
    all.add(new Workload(new Call(routine, type, m, n, k, batch, forms), rank));
  }

  /** The usual shapes of a level. */
  void addUsual(Level level) {
    switch (level) {
      case VECTORS -> {
        add(0, elements, 1, 1, 1);
        add(0, elements / 16, 1, 1, 1);
      }
      case MATRICES -> add(0, square, square, 1, 1);
      case PRODUCTS -> add(0, side, side, side, 1);
    }
  }

  /** Large matrices and batches of small ones, each plain and transposed. */
  void addTransposes() {
    for (long size : new long[] {square, square / 4}) {
      add(0, size, size, 1, 1, A_TRANSPOSED);
      add(0, size, size, 1, 1);
    }
    add(1, 32, 32, 1, elements / 1024, A_TRANSPOSED);
    add(1, 32, 32, 1, elements / 1024);
  }
}
