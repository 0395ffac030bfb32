package dev.jetblast;

import dev.jetblast.internal.operation.View;

/**
 * A vector that is repeated over a matrix, as an argument of a {@link Formula}. It comes from
 * {@link VectorOperand#inEveryRow} or {@link VectorOperand#inEveryColumn}, or from the same methods
 * of an {@link IndexBuffer}.
 *
 * {@snippet :
 * DeviceMatrix<F32> table = blas.upload(new float[] {1, 2, 3, 4}).asRowMajor(2, 2);
 * DeviceVector<F32> means = blas.upload(new float[] {2, 3}).asVector();
 * blas.map(Formula.of((x, mean) -> x.minus(mean)).on(table, means.inEveryRow()), table);
 * assert Arrays.equals(table.toFloatArray(), new float[] {-1, -1, 1, 1});
 * }
 */
public final class Broadcast {
  final View view;

  Broadcast(View view) {
    this.view = view;
  }
}
