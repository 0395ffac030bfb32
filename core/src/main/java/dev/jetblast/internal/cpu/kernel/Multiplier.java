package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Vec;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A real or complex number, ready to multiply vectors by. A complex product is {@code x real +
 * swap(x) imaginary}, where swap exchanges the two parts of each element.
 *
 * @param real absent for the number 1
 * @param imaginary negated in the even lanes; absent for a real number
 */
public record Multiplier(@Nullable Vec real, @Nullable Vec imaginary) {
  public static final Multiplier ONE = new Multiplier(null, null);

  static Multiplier of(Vec real, Vec imaginary) {
    return new Multiplier(real, imaginary.times(real.code().constant(-1, 1)));
  }

  /** Each element of a vector, to multiply the element in the same lanes of another. */
  public static Multiplier of(Vec elements) {
    if (!elements.code().isComplex()) {
      return new Multiplier(elements, null);
    }
    Vec swapped = elements.exchanged(1);
    return of(elements.blended(1, swapped), swapped.blended(1, elements));
  }

  /** The element at a pointer, or its conjugate. */
  public static Multiplier at(Code code, Pointer element, boolean conjugate) {
    return at(code, element, code.integer(0), conjugate);
  }

  /** The same for the element at a distance from a pointer. */
  public static Multiplier at(Code code, Pointer start, Int index, boolean conjugate) {
    Vec real = start.broadcast(index);
    if (!code.isComplex()) {
      return new Multiplier(real, null);
    }
    Vec signs = conjugate ? code.constant(1, -1) : code.constant(-1, 1);
    return new Multiplier(real, start.broadcast(index.plus(1)).times(signs));
  }

  /** The same number, to multiply the conjugates of vectors by if that is asked for. */
  public Multiplier conjugating(boolean conjugate) {
    if (!conjugate || real == null || imaginary == null) {
      return this;
    }
    Code code = real.code();
    return new Multiplier(real.times(code.constant(1, -1)), imaginary.times(code.constant(-1, 1)));
  }

  /** The same number in the lanes of a span, and zero in the others. It must not be 1. */
  public Multiplier within(Span span) {
    Vec given = Objects.requireNonNull(real);
    Vec zero = given.code().zero();
    return new Multiplier(
        given.within(span, zero), imaginary == null ? null : imaginary.within(span, zero));
  }

  public Vec times(Vec x) {
    Vec product = real == null ? x : x.times(real);
    return imaginary == null ? product : x.exchanged(1).timesPlus(imaginary, product);
  }

  /** {@code this x + term}. */
  public Vec timesPlus(Vec x, Vec term) {
    Vec sum = real == null ? x.plus(term) : x.timesPlus(real, term);
    return imaginary == null ? sum : x.exchanged(1).timesPlus(imaginary, sum);
  }

  public void addTo(Vec sum, Vec x) {
    if (real == null) {
      sum.add(x);
    } else {
      sum.addProduct(x, real);
    }
    if (imaginary != null) {
      sum.addProduct(x.exchanged(1), imaginary);
    }
  }

  public void subtractFrom(Vec sum, Vec x) {
    sum.subtractProduct(x, real == null ? x.code().constant(1) : real);
    if (imaginary != null) {
      sum.subtractProduct(x.exchanged(1), imaginary);
    }
  }
}
