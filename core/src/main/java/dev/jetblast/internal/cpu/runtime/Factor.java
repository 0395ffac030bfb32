package dev.jetblast.internal.cpu.runtime;

import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import org.jspecify.annotations.Nullable;

/** Alpha or beta, with the host memory of its per-item values if it has any. */
public record Factor(Scalar scalar, @Nullable Operand values) {

  public boolean isShared() {
    return values == null;
  }

  public Scalar of(long item) {
    if (values == null) {
      return scalar;
    }
    View view = values.view();
    Precision precision = view.precision();
    long first = view.position(item, 0) * precision.components();
    double imaginary = precision.isComplex() ? precision.load(values.data(), first + 1) : 0;
    return Scalar.of(
        precision.load(values.data(), first), view.conjugate() ? -imaginary : imaginary);
  }
}
