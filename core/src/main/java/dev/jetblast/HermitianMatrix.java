package dev.jetblast;

import dev.jetblast.internal.operation.View;

/**
 * A Hermitian matrix of which one triangle is stored, in full, band or packed storage. The
 * imaginary parts of its diagonal are never read, and routines that write it set them to zero. See
 * {@link DeviceMatrix#hermitian} and {@link TriangularMatrix#hermitian}.
 *
 * @param <T> the element type
 */
public final class HermitianMatrix<T extends ElementType> extends SymmetricOperand<T> {
  HermitianMatrix(View view) {
    super(view);
  }
}
