package dev.jetblast.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.mllib.linalg.DenseMatrix;
import org.apache.spark.mllib.linalg.Matrix;
import org.junit.jupiter.api.Test;
import scala.Tuple2;

class PairProductsTest extends LocalSpark {
  private static Tuple2<Integer, Tuple2<Matrix, Matrix>> pair(int key, Matrix a, Matrix b) {
    return new Tuple2<>(key, new Tuple2<>(a, b));
  }

  private static Tuple2<Integer, Matrix> bySpark(Tuple2<Integer, Tuple2<Matrix, Matrix>> pair) {
    Matrix b = pair._2()._2();
    return new Tuple2<>(
        pair._1(), pair._2()._1().multiply(new DenseMatrix(b.numRows(), b.numCols(), b.toArray())));
  }

  @Test
  void matchesSparkInOrderForMixedShapesAndForms() {
    Random random = new Random(2);
    int[] sizes = {1, 3, 8, 50};
    List<Tuple2<Integer, Tuple2<Matrix, Matrix>>> pairs = new ArrayList<>();
    // Enough that each partition takes several rounds.
    for (int item = 0; item < 8000; item++) {
      int depth = sizes[random.nextInt(sizes.length)];
      Matrix a = samples.any(sizes[random.nextInt(sizes.length)], depth);
      pairs.add(pair(item / 2, a, samples.any(depth, sizes[random.nextInt(sizes.length)])));
    }
    assertThat(SparkBlas.multiplyPairs(spark.parallelizePairs(pairs, 2)).collect())
        .isEqualTo(pairs.stream().map(PairProductsTest::bySpark).toList());
  }

  @Test
  void takesEmptyMatricesAndPartitionsAndKeepsThePartitioner() {
    JavaPairRDD<Integer, Tuple2<Matrix, Matrix>> pairs =
        spark
            .parallelizePairs(
                List.of(
                    pair(0, samples.dense(2, 0), samples.dense(0, 3)),
                    pair(1, samples.dense(0, 2), samples.dense(2, 3))))
            .partitionBy(new HashPartitioner(3));
    JavaPairRDD<Integer, Matrix> products = SparkBlas.multiplyPairs(pairs);
    assertThat(products.partitioner()).isEqualTo(pairs.partitioner());
    assertThat(products.collect())
        .containsExactly(
            new Tuple2<>(0, DenseMatrix.zeros(2, 3)), new Tuple2<>(1, DenseMatrix.zeros(0, 3)));
  }

  @Test
  void readsOnlyABoundedPartOfAPartition() {
    var pair = pair(0, samples.dense(32, 32), samples.dense(32, 32));
    AtomicInteger read = new AtomicInteger();
    Iterator<Tuple2<Integer, Tuple2<Matrix, Matrix>>> endless =
        Stream.generate(() -> pair).peek(_ -> read.incrementAndGet()).iterator();
    assertThat(new PairProducts<>(ExecutorDevices.queue(Map.of()), endless).next())
        .isEqualTo(bySpark(pair));
    assertThat(read.get()).isBetween(100, 1000);
  }

  @Test
  void namesThePairWhoseSizesDoNotAgree() {
    var pairs = spark.parallelizePairs(List.of(pair(7, samples.dense(2, 3), samples.dense(4, 5))));
    assertThatThrownBy(SparkBlas.multiplyPairs(pairs)::count)
        .hasRootCauseInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("the key 7 is 2x3 and 4x5");
  }
}
