package dev.jetblast;

import dev.jetblast.internal.operation.Structure.Kind;
import dev.jetblast.internal.operation.View;

/**
 * One triangle or a batch of them. In a batched call, a single triangle as input serves every item.
 * Views are immutable.
 *
 * @param <T> the element type
 */
public abstract sealed class TriangularOperand<T extends ElementType>
    permits TriangularMatrix, TriangularBatch {
  final View view;

  TriangularOperand(View view) {
    this.view = view;
  }

  /** {@return the same triangle with ones on its diagonal, whose stored values are never read} */
  public abstract TriangularOperand<T> unitDiagonal();

  /** {@return the transpose; nothing is moved} */
  public abstract TriangularOperand<T> transposed();

  /** {@return the conjugate transpose} */
  public abstract TriangularOperand<T> adjoint();

  /** {@return the symmetric matrix of which this triangle, with its stored diagonal, is half} */
  public SymmetricOperand<T> symmetric() {
    return new SymmetricOperand<>(as(Kind.SYMMETRIC));
  }

  /** {@return the Hermitian matrix of which this triangle, with its stored diagonal, is half} */
  public SymmetricOperand<T> hermitian() {
    return new SymmetricOperand<>(as(Kind.HERMITIAN));
  }

  final View as(Kind kind) {
    return view.with(view.structure().as(kind));
  }
}
