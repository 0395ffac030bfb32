package dev.jetblast.spark;

import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** Tests on a Spark in this process, with two threads, that tries each task twice. */
abstract class LocalSpark {
  static JavaSparkContext spark;

  final Samples samples = new Samples(spark);

  @BeforeAll
  static void start() {
    spark = new JavaSparkContext(Loopback.conf("local[2,2]"));
  }

  @AfterAll
  static void stop() {
    spark.close();
  }
}
