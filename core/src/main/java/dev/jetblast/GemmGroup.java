package dev.jetblast;

import dev.jetblast.internal.operation.ProductTable;

/**
 * Matrix products of differing shapes, from {@link Blas#group}. They are checked, planned and
 * uploaded once, and can then be computed any number of times on whatever their buffers hold. The
 * group is closed with its queue at the latest.
 *
 * {@snippet :
 * DeviceBuffer<F32> inputs = blas.upload(new float[] {1, 2, 3, 4});
 * DeviceBuffer<F32> outputs = blas.allocate(F32, 5);
 * var a = List.of(inputs.asRowMajor(2, 2), inputs.asMatrix(ROW_MAJOR, 3, 1, 1, 1));
 * var c = List.of(outputs.asRowMajor(2, 2), outputs.asMatrix(ROW_MAJOR, 4, 1, 1, 1));
 * try (GemmGroup<F32> squares = blas.group(a, a, c)) {
 *   blas.gemm(1, squares, 0);
 * }
 * assert Arrays.equals(outputs.toFloatArray(), new float[] {7, 10, 15, 22, 16});
 * }
 *
 * @param <T> the element type
 */
@SuppressWarnings("UnusedTypeParameter") // It ties the type of the factors to the operands'.
public final class GemmGroup<T extends ElementType> implements AutoCloseable {
  final ProductTable table;

  GemmGroup(ProductTable table) {
    this.table = table;
  }

  /** {@return the number of products, the empty ones included} */
  public long count() {
    return table.products().size();
  }

  /**
   * Releases the plan, not the matrices, without waiting. Calls already queued still see it.
   *
   * @throws DriverException if the device fails
   */
  @Override
  public void close() {
    table.memory().close();
  }
}
