package dev.jetblast.spark;

import java.util.Iterator;
import java.util.List;
import org.apache.spark.Partitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.mllib.linalg.distributed.BlockMatrix;
import org.apache.spark.util.TaskCompletionListener;
import scala.Tuple2;

/**
 * The product of block matrices as a Spark job. A step is one block index along k, the inner
 * dimension. The shuffle sorts each task's blocks by step, so a task holds one step at a time, and
 * a retried task sums in the same order.
 */
final class BlockProduct {
  /**
   * A shuffle key has the task's number from this bit up, then the step, then 0 for a or 1 for b.
   */
  private static final int TASK_SHIFT = 32;

  private BlockProduct() {}

  static BlockMatrix multiply(BlockMatrix a, BlockMatrix b) {
    Grid left = Mllib.grid(a);
    Grid right = Mllib.grid(b);
    Grid result = left.times(right);
    Block.elements(result.height(0), result.width(0));
    int partitions = Math.max(a.blocks().getNumPartitions(), b.blocks().getNumPartitions());
    Tiling tiling = Tiling.of(left, right, partitions);
    Routes routes = new Routes(tiling, indices("a", a), indices("b", b));

    JavaRDD<IndexedBlock> sums =
        send(a, routes, true)
            .union(send(b, routes, false))
            .repartitionAndSortWithinPartitions(
                new QuotientPartitioner(1L << TASK_SHIFT, Math.max(1, routes.tasks())))
            .mapPartitions(blocks -> sum(blocks, result));
    if (tiling.depth().pieces() > 1) {
      sums = addParts(sums, result);
    }
    return new BlockMatrix(
        // Unlike map, mapToPair records the element class, which Scala needs to collect.
        sums.mapToPair(Mllib::entry).rdd(),
        result.rowsPerBlock(),
        result.columnsPerBlock(),
        result.rows(),
        result.columns());
  }

  /** Runs a job that finds the blocks that are present, and checks them. */
  private static List<Routes.Index> indices(String name, BlockMatrix matrix) {
    Grid grid = Mllib.grid(matrix);
    List<int[]> shapes =
        matrix
            .blocks()
            .toJavaRDD()
            .map(
                entry ->
                    new int[] {
                      (Integer) entry._1()._1(),
                      (Integer) entry._1()._2(),
                      entry._2().numRows(),
                      entry._2().numCols()
                    })
            .collect();
    shapes.forEach(block -> grid.requireFits(name, block[0], block[1], block[2], block[3]));
    return shapes.stream().map(block -> new Routes.Index(block[0], block[1])).toList();
  }

  private static JavaPairRDD<Long, byte[]> send(BlockMatrix matrix, Routes routes, boolean left) {
    return matrix
        .blocks()
        .toJavaRDD()
        .flatMapToPair(
            entry -> {
              IndexedBlock block = Mllib.indexed(entry);
              List<Integer> tasks =
                  left
                      ? routes.ofLeft(block.row(), block.column())
                      : routes.ofRight(block.row(), block.column());
              long order = left ? 2L * block.column() : 2L * block.row() + 1;
              byte[] encoded = BlockCodec.encode(block);
              return tasks.stream()
                  .map(task -> new Tuple2<>((task.longValue() << TASK_SHIFT) + order, encoded))
                  .iterator();
            });
  }

  private static Iterator<IndexedBlock> sum(Iterator<Tuple2<Long, byte[]>> blocks, Grid result) {
    TaskContext task = TaskContext.get();
    TileSums sums = new TileSums(ExecutorDevices.queue(task.resourcesJMap()), result);
    // This runs too if the task fails, is killed, or leaves some sums unread.
    task.addTaskCompletionListener((TaskCompletionListener) _ -> sums.close());
    while (blocks.hasNext()) {
      Tuple2<Long, byte[]> next = blocks.next();
      if (next._1() % 2 == 0) {
        sums.addLeft(BlockCodec.decode(next._2()));
      } else {
        sums.addRight(BlockCodec.decode(next._2()));
      }
    }
    return sums.totals();
  }

  /** Adds up each block's partial sums from a split along k, in the order of their tasks. */
  private static JavaRDD<IndexedBlock> addParts(JavaRDD<IndexedBlock> parts, Grid result) {
    int tasks = parts.getNumPartitions();
    long blocks = (long) result.rowBlocks() * result.columnBlocks();
    return parts
        .mapToPair(
            part -> {
              long block = (long) part.row() * result.columnBlocks() + part.column();
              return new Tuple2<>(
                  block * tasks + TaskContext.getPartitionId(), BlockCodec.encode(part));
            })
        .repartitionAndSortWithinPartitions(
            new QuotientPartitioner(tasks, Math.clamp(blocks, 1, tasks)))
        .values()
        .map(BlockCodec::decode)
        .mapPartitions(PartialSumMerger::new);
  }

  /** Partitions by a key's quotient. The remainder only orders the keys within a partition. */
  private static final class QuotientPartitioner extends Partitioner {
    private static final long serialVersionUID = 1;

    private final long divisor;
    private final int partitions;

    QuotientPartitioner(long divisor, int partitions) {
      this.divisor = divisor;
      this.partitions = partitions;
    }

    @Override
    public int numPartitions() {
      return partitions;
    }

    @Override
    public int getPartition(Object key) {
      return (int) ((Long) key / divisor % partitions);
    }
  }
}
