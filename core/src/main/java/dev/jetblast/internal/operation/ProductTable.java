package dev.jetblast.internal.operation;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The products of a grouped GEMM. All a share one buffer, as do all b and all c.
 *
 * @param memory the tiles of all results on the device, each a {@code Tile} of {@code
 *     gemm_grouped.cl}
 */
public record ProductTable(List<Product> products, Memory memory) {
  public static final int TILE_SIDE = 32;
  private static final int TILE_BYTES = 64;

  /** The operands of one item. */
  public record Product(View a, View b, View c) {
    /** Whether the equation has to be transposed to make c column-major. */
    private boolean needsTransposing() {
      return c.rowStride() != 1;
    }

    /** The equivalent product with a column-major c. */
    public Product byColumns() {
      return needsTransposing()
          ? new Product(b.transposed(), a.transposed(), c.transposed())
          : this;
    }

    private long tiles() {
      return Math.ceilDiv(c.rows(), TILE_SIDE) * Math.ceilDiv(c.columns(), TILE_SIDE);
    }
  }

  /** Cuts the products into tiles and uploads those. */
  public static ProductTable upload(List<Product> products, Executor executor) {
    Memory memory =
        executor.allocate(products.stream().mapToLong(Product::tiles).sum() * TILE_BYTES);
    memory.fillOrClose(() -> write(products, executor, memory));
    return new ProductTable(products, memory);
  }

  private static void write(List<Product> products, Executor executor, Memory memory) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment tiles = arena.allocate(memory.bytes(), Long.BYTES);
      long written = 0;
      for (int item : deepestFirst(products)) {
        written += describe(item, products.get(item), tiles.asSlice(written));
      }
      executor.write(HostData.of(tiles), memory, 0);
    }
  }

  /**
   * A device starts tiles in order, so putting the deepest first balances its load. Items whose
   * depths are within a factor of two keep the caller's order, which is likely that of memory.
   */
  private static List<Integer> deepestFirst(List<Product> products) {
    return IntStream.range(0, products.size())
        .filter(item -> !products.get(item).c.isEmpty())
        .boxed()
        .sorted(
            Comparator.comparingInt(
                item -> Long.numberOfLeadingZeros(products.get(item).a.columns())))
        .toList();
  }

  /** Writes the tiles of one item, and returns their bytes. */
  private static long describe(int item, Product given, MemorySegment tiles) {
    Product product = given.byColumns();
    View left = product.a;
    View right = product.b.transposed();
    View c = product.c;
    int flags = flags(left) << 16 | flags(right) << 18 | (given.needsTransposing() ? 1 << 20 : 0);
    long at = 0;
    for (long column = 0; column < c.columns(); column += TILE_SIDE) {
      for (long row = 0; row < c.rows(); row += TILE_SIDE) {
        long[] fields = {
          left.position(row, 0),
          right.position(column, 0),
          c.position(row, column),
          Math.max(left.rowStride(), left.columnStride()),
          Math.max(right.rowStride(), right.columnStride()),
          c.columnStride(),
          left.columns()
        };
        int rows = (int) Math.min(TILE_SIDE, c.rows() - row);
        int columns = (int) Math.min(TILE_SIDE, c.columns() - column);
        MemorySegment.copy(fields, 0, tiles, JAVA_LONG, at, fields.length);
        at += TILE_BYTES;
        tiles.set(JAVA_INT, at - 2L * Integer.BYTES, item);
        tiles.set(JAVA_INT, at - Integer.BYTES, flags | columns << 8 | rows);
      }
    }
    return at;
  }

  /** Whether an input with k columns is K-major, and whether it is conjugated. */
  private static int flags(View input) {
    return (input.rowStride() != 1 ? 1 : 0) | (input.conjugate() ? 2 : 0);
  }

  public long tiles() {
    return memory.bytes() / TILE_BYTES;
  }
}
