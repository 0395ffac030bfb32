package dev.jetblast.spark;

import static dev.jetblast.spark.Samples.assertSame;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetblast.Backend;
import dev.jetblast.Device;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.mllib.linalg.DenseMatrix;
import org.apache.spark.mllib.linalg.Matrix;
import org.apache.spark.mllib.linalg.distributed.BlockMatrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import scala.Tuple2;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "the discovery script needs a shell")
@EnabledIfSystemProperty(named = "jetblast.cluster", matches = "true")
class ClusterTest {
  @Test
  @Timeout(600)
  void executorProcessesUseTheirAssignedDevicesAndOneMayDie(@TempDir Path folder) throws Exception {
    // With only OpenCL on the CPU here, this is a device that no task would pick by itself.
    Device other = Device.all().getFirst();
    String address =
        other.backend() == Backend.CUDA ? other.id().substring("cuda:".length()) : other.id();
    SparkConf conf =
        Loopback.conf("")
            .set("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .set("spark.local.dir", folder.toString())
            .set("spark.shuffle.io.maxRetries", "0")
            .set("spark.executor.cores", "1")
            .set("spark.executor.resource.gpu.amount", "1")
            .set("spark.executor.resource.gpu.discoveryScript", "./discover")
            .set("spark.task.resource.gpu.amount", "1");
    try (BareCluster cluster = new BareCluster(folder, conf)) {
      List<Process> executors =
          List.of(cluster.startExecutor("1", address), cluster.startExecutor("2", "cpu"));
      // The driver is listed among the executors.
      while (cluster.spark.sc().statusTracker().getExecutorInfos().length < 3) {
        assertThat(executors)
            .as("%s%n%s", cluster.log("1"), cluster.log("2"))
            .allMatch(Process::isAlive);
        Thread.sleep(100);
      }

      Samples samples = new Samples(cluster.spark);
      BlockMatrix a = samples.blocks(new Grid(288, 288, 72, 72), 4, samples::anyOrMissing);
      BlockMatrix product = SparkBlas.multiply(a, a);
      BlockMatrix expected = a.multiply(a);
      assertSame(product, expected);

      Matrix left = samples.dense(72, 72);
      var pair = new Tuple2<>("key", new Tuple2<>(left, left));
      assertThat(
              SparkBlas.multiplyPairs(cluster.spark.parallelizePairs(List.of(pair, pair), 2))
                  .values()
                  .collect())
          .hasSize(2)
          .containsOnly(left.multiply((DenseMatrix) left));

      // The process dies in a multiplying task, and takes its part of the shuffle with it.
      var fatal =
          product
              .blocks()
              .toJavaRDD()
              .map(
                  block -> {
                    if (SparkEnv.get().executorId().equals("2")) {
                      Runtime.getRuntime().halt(9);
                    }
                    return block;
                  });
      assertSame(new BlockMatrix(fatal.rdd(), 72, 72, 288, 288), expected);
      assertThat(executors.getLast().waitFor()).isEqualTo(9);

      assertOpenedOnce(cluster.log("1"), other);
      assertOpenedOnce(cluster.log("2"), Device.of("cpu"));
    }
  }

  private static void assertOpenedOnce(List<String> log, Device device) {
    assertThat(log)
        .filteredOn(line -> line.contains("SparkBlas: Opened"))
        .singleElement()
        .asString()
        .endsWith(device.toString());
  }
}
