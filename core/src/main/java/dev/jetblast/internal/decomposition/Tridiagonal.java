package dev.jetblast.internal.decomposition;

import static dev.jetblast.internal.operation.Slot.A;
import static dev.jetblast.internal.operation.Slot.COSINES;
import static dev.jetblast.internal.operation.Slot.SINES;
import static dev.jetblast.internal.operation.Slot.SUBDIAGONAL;
import static dev.jetblast.internal.operation.Slot.VALUES;
import static dev.jetblast.internal.operation.Slot.VECTOR;

import dev.jetblast.internal.operation.Slot;

/**
 * Eigenvalues of a Hermitian matrix. Reflectors make it real and tridiagonal, and QL steps with
 * implicit shifts then split off one eigenvalue after another, from the top.
 */
final class Tridiagonal {
  /**
   * The bound on the steps for one eigenvalue, which usually takes two. But a large element hides
   * the shift from tiny ones above it, and takes a step for each row on its way to the bottom.
   */
  private static final int MOST_STEPS = 300;

  private Tridiagonal() {}

  static void begin(Writer code) {
    mirror(code, A);
    Scaling.scaleItem(code);
  }

  /** Fills in the upper triangle. */
  static void mirror(Writer code, Slot slot) {
    code.parallel(
        code.start(),
        code.n(),
        j -> {
          Line column = code.column(slot, j);
          Line row = code.row(slot, j);
          code.update(
              code.start(),
              j,
              i -> {
                Element mirror = row.get(i);
                Real imaginary = mirror.imaginary();
                return column.setting(
                    i,
                    new Element(
                        mirror.real(), imaginary == null ? null : code.zero().minus(imaginary)));
              });
          column.set(j, code.element(column.real().get(j)));
        });
  }

  /** Leaves the diagonal in the values, and the reflectors in the slot of the matrix. */
  static void reduce(Writer code, Slot slot) {
    code.loop(
        code.start(),
        code.n().plus(-1),
        k -> {
          Index head = k.plus(1);
          Householder.Reflector own = Householder.generate(code, slot, k, head);
          code.once(() -> code.reals(SUBDIAGONAL).set(k, own.beta()));
          reflectBothSides(code, slot, code.column(slot, k), own.tau(), head);
        });
    code.parallel(
        code.start(), code.n(), j -> code.reals(VALUES).set(j, code.column(slot, j).real().get(j)));
  }

  /** Subtracts {@code v adjoint(w) + w adjoint(v)} from the rest, as {@code hetd2} does. */
  private static void reflectBothSides(Writer code, Slot slot, Line v, Element tau, Index head) {
    Line w = code.vector(VECTOR);
    code.parallel(
        head,
        code.n(),
        j -> w.set(j, tau.times(false, code.dot(code.column(slot, j), v, head, code.n()))));
    Element dot = code.dot(w, v, head, code.n());
    Real correction = tau.times(false, dot).real().times(code.constant(-0.5));
    code.parallel(head, code.n(), j -> w.set(j, w.get(j).plusProduct(correction, v.get(j))));
    code.parallel(
        head,
        code.n(),
        j -> {
          Line column = code.column(slot, j);
          Element ofV = v.get(j);
          Element ofW = w.get(j);
          code.update(
              head,
              code.n(),
              i ->
                  column.setting(
                      i,
                      column
                          .get(i)
                          .minusProduct(ofW, true, v.get(i))
                          .minusProduct(ofV, true, w.get(i))));
        });
  }

  static void formQ(Writer code, Slot slot) {
    Householder.formInPlace(code, slot, 1);
    code.once(() -> code.setUnitVector(code.column(slot, code.start()), code.n(), code.zero()));
  }

  /** Turns the diagonal into the eigenvalues, and if asked, Q into the eigenvectors. */
  static void diagonalise(Writer code, Slot slot, boolean vectors) {
    Real unfinished = code.zero().variable();
    code.loop(
        code.start(),
        code.n().plus(-1),
        top -> {
          code.iterate(
              MOST_STEPS,
              () -> isCoupled(code, top),
              () -> {
                code.once(() -> step(code, top, vectors));
                if (vectors) {
                  code.parallelRows(code.start(), code.n(), row -> rotateRow(code, slot, top, row));
                }
              });
          unfinished.set(unfinished.max(isCoupled(code, top)));
        });
    Spectra.reportUnfinished(code, unfinished);
  }

  /** 1 if the element between row i and the next is more than rounding errors, else 0. */
  private static Real isCoupled(Writer code, Index i) {
    Cells diagonal = code.reals(VALUES);
    Real beside = diagonal.get(i).abs().plus(diagonal.get(i.plus(1)).abs());
    Real least =
        code.constant(Scaling.negligible(code))
            .plusProduct(beside, code.constant(code.epsilon() / 4));
    return least.ifLess(code.reals(SUBDIAGONAL).get(i).abs(), code.one(), code.zero());
  }

  /** The last row of the block that begins at the top and is coupled throughout. */
  private static Real bottomOfBlock(Writer code, Index top) {
    Index last = code.n().plus(-1);
    Real bottom = code.ordinal(last).variable();
    code.backwards(
        top,
        last,
        i -> bottom.set(isCoupled(code, i).ifEqual(code.zero(), code.ordinal(i), bottom)));
    return bottom;
  }

  /** Wilkinson's shift: the eigenvalue of the top 2 by 2 block that is nearer to its corner. */
  private static Real shift(Writer code, Index top) {
    Real corner = code.reals(VALUES).get(top);
    Real beside = code.reals(SUBDIAGONAL).get(top);
    Real half = code.reals(VALUES).get(top.plus(1)).minus(corner).times(code.constant(0.5));
    Real square = beside.times(beside);
    Real root = square.plusProduct(half, half).sqrt();
    return corner.minus(
        square.overNormal(half.ifLess(code.zero(), half.minus(root), half.plus(root))));
  }

  /**
   * Chases a bulge from the bottom of the block to its top. The loop starts at the last row, and
   * changes nothing until it has reached the block, which ends elsewhere in each item.
   */
  private static void step(Writer code, Index top, boolean vectors) {
    Cells diagonal = code.reals(VALUES);
    Cells beside = code.reals(SUBDIAGONAL);
    Index last = code.n().plus(-1);
    Real bottom = bottomOfBlock(code, top);
    Real shift = shift(code, top);
    Real sine = code.one().variable();
    Real cosine = code.one().variable();
    Real owed = code.zero().variable();
    Real lower = diagonal.get(last).minus(shift).variable();
    // The last row has nothing beside it, but the loop reads and rewrites that cell.
    beside.set(last, code.zero());
    code.update(
        top,
        last,
        turn -> {
          Index i = Writer.mirrored(top, last, turn);
          Index next = i.plus(1);
          Real row = code.ordinal(i);
          Real coupling = cosine.times(beside.get(i));
          Real bulge = sine.times(beside.get(i));
          Real square = bulge.times(bulge).plusProduct(lower, lower);
          // Where the squares have underflowed, the block has split, and any rotation will do.
          Real least = code.constant(code.leastNormal() / (code.epsilon() * code.epsilon()));
          Real reciprocal = square.max(least).reciprocalRoot();
          Real s = least.ifLess(square, bulge.times(reciprocal), code.zero());
          sine.set(row.ifLess(bottom, s, sine));
          Real c = least.ifLess(square, lower.times(reciprocal), code.one());
          cosine.set(row.ifLess(bottom, c, cosine));
          Real length = square.times(reciprocal);
          Real below = diagonal.get(next).minus(owed);
          Real mixed =
              diagonal.get(i).minus(below).times(sine).plusProduct(cosine.plus(cosine), coupling);
          lower.set(cosine.times(mixed).minus(coupling));
          lower.set(row.ifLess(bottom, lower, diagonal.get(i).minus(shift)));
          Real moved = sine.times(mixed);
          Real finished = row.ifLess(bottom, below.plus(moved), below);
          owed.set(row.ifLess(bottom, moved, owed));
          // A split is made final, since a change of the diagonal could otherwise undo it.
          Real outside = code.ordinal(next).ifEqual(bottom, code.zero(), beside.get(next));
          Real radius = code.ordinal(next).ifLess(bottom, length, outside);
          Real keptCosine = cosine.variable();
          Real keptSine = row.ifLess(bottom, sine, code.zero());
          return () -> {
            beside.set(next, radius);
            diagonal.set(next, finished);
            if (vectors) {
              code.reals(COSINES).set(i, keptCosine);
              code.reals(SINES).set(i, keptSine);
            }
          };
        });
    diagonal.set(top, diagonal.get(top).minus(owed));
    beside.set(top, code.ordinal(top).ifLess(bottom, lower, beside.get(top)));
  }

  /** Applies the rotations of a step to one row of the vectors. */
  private static void rotateRow(Writer code, Slot slot, Index top, Index row) {
    Line line = code.row(slot, row);
    Index last = code.n().plus(-1);
    Element carried = line.get(last).variable();
    code.update(
        top,
        last,
        turn -> {
          Index i = Writer.mirrored(top, last, turn);
          Real cosine = code.reals(COSINES).get(i);
          Real sine = code.reals(SINES).get(i);
          Element left = line.get(i);
          Element finished = carried.times(cosine).plusProduct(sine, left);
          carried.set(left.times(cosine).minusProduct(sine, carried));
          return line.setting(i.plus(1), finished);
        });
    line.set(top, carried);
  }

  static void finishVectors(Writer code) {
    code.parallel(code.start(), code.n(), j -> Spectra.finishColumn(code, A, j, code.one()));
    Spectra.unscaleValues(code);
  }
}
