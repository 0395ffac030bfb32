package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.Scalar;
import org.jspecify.annotations.Nullable;

/** A scalar with its per-item values, if any, at hand. */
record Factor(Scalar scalar, @Nullable Operand values) {
  Factor(Scalar scalar) {
    this(scalar, scalar.perItem() == null ? null : new Operand(scalar.perItem()));
  }

  Value of(long item, Value into) {
    return values == null
        ? into.set(scalar.real(), scalar.imaginary())
        : values.load(values.view().position(item, 0), into);
  }

  double realOf(long item) {
    return values == null
        ? scalar.real()
        : values.precision().load(values.data(), values.view().position(item, 0));
  }
}
