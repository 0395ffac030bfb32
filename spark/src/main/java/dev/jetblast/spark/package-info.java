/** Matrix products on Apache Spark; see {@link dev.jetblast.spark.SparkBlas}. */
@NullMarked
package dev.jetblast.spark;

import org.jspecify.annotations.NullMarked;
