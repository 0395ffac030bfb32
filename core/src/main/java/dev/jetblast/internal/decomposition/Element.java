package dev.jetblast.internal.decomposition;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An element of one item. In a real type it has no imaginary part, which then costs nothing. */
record Element(Real real, @Nullable Real imaginary) {
  Real imaginaryPart() {
    return requireNonNull(imaginary);
  }

  Element map(UnaryOperator<Real> change) {
    return new Element(change.apply(real), imaginary == null ? null : change.apply(imaginary));
  }

  List<Real> parts() {
    return imaginary == null ? List.of(real) : List.of(real, imaginary);
  }

  Element variable() {
    return map(Real::variable);
  }

  void set(Element value) {
    real.set(value.real);
    if (imaginary != null) {
      imaginary.set(value.imaginaryPart());
    }
  }

  Element minus(Element other) {
    return new Element(
        real.minus(other.real), imaginary == null ? null : imaginary.minus(other.imaginaryPart()));
  }

  Element times(Real factor) {
    return map(part -> part.times(factor));
  }

  Element over(Real divisor) {
    return map(part -> part.over(divisor));
  }

  Element overNormal(Real divisor) {
    return map(part -> part.overNormal(divisor));
  }

  /** {@code this other}, with this conjugated if asked. */
  Element times(boolean conjugate, Element other) {
    Element product = other.times(real);
    return imaginary == null ? product : product.plusImaginaryTimes(imaginary, conjugate, other);
  }

  /** {@code this + a b}, with a conjugated if asked. */
  Element plusProduct(Element a, boolean conjugate, Element b) {
    Element sum = plusProduct(a.real, b);
    return a.imaginary == null ? sum : sum.plusImaginaryTimes(a.imaginary, conjugate, b);
  }

  /** {@code this - a b}, with a conjugated if asked. */
  Element minusProduct(Element a, boolean conjugate, Element b) {
    Element rest = minusProduct(a.real, b);
    return a.imaginary == null ? rest : rest.plusImaginaryTimes(a.imaginary, !conjugate, b);
  }

  Element minusProduct(Real a, Element b) {
    return new Element(
        real.minusProduct(a, b.real),
        imaginary == null ? null : imaginary.minusProduct(a, b.imaginaryPart()));
  }

  Element plusProduct(Real a, Element b) {
    return new Element(
        real.plusProduct(a, b.real),
        imaginary == null ? null : imaginary.plusProduct(a, b.imaginaryPart()));
  }

  /** {@code this + i a b}, or if negated, {@code this - i a b}. */
  private Element plusImaginaryTimes(Real a, boolean negated, Element b) {
    return negated
        ? new Element(
            real.plusProduct(a, b.imaginaryPart()), imaginaryPart().minusProduct(a, b.real))
        : new Element(
            real.minusProduct(a, b.imaginaryPart()), imaginaryPart().plusProduct(a, b.real));
  }

  /** The square of the absolute value. */
  Real square() {
    Real square = real.times(real);
    return imaginary == null ? square : square.plusProduct(imaginary, imaginary);
  }

  Real squarePlus(Real term) {
    Real sum = term.plusProduct(real, real);
    return imaginary == null ? sum : sum.plusProduct(imaginary, imaginary);
  }

  Real largerPart() {
    return imaginary == null ? real.abs() : real.abs().max(imaginary.abs());
  }

  /** The measure by which LAPACK compares pivots. */
  Real sumOfParts() {
    return imaginary == null ? real.abs() : real.abs().plus(imaginary.abs());
  }
}
