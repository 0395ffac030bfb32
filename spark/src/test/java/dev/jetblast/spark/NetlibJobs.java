package dev.jetblast.spark;

import breeze.linalg.DenseMatrix;
import breeze.linalg.DenseMatrix$mcD$sp;
import breeze.linalg.DenseVector;
import breeze.linalg.eigSym;
import breeze.linalg.operators.HasOps$;
import breeze.linalg.svd;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.ml.classification.MultilayerPerceptronClassifier;
import org.apache.spark.ml.feature.PCA;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.recommendation.ALS;
import org.apache.spark.ml.regression.LinearRegression;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * Plain uses of Breeze and Spark ML, which know nothing of Jetblast. Each job returns numbers from
 * its result that do not depend on the signs of eigenvectors.
 */
final class NetlibJobs {
  private static final int FEATURES = 400;
  private static final int PARTITIONS = 4;

  private NetlibJobs() {}

  /** Java has to name the implementations that Scala finds for {@code a * b} and {@code a \ b}. */
  @SuppressWarnings("unchecked")
  static Map<String, Supplier<double[]>> ofBreeze() {
    DenseMatrix<Object> a = random(1000);
    DenseMatrix<Object> small = random(400);
    DenseMatrix<Object> symmetric = random(400);
    double[] values = values(symmetric);
    Arrays.setAll(values, at -> values[Math.min(at, at % 400 * 400 + at / 400)]);
    var operators = HasOps$.MODULE$;
    Map<String, Supplier<double[]>> jobs = new LinkedHashMap<>();
    jobs.put("multiply", () -> values(operators.impl_OpMulMatrix_DMD_DMD_eq_DMD().apply(a, a)));
    DenseMatrix<Object> b = new DenseMatrix$mcD$sp(1000, 10, noise(10_000, 1));
    jobs.put("solve", () -> values(operators.impl_OpSolveMatrixBy_DMD_DMD_eq_DMD().apply(a, b)));
    jobs.put(
        "eigSym",
        () -> {
          var result = eigSym.EigSym_DM_Impl$.MODULE$.apply(symmetric);
          return magnitudes(result.eigenvalues(), result.eigenvectors());
        });
    jobs.put(
        "svd",
        () -> {
          var result = svd.Svd_DM_Impl$.MODULE$.apply(small);
          return magnitudes(result.singularValues(), result.leftVectors());
        });
    return jobs;
  }

  private static DenseMatrix<Object> random(int size) {
    return new DenseMatrix$mcD$sp(size, size, noise(size * size, size));
  }

  private static double[] noise(int length, long seed) {
    return new SplittableRandom(seed).doubles(length, -1, 1).toArray();
  }

  private static double[] values(DenseMatrix<Object> matrix) {
    return (double[]) matrix.data();
  }

  /** Each vector times its value. */
  private static double[] magnitudes(DenseVector<Object> values, DenseMatrix<Object> vectors) {
    double[] result = values(vectors);
    double[] factors = (double[]) values.data();
    Arrays.setAll(result, at -> Math.abs(result[at] * factors[at / vectors.rows()]));
    return result;
  }

  static Map<String, Supplier<double[]>> ofSpark(SparkSession spark) {
    Dataset<Row> ratings =
        table(
            spark,
            200_000,
            StructType.fromDDL("user int, item int, rating float"),
            NetlibJobs::rating);
    Dataset<Row> samples =
        table(
            spark,
            10_000,
            StructType.fromDDL("label double").add("features", SQLDataTypes.VectorType()),
            NetlibJobs::sample);
    Map<String, Supplier<double[]>> jobs = new LinkedHashMap<>();
    jobs.put(
        "ALS",
        () -> {
          ALS als = new ALS().setRank(64).setMaxIter(3).setSeed(1).setNumBlocks(2);
          Row first = als.fit(ratings).userFactors().where("id = 0").first();
          return first.<Float>getList(1).stream().mapToDouble(Float::doubleValue).toArray();
        });
    jobs.put("regression", () -> new LinearRegression().fit(samples).coefficients().toArray());
    jobs.put(
        "PCA",
        () ->
            Arrays.stream(new PCA().setK(5).setInputCol("features").fit(samples).pc().toArray())
                .map(Math::abs)
                .toArray());
    jobs.put(
        "perceptron",
        () ->
            new MultilayerPerceptronClassifier()
                .setLayers(new int[] {FEATURES, 128, 2})
                .setMaxIter(5)
                .setSeed(1)
                .fit(samples)
                .weights()
                .toArray());
    return jobs;
  }

  private static Row rating(int index) {
    SplittableRandom random = new SplittableRandom(index);
    int user = index % 2000;
    int item = random.nextInt(1000);
    return RowFactory.create(user, item, (float) (user % 5 * (item % 3) + random.nextDouble()));
  }

  private static Row sample(int index) {
    double[] features = noise(FEATURES, index);
    Arrays.setAll(features, at -> features[at] * (at < 5 ? 7 - at : 1));
    return RowFactory.create(features[0] + features[9] > 0 ? 1.0 : 0.0, Vectors.dense(features));
  }

  private static Dataset<Row> table(
      SparkSession spark, int rows, StructType schema, Function<Integer, Row> row) {
    List<Integer> indices = IntStream.range(0, rows).boxed().toList();
    var rdd =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(indices, PARTITIONS)
            .map(row);
    return spark.createDataFrame(rdd, schema).cache();
  }
}
