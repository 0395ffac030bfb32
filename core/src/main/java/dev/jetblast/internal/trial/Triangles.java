package dev.jetblast.internal.trial;

import static dev.jetblast.internal.trial.Operand.Role.IN;

import dev.jetblast.internal.trial.MatrixShape.Kind;
import dev.jetblast.internal.trial.MatrixShape.Storage;

/** What the triangular routines of levels 2 and 3 share. The triangle's side is m. */
final class Triangles {
  private Triangles() {}

  static Operand toMultiply(Trial t, Storage storage) {
    return t.option("solvable", false) ? toSolve(t, storage) : any(t, storage);
  }

  static Operand toSolve(Trial t, Storage storage) {
    Operand a = any(t, storage);
    t.makeSolvable(a);
    return a;
  }

  private static Operand any(Trial t, Storage storage) {
    Kind kind = t.option("kind", Kind.TRIANGULAR, Kind.UNIT_TRIANGULAR);
    return t.triangle("a", storage, kind, IN);
  }

  /** The product with the triangle on the left or on the right. */
  static Values product(Trial t, Values a, Values b, boolean left) {
    return left ? a.times(b, t.m) : b.times(a, t.m);
  }

  /** Describes b as overwritten by the x for which a x, or x a, is alpha b. */
  static void solves(Trial t, Values alpha, Operand a, Operand b, boolean left) {
    if (t.exact()) {
      // An integer solution comes first, so that no division rounds.
      Values x = t.random();
      b.holds(product(t, a, x, left)).becomes(x.scaled(alpha), Bound.EXACT);
      return;
    }
    Values x =
        left
            ? a.solved(b, t.m, a.isLower())
            : a.transposed().solved(b.transposed(), t.m, !a.isLower()).transposed();
    b.becomes(x.scaled(alpha), Bound.sum(t.m + 2));
    b.satisfies(product(t, a, b.result(), left), b.scaled(alpha), Bound.sum(t.m));
  }
}
