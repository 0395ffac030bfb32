package dev.jetblast.internal.trial;

import dev.jetblast.ElementType;

/**
 * The error that a result may have before it is rounded to its type.
 *
 * @param terms the length of the sum that gives an element, or 0 if it is only moved
 * @param statistical whether errors are taken to grow with the root of that length
 * @param moreUnits further units of roundoff, relative to the magnitude of the terms
 * @param ulps units in the last place that are allowed even on inputs that give exact sums
 */
public record Bound(long terms, boolean statistical, double moreUnits, int ulps) {
  static final Bound EXACT = new Bound(0, false, 0, 0);

  /** The classic worst case of a sum of products, in any order. */
  static Bound sum(long terms) {
    return new Bound(Math.max(terms, 1), false, 0, 0);
  }

  /** For a sum so long that the worst case would let any answer pass. */
  static Bound longSum(long terms) {
    return new Bound(terms, true, 0, 0);
  }

  Bound plusUnits(double units) {
    return new Bound(terms, statistical, units, ulps);
  }

  Bound plusUlps(int units) {
    return new Bound(terms, statistical, moreUnits, units);
  }

  double error(Exact wanted, ElementType type, boolean exactInputs) {
    if (ulps == 0 && (exactInputs || terms == 0)) {
      return 0;
    }
    Format arithmetic = Format.of(type).arithmetic();
    double units =
        statistical ? 4 + Math.sqrt((double) terms) : (terms + 3.0) * (type.isComplex() ? 2 : 1);
    double relative = exactInputs || terms == 0 ? 0 : units + moreUnits;
    return relative * arithmetic.unitRoundoff() * wanted.magnitude()
        + ulps * arithmetic.spacing(wanted.magnitude());
  }
}
