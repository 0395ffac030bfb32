package dev.jetblast.spark;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.F64;
import dev.jetblast.Layout;
import dev.jetblast.MatrixBatch;
import java.nio.DoubleBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.spark.mllib.linalg.Matrix;
import scala.Tuple2;

/**
 * The products of a partition's pairs, in their order. It reads a bounded number of pairs ahead,
 * and makes one batched call for each shape among them. On {@code cpu} it multiplies each pair
 * where it lies.
 */
final class PairProducts<K> implements Iterator<Tuple2<K, Matrix>> {
  /** 16 MiB of operands and results. */
  private static final long ELEMENTS_AHEAD = 1 << 21;

  /** The heap overhead of one pair, counted in elements. */
  private static final long OVERHEAD = 32;

  private record Shape(int rows, int columns, int depth, Layout left, Layout right) {}

  private static final class Item<K> {
    final K key;
    final Block a;
    final Block b;
    final double[] product;

    Item(K key, Block a, Block b) {
      if (a.columns() != b.rows()) {
        throw new IllegalArgumentException(
            "the pair with the key %s is %dx%d and %dx%d, which cannot be multiplied"
                .formatted(key, a.rows(), a.columns(), b.rows(), b.columns()));
      }
      this.key = key;
      boolean staysSparse = SparseProducts.isPreferred(a, b);
      this.a = staysSparse ? a : a.dense();
      this.b = staysSparse ? b : b.dense();
      product = new double[Block.elements(a.rows(), b.columns())];
    }

    long weight() {
      return OVERHEAD + a.values().length + b.values().length + product.length;
    }
  }

  private final Blas blas;
  private final Iterator<Tuple2<K, Tuple2<Matrix, Matrix>>> pairs;
  private final Queue<Item<K>> done = new ArrayDeque<>();

  PairProducts(Blas blas, Iterator<Tuple2<K, Tuple2<Matrix, Matrix>>> pairs) {
    this.blas = blas;
    this.pairs = pairs;
  }

  @Override
  public boolean hasNext() {
    return !done.isEmpty() || pairs.hasNext();
  }

  @Override
  public Tuple2<K, Matrix> next() {
    if (done.isEmpty()) {
      workAhead();
    }
    Item<K> item = done.remove();
    return new Tuple2<>(
        item.key,
        Mllib.matrix(
            new DenseBlock(item.a.rows(), item.b.columns(), Layout.COLUMN_MAJOR, item.product)));
  }

  private void workAhead() {
    Map<Shape, List<Item<K>>> batches = new LinkedHashMap<>();
    for (long weight = 0; weight < ELEMENTS_AHEAD && pairs.hasNext(); ) {
      Tuple2<K, Tuple2<Matrix, Matrix>> pair = pairs.next();
      Item<K> item =
          new Item<>(pair._1(), Mllib.block(pair._2()._1()), Mllib.block(pair._2()._2()));
      if (!(item.a instanceof DenseBlock a && item.b instanceof DenseBlock b)) {
        SparseProducts.add(item.a, item.b, item.product, item.a.rows());
      } else if (blas.device().backend() == Backend.CPU) {
        var product = blas.wrap(item.product).asColumnMajor(a.rows(), b.columns());
        blas.gemm(1, a.inPlace(blas), b.inPlace(blas), 0, product);
      } else {
        Shape shape = new Shape(a.rows(), b.columns(), a.columns(), a.layout(), b.layout());
        batches.computeIfAbsent(shape, _ -> new ArrayList<>()).add(item);
      }
      done.add(item);
      weight += item.weight();
    }
    if (!batches.isEmpty()) {
      multiply(batches);
    }
  }

  /** All shapes share one transfer each way, which matters when there are many. */
  private void multiply(Map<Shape, List<Item<K>>> batches) {
    List<Item<K>> items = batches.values().stream().flatMap(List::stream).toList();
    DoubleBuffer lefts =
        DoubleBuffer.allocate(items.stream().mapToInt(item -> item.a.values().length).sum());
    DoubleBuffer rights =
        DoubleBuffer.allocate(items.stream().mapToInt(item -> item.b.values().length).sum());
    for (Item<K> item : items) {
      lefts.put(item.a.values());
      rights.put(item.b.values());
    }
    int length = items.stream().mapToInt(item -> item.product.length).sum();
    try (DeviceBuffer<F64> a = blas.upload(lefts.array());
        DeviceBuffer<F64> b = blas.upload(rights.array());
        DeviceBuffer<F64> c = blas.allocate(ElementType.F64, length)) {
      Cursor nextA = new Cursor(a);
      Cursor nextB = new Cursor(b);
      Cursor nextC = new Cursor(c);
      batches.forEach(
          (shape, batch) ->
              blas.gemm(
                  1,
                  nextA.take(batch.size(), shape.rows, shape.depth, shape.left),
                  nextB.take(batch.size(), shape.depth, shape.columns, shape.right),
                  0,
                  nextC.take(batch.size(), shape.rows, shape.columns, Layout.COLUMN_MAJOR)));
      DoubleBuffer products = DoubleBuffer.wrap(c.toDoubleArray());
      items.forEach(item -> products.get(item.product));
    }
  }

  /** Views batches that follow each other in a buffer. */
  private static final class Cursor {
    private final DeviceBuffer<F64> buffer;
    private long offset;

    Cursor(DeviceBuffer<F64> buffer) {
      this.buffer = buffer;
    }

    MatrixBatch<F64> take(int count, int rows, int columns, Layout layout) {
      long stride = (long) rows * columns;
      int leadingDimension = layout == Layout.ROW_MAJOR ? columns : rows;
      MatrixBatch<F64> batch =
          buffer.asMatrix(layout, offset, rows, columns, leadingDimension).batch(count, stride);
      offset += count * stride;
      return batch;
    }
  }
}
