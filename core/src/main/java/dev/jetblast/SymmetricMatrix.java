package dev.jetblast;

import dev.jetblast.internal.operation.View;

/**
 * A symmetric matrix of which one triangle is stored, in full, band or packed storage. See {@link
 * DeviceMatrix#symmetric} and {@link TriangularMatrix#symmetric}.
 *
 * @param <T> the element type
 */
@SuppressWarnings("UnusedTypeParameter") // It ties this operand's type to the others' in a call.
public final class SymmetricMatrix<T extends ElementType> {
  final View view;

  SymmetricMatrix(View view) {
    this.view = view;
  }
}
