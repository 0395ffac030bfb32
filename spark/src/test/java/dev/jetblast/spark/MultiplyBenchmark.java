package dev.jetblast.spark;

import dev.jetblast.Device;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.mllib.linalg.BLAS$;
import org.apache.spark.mllib.linalg.DenseMatrix;
import org.apache.spark.mllib.linalg.SparseMatrix;
import org.apache.spark.mllib.linalg.distributed.BlockMatrix;

/**
 * Times our product and Spark's own in turn, on all cores of this machine. Arguments, all optional:
 * the side of the matrices, that of their blocks, the rounds, the partitions, and the density of
 * the blocks of {@code a}.
 */
final class MultiplyBenchmark {
  private record Way(String name, Callable<BlockMatrix> product) {}

  private MultiplyBenchmark() {}

  public static void main(String[] arguments) throws Exception {
    int cores = Runtime.getRuntime().availableProcessors();
    int side = (int) argument(arguments, 0, 4096);
    int block = (int) argument(arguments, 1, 1024);
    int rounds = (int) argument(arguments, 2, 5);
    int partitions = (int) argument(arguments, 3, 2 * cores);
    double density = argument(arguments, 4, 1);
    try (JavaSparkContext spark = new JavaSparkContext(Loopback.conf("local[" + cores + "]"))) {
      Grid grid = new Grid(side, side, block, block);
      BlockMatrix a = random(spark, grid, partitions, density, 0);
      BlockMatrix b = random(spark, grid, partitions, 1, 1L << 32);
      System.out.printf(
          "%dx%d in blocks of %d, density of a %s, %d partitions, %d cores%n",
          side, side, block, density, partitions, cores);
      check(a, b);

      List<Way> ways = ways(a, b);
      double[][] seconds = new double[ways.size()][rounds];
      // The first round only warms up.
      for (int round = -1; round < rounds; round++) {
        for (int way = 0; way < ways.size(); way++) {
          System.gc();
          long start = System.nanoTime();
          ways.get(way).product.call().blocks().count();
          seconds[way][Math.max(0, round)] = (System.nanoTime() - start) / 1e9;
        }
      }
      for (int way = 0; way < ways.size(); way++) {
        double[] times = seconds[way];
        Arrays.sort(times);
        System.out.printf(
            "%-28s %6.2f s (%.2f to %.2f), %.2f times Jetblast's%n",
            ways.get(way).name,
            times[rounds / 2],
            times[0],
            times[rounds - 1],
            times[rounds / 2] / seconds[0][rounds / 2]);
      }
    }
  }

  /** Jetblast, then Spark with each BLAS that it would pick on some machine, best first. */
  private static List<Way> ways(BlockMatrix a, BlockMatrix b) throws ReflectiveOperationException {
    List<Way> ways = new ArrayList<>();
    ways.add(new Way("Jetblast on " + Device.best().id(), () -> SparkBlas.multiply(a, b)));
    // Spark picks once for each process and has no setting for its choice, so it is overwritten.
    Field choice = BLAS$.class.getDeclaredField("_nativeBLAS");
    choice.setAccessible(true);
    for (String name : List.of("JNIBLAS", "VectorBLAS", "Java11BLAS")) {
      try {
        Method getInstance =
            Class.forName("dev.ludovic.netlib.blas." + name).getMethod("getInstance");
        getInstance.setAccessible(true);
        Object peer = getInstance.invoke(null);
        ways.add(
            new Way(
                "Spark with " + peer.getClass().getSimpleName(),
                () -> {
                  choice.set(null, peer);
                  return a.multiply(b);
                }));
      } catch (LinkageError absent) {
        System.out.println(name + " is missing: " + absent);
      }
    }
    return ways;
  }

  private static double argument(String[] arguments, int index, double otherwise) {
    return index < arguments.length ? Double.parseDouble(arguments[index]) : otherwise;
  }

  private static BlockMatrix random(
      JavaSparkContext spark, Grid grid, int partitions, double density, long seed) {
    int across = grid.columnBlocks();
    var blocks =
        spark
            .parallelize(IntStream.range(0, grid.rowBlocks() * across).boxed().toList(), partitions)
            .map(
                index -> {
                  int height = grid.height(index / across);
                  int width = grid.width(index % across);
                  Random random = new Random(seed + index);
                  return Samples.at(
                      index / across,
                      index % across,
                      density < 1
                          ? SparseMatrix.sprand(height, width, density, random)
                          : DenseMatrix.rand(height, width, random));
                })
            .cache();
    blocks.count();
    return new BlockMatrix(
        blocks.rdd(), grid.rowsPerBlock(), grid.columnsPerBlock(), grid.rows(), grid.columns());
  }

  private static void check(BlockMatrix a, BlockMatrix b) {
    double[] ours = SparkBlas.multiply(a, b).toLocalMatrix().toArray();
    double[] theirs = a.multiply(b).toLocalMatrix().toArray();
    for (int index = 0; index < ours.length; index++) {
      // No value is negative, so a sum bounds its own rounding.
      if (!(Math.abs(ours[index] - theirs[index]) <= Math.ulp(1.0) * a.numCols() * theirs[index])) {
        throw new AssertionError("the products differ at element " + index);
      }
    }
  }
}
