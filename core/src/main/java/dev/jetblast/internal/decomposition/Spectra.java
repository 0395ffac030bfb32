package dev.jetblast.internal.decomposition;

import static dev.jetblast.internal.operation.Decomposition.NOT_CONVERGED;
import static dev.jetblast.internal.operation.Slot.BOOST;
import static dev.jetblast.internal.operation.Slot.PIVOTS;
import static dev.jetblast.internal.operation.Slot.STATUS;
import static dev.jetblast.internal.operation.Slot.UNIT;
import static dev.jetblast.internal.operation.Slot.VALUES;

import dev.jetblast.internal.operation.Slot;
import java.util.List;

/** The last steps, which eigenvalues and singular values share. */
final class Spectra {
  private Spectra() {}

  /** Gives an item whose flag is 1 the status that it has not converged. */
  static void reportUnfinished(Writer code, Real flag) {
    Real status = flag.ifEqual(code.zero(), code.get(STATUS), code.constant(NOT_CONVERGED));
    code.once(() -> code.set(STATUS, status));
  }

  /** Sorts the values by selection, and with them the columns of some slots. */
  static void sort(Writer code, boolean descending, List<Slot> vectors) {
    Cells values = code.reals(VALUES);
    code.loop(
        code.start(),
        code.n().plus(-1),
        k -> {
          Real best = values.get(k).variable();
          Real chosen = code.ordinal(k).variable();
          code.loop(
              k.plus(1),
              code.n(),
              j -> {
                Real value = values.get(j);
                chosen.set(
                    descending
                        ? best.ifLess(value, code.ordinal(j), chosen)
                        : value.ifLess(best, code.ordinal(j), chosen));
                best.set(descending ? best.max(value) : best.min(value));
              });
          code.once(() -> code.reals(PIVOTS).set(k, chosen));
          code.swapRows(VALUES, k);
          vectors.forEach(slot -> code.swapColumns(slot, k));
        });
  }

  static void unscaleValues(Writer code) {
    Cells values = code.reals(VALUES);
    Real poison = Scaling.poison(code, code.get(STATUS));
    Real reciprocal = code.get(BOOST).reciprocal();
    Real unit = code.get(UNIT);
    code.parallelRows(
        code.start(),
        code.n(),
        k -> values.set(k, values.get(k).times(reciprocal).times(unit).plus(poison)));
  }

  /** Multiplies a column of vectors by a sign, or makes it NaN if its item has failed. */
  static void finishColumn(Writer code, Slot slot, Index column, Real sign) {
    Real poison = Scaling.poison(code, code.get(STATUS));
    code.map(
        code.column(slot, column),
        code.start(),
        code.size(slot.rows()),
        element -> element.map(part -> poison.plusProduct(part, sign)));
  }
}
