package dev.jetblast;

import dev.jetblast.internal.operation.View;

/**
 * One symmetric or Hermitian matrix, or a batch of them, of which one triangle is stored. A batch
 * comes from {@link MatrixBatch#symmetric} or {@link MatrixBatch#hermitian}. Views are immutable.
 *
 * @param <T> the element type
 */
@SuppressWarnings("UnusedTypeParameter") // It ties this operand's type to the others' in a call.
public sealed class SymmetricOperand<T extends ElementType>
    permits SymmetricMatrix, HermitianMatrix {
  final View view;

  SymmetricOperand(View view) {
    this.view = view;
  }
}
