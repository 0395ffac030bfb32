package dev.jetblast.spark;

import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.mllib.linalg.Matrix;
import org.apache.spark.mllib.linalg.distributed.BlockMatrix;
import scala.Tuple2;

/**
 * Products of MLlib's matrices, in double precision, on the devices of Spark's executors.
 *
 * {@snippet :
 * BlockMatrix gram = SparkBlas.multiply(a.transpose(), a);
 * }
 *
 * <p>A task uses the first address of the resource {@code gpu} that Spark assigned to it. A number
 * N means {@code cuda:N}, and any other address is a device id such as {@code opencl:1}. If that
 * device is absent the task fails; it never falls back. A task without an assigned GPU uses {@link
 * dev.jetblast.Device#best}. An executor opens each device once and keeps it, and what a task holds
 * on the device is freed when the task ends, however it ends.
 *
 * <p>Matrices may be dense or sparse, transposed or not, and are never changed. An entry that a
 * sparse matrix does not store adds nothing to a product, even against an infinity or NaN. Results
 * are dense and column-major. A dense matrix or block must take less than 2 GiB.
 */
public final class SparkBlas {
  private SparkBlas() {}

  /**
   * Multiplies block matrices, as {@link BlockMatrix#multiply(BlockMatrix)} does.
   *
   * <p>This waits for a job over each input that lists and checks its blocks, so cache inputs that
   * are expensive to compute. The product itself is lazy: it is computed by each action on the
   * result, and a failure of a device surfaces there, as Spark's exception for a failed job.
   *
   * <p>A missing block counts as zeros, and blocks with the same index are added. Without such
   * duplicates, the same inputs in as many partitions give the same bits on the same kind of
   * device, also when tasks are retried.
   *
   * @param a m by k
   * @param b k by n, with as many rows per block as {@code a} has columns per block
   * @return m by n, with the rows per block of {@code a} and the columns per block of {@code b}; a
   *     block is missing if no pair of blocks adds to it
   * @throws IllegalArgumentException if the sizes do not agree, a block does not fit its place in
   *     its matrix, or a block of the result would take 2 GiB
   */
  public static BlockMatrix multiply(BlockMatrix a, BlockMatrix b) {
    return BlockProduct.multiply(a, b);
  }

  /**
   * Multiplies each pair of matrices, with batched GEMM in each partition. Shapes may differ from
   * pair to pair. Nothing is shuffled, and a partition need not fit into memory.
   *
   * <p>This is lazy and does not wait. A pair whose sizes do not agree fails its task with an
   * {@link IllegalArgumentException} that names the key.
   *
   * @param <K> the type of the keys, which need not be distinct
   * @param pairs under each key, a matrix of m by k and one of k by n
   * @return under each key the product, m by n, with the order and partitioner of {@code pairs}
   */
  public static <K> JavaPairRDD<K, Matrix> multiplyPairs(
      JavaPairRDD<K, Tuple2<Matrix, Matrix>> pairs) {
    return pairs.mapPartitionsToPair(
        partition ->
            new PairProducts<>(ExecutorDevices.queue(TaskContext.get().resourcesJMap()), partition),
        true);
  }
}
