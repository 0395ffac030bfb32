package dev.jetblast;

import dev.jetblast.internal.operation.ProductTable;

/**
 * Matrix products of differing shapes, from {@link Blas#group}. They are checked, planned and
 * uploaded once, and can then be computed any number of times on whatever their buffers hold. The
 * group is closed with its queue at the latest.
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

  /** Releases the plan, not the matrices, without waiting. Calls already queued still see it. */
  @Override
  public void close() {
    table.memory().close();
  }
}
