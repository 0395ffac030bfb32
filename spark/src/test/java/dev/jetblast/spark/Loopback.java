package dev.jetblast.spark;

import org.apache.spark.SparkConf;

/** Settings for a Spark that no other machine can reach. */
final class Loopback {
  static final String ADDRESS = "127.0.0.1";

  private Loopback() {}

  static SparkConf conf(String master) {
    return new SparkConf()
        .setMaster(master)
        .setAppName("jetblast")
        .set("spark.driver.host", ADDRESS)
        .set("spark.driver.bindAddress", ADDRESS)
        .set("spark.ui.enabled", "false");
  }
}
