package dev.jetblast.spark;

import dev.jetblast.Layout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Encodes blocks as byte arrays for the shuffle. Spark's serializers copy those in bulk, unlike
 * arrays of numbers, and Kryo needs no registration for them.
 */
final class BlockCodec {
  private static final int COLUMN_MAJOR = 0;
  private static final int ROW_MAJOR = 1;
  private static final int SPARSE = 2;
  private static final int HEADER_BYTES = 6 * Integer.BYTES;

  private BlockCodec() {}

  static byte[] encode(IndexedBlock indexed) {
    Block block = indexed.block();
    int count = block.values().length;
    long indices = block instanceof SparseBlock ? block.columns() + 1L + count : 0;
    long length = HEADER_BYTES + (long) count * Double.BYTES + indices * Integer.BYTES;
    if (length > HEADER_BYTES + (long) Block.MOST_ELEMENTS * Double.BYTES) {
      throw new IllegalArgumentException(
          "block (%d, %d) takes 2 GiB or more".formatted(indexed.row(), indexed.column()));
    }
    byte[] encoded = new byte[(int) length];
    ByteBuffer bytes = view(encoded);
    bytes.putInt(indexed.row()).putInt(indexed.column());
    bytes.putInt(block.rows()).putInt(block.columns()).putInt(form(block)).putInt(count);
    bytes.asDoubleBuffer().put(block.values());
    if (block instanceof SparseBlock sparse) {
      bytes.position(HEADER_BYTES + count * Double.BYTES);
      bytes.asIntBuffer().put(sparse.columnStarts).put(sparse.entryRows);
    }
    return encoded;
  }

  private static int form(Block block) {
    return switch (block) {
      case DenseBlock dense -> dense.layout() == Layout.ROW_MAJOR ? ROW_MAJOR : COLUMN_MAJOR;
      case SparseBlock _ -> SPARSE;
    };
  }

  static IndexedBlock decode(byte[] encoded) {
    ByteBuffer bytes = view(encoded);
    int row = bytes.getInt();
    int column = bytes.getInt();
    int rows = bytes.getInt();
    int columns = bytes.getInt();
    int form = bytes.getInt();
    double[] values = new double[bytes.getInt()];
    bytes.asDoubleBuffer().get(values);
    if (form != SPARSE) {
      Layout layout = form == ROW_MAJOR ? Layout.ROW_MAJOR : Layout.COLUMN_MAJOR;
      return new IndexedBlock(row, column, new DenseBlock(rows, columns, layout, values));
    }
    int[] columnStarts = new int[columns + 1];
    int[] entryRows = new int[values.length];
    bytes.position(HEADER_BYTES + values.length * Double.BYTES);
    bytes.asIntBuffer().get(columnStarts).get(entryRows);
    return new IndexedBlock(row, column, new SparseBlock(rows, columnStarts, entryRows, values));
  }

  private static ByteBuffer view(byte[] encoded) {
    return ByteBuffer.wrap(encoded).order(ByteOrder.LITTLE_ENDIAN);
  }
}
