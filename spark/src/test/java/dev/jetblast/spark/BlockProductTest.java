package dev.jetblast.spark;

import static dev.jetblast.spark.Samples.assertSame;
import static dev.jetblast.spark.Samples.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.jetblast.Device;
import io.netty.util.internal.PlatformDependent;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.mllib.linalg.DenseMatrix;
import org.apache.spark.mllib.linalg.Matrix;
import org.apache.spark.mllib.linalg.SparseMatrix;
import org.apache.spark.mllib.linalg.distributed.BlockMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import scala.Tuple2;

class BlockProductTest extends LocalSpark {
  // Tasks run in this process, so they can report here even when they fail.
  private static final AtomicInteger COUNT = new AtomicInteger();

  @ParameterizedTest
  @CsvSource({
    "1, 1, 1, 1, 1, 1, 1",
    "10, 7, 9, 1024, 1024, 1024, 3",
    "96, 96, 96, 32, 32, 32, 1",
    "150, 131, 97, 48, 20, 33, 4",
    "30, 400, 25, 16, 24, 32, 5",
  })
  void matchesSparkWithSparseAndMissingBlocks(
      int m, int k, int n, int blockM, int blockK, int blockN, int partitions) {
    Samples.Maker maker = k > blockK ? samples::anyOrMissing : samples::dense;
    BlockMatrix a = samples.blocks(new Grid(m, k, blockM, blockK), partitions, maker);
    BlockMatrix b = samples.blocks(new Grid(k, n, blockK, blockN), 1, maker);
    assertSame(SparkBlas.multiply(a, b), a.multiply(b));
  }

  @Test
  void matchesSparkOnFractionsWithinRounding() {
    int depth = 300;
    BlockMatrix a = samples.blocks(new Grid(depth, 70, 64, 64), 4, samples::fractions);
    double[] expected = a.transpose().multiply(a).toLocalMatrix().toArray();
    // Each term is below 1, and each side may be off by the depth times the unit roundoff.
    assertThat(SparkBlas.multiply(a.transpose(), a).toLocalMatrix().toArray())
        .containsExactly(expected, within(Math.ulp(1.0) * depth * depth));
  }

  @Test
  void resultServesFurtherOperations() {
    BlockMatrix a = samples.blocks(new Grid(50, 50, 16, 16), 2, samples::any);
    BlockMatrix square = SparkBlas.multiply(a, a);
    square.validate();
    assertSame(SparkBlas.multiply(square.add(a), square), square.add(a).multiply(a.multiply(a)));
  }

  @Test
  void addsDuplicateBlocksAsSparkDoes() {
    BlockMatrix a =
        samples.of(
            new Grid(8, 8, 8, 8),
            2,
            List.of(at(0, 0, samples.dense(8, 8)), at(0, 0, samples.dense(8, 8))));
    assertSame(SparkBlas.multiply(a, a), a.multiply(a));
  }

  @Test
  void givesNoBlocksWhereNoneMeet() {
    BlockMatrix a = samples.of(new Grid(8, 8, 4, 4), 8, List.of(at(0, 1, samples.dense(4, 4))));
    assertSame(SparkBlas.multiply(a, a), samples.of(new Grid(8, 8, 4, 4), 1, List.of()));
  }

  @Test
  void padsAnEdgeBlockThatStopsShort() {
    Matrix thin =
        new SparseMatrix(6, 7, new int[] {0, 1, 1, 1, 1, 1, 1, 1}, new int[] {2}, new double[] {3});
    BlockMatrix a =
        samples.of(new Grid(8, 8, 8, 8), 1, List.of(at(0, 0, samples.dense(7, 5)), at(0, 0, thin)));
    DenseMatrix whole = new DenseMatrix(8, 8, new double[64]);
    for (Tuple2<?, Matrix> entry : a.blocks().toJavaRDD().collect()) {
      for (int row = 0; row < entry._2().numRows(); row++) {
        for (int column = 0; column < entry._2().numCols(); column++) {
          whole.values()[column * 8 + row] += entry._2().apply(row, column);
        }
      }
    }
    assertThat(SparkBlas.multiply(a, a).toLocalMatrix()).isEqualTo(whole.multiply(whole));
  }

  @Test
  void absentEntriesDoNotMeetInfinities() {
    double infinity = Double.POSITIVE_INFINITY;
    Grid grid = new Grid(2, 2, 2, 2);
    BlockMatrix identity = samples.of(grid, 1, List.of(at(0, 0, SparseMatrix.speye(2))));
    DenseMatrix values = new DenseMatrix(2, 2, new double[] {infinity, 1, 2, 3});
    BlockMatrix infinite = samples.of(grid, 1, List.of(at(0, 0, values)));
    assertThat(SparkBlas.multiply(identity, infinite).toLocalMatrix().toArray())
        .containsExactly(infinity, 1, 2, 3);
    assertThat(SparkBlas.multiply(infinite, identity).toLocalMatrix().toArray())
        .containsExactly(infinity, 1, 2, 3);
  }

  @Test
  void retriedTaskGivesTheSameBitsAndFreesItsSums() throws JMException {
    BlockMatrix a = samples.blocks(new Grid(1024, 64, 256, 16), 1, samples::fractions);
    BlockMatrix product = SparkBlas.multiply(a, a.transpose());
    var undisturbed = Samples.collect(product);
    COUNT.set(0);
    // This map runs in the multiplying task, which fails with 15 sums not yet downloaded.
    JavaRDD<Tuple2<Tuple2<Object, Object>, Matrix>> failing =
        product
            .blocks()
            .toJavaRDD()
            .map(
                block -> {
                  if (TaskContext.get().attemptNumber() == 0) {
                    COUNT.incrementAndGet();
                    throw new IllegalStateException("the first attempt fails");
                  }
                  return block;
                });
    long before = nativeBytes();
    var retried = Samples.collect(new BlockMatrix(failing.rdd(), 256, 256, 1024, 1024));

    assertThat(COUNT).hasValue(1);
    assertThat(retried).hasSize(16).isEqualTo(undisturbed);
    if (Device.best().id().equals("cpu")) {
      long sumBytes = 1024 * 1024 * Double.BYTES;
      // Each attempt reuses the blocks of the run before it, unless that one has kept them.
      assertThat(nativeBytes() - before).isLessThan(sumBytes / 4);
    }
  }

  /**
   * The JVM's tracking of native memory counts the buffers of {@code cpu} as "Other", along with
   * the pool that Spark's network layer grows by 4 MiB at a time.
   */
  private static long nativeBytes() throws JMException {
    Object summary =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "vmNativeMemory",
                new Object[] {new String[] {"summary", "scale=b"}},
                new String[] {String[].class.getName()});
    Matcher other = Pattern.compile("Other \\(reserved=(\\d+)").matcher(summary.toString());
    assertThat(other.find()).as("%s", summary).isTrue();
    return Long.parseLong(other.group(1)) - PlatformDependent.usedDirectMemory();
  }

  @Test
  void refusesSizesThatDoNotAgree() {
    BlockMatrix a = samples.blocks(new Grid(4, 6, 2, 3), 1, samples::dense);
    BlockMatrix b = samples.blocks(new Grid(6, 4, 2, 2), 1, samples::dense);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SparkBlas.multiply(a, a))
        .withMessageContaining("a is 4x6 and b is 4x6");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SparkBlas.multiply(a, b))
        .withMessage("a has 3 columns per block, but b has 2 rows per block");
    BlockMatrix huge = samples.of(new Grid(50_000, 50_000, 50_000, 50_000), 1, List.of());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SparkBlas.multiply(huge, huge))
        .withMessageContaining("50000x50000 would take 2 GiB");
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0, 3, 4, 'block (0, 0) of b is 3x4, but its place is 4x4'",
    "1, 1, 2, 3, 'block (1, 1) of b is 2x3, but its place is 2x2'",
    "2, 0, 4, 4, 'block (2, 0) of b lies outside its 2x2 blocks'",
    "0, -1, 4, 4, 'block (0, -1) of b lies outside its 2x2 blocks'",
  })
  void refusesABlockThatDoesNotFit(int row, int column, int height, int width, String message) {
    Grid grid = new Grid(6, 6, 4, 4);
    BlockMatrix a = samples.blocks(grid, 1, samples::dense);
    BlockMatrix b = samples.of(grid, 1, List.of(at(row, column, samples.dense(height, width))));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> SparkBlas.multiply(a, b))
        .withMessage(message);
  }

  @Test
  void failsIfTheBlocksChangeBetweenJobs() {
    COUNT.set(0);
    var moving =
        spark
            .parallelize(List.of(0), 1)
            .map(_ -> at(0, COUNT.getAndIncrement(), DenseMatrix.eye(2)));
    BlockMatrix a = new BlockMatrix(moving.rdd(), 2, 2, 2, 8);
    BlockMatrix b = samples.blocks(new Grid(8, 2, 2, 2), 1, samples::dense);
    assertThatThrownBy(SparkBlas.multiply(a, b)::toLocalMatrix)
        .hasMessageContaining("a has other blocks each time");
  }
}
