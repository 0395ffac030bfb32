package dev.jetblast.internal.trial;

import static java.util.Objects.requireNonNull;

import dev.jetblast.Complex;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import org.jspecify.annotations.Nullable;

/**
 * Alpha or beta, as the matrix that has it in every element.
 *
 * @param items the vector that holds one for each item, in place of the scalar
 */
public record Factor(Complex scalar, @Nullable Operand items) implements Values {
  @Override
  public Exact at(long item, long row, long column) {
    return items == null ? Exact.of(scalar) : items.at(0, item, 0);
  }

  @Override
  public boolean repeats() {
    return true;
  }

  public double real() {
    return scalar.real();
  }

  /** Whether it is zero for every item. */
  boolean isZero() {
    return Exact.of(scalar).isZero();
  }

  DeviceVector<ElementType> vector() {
    return requireNonNull(items).vector();
  }
}
