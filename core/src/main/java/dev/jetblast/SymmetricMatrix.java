package dev.jetblast;

import dev.jetblast.internal.operation.View;

/**
 * A symmetric matrix of which one triangle is stored, in full, band or packed storage. See {@link
 * DeviceMatrix#symmetric} and {@link TriangularMatrix#symmetric}.
 *
 * @param <T> the element type
 */
public final class SymmetricMatrix<T extends ElementType> extends SymmetricOperand<T> {
  SymmetricMatrix(View view) {
    super(view);
  }
}
