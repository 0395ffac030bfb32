package dev.jetblast.conformance;

import static dev.jetblast.ElementType.F32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jetblast.Backend;
import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.Internals;
import dev.jetblast.internal.driver.Arguments;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.driver.TensorMap;
import java.util.stream.IntStream;

/** The driver can pass a tensor map to a kernel that runs in clusters. */
class TensorMapTest {
  /** Each block of a cluster fetches the line that its rank names. */
  private static final String SOURCE =
      """
      struct alignas(64) Map { char bytes[128]; };
      extern "C" __global__ __cluster_dims__(2) void run(const __grid_constant__ Map map, float* out) {
        __shared__ alignas(1024) float line[32];
        __shared__ unsigned long long arrival;
        unsigned barrier = __cvta_generic_to_shared(&arrival), to = __cvta_generic_to_shared(line), rank;
        asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
        asm volatile("mbarrier.init.shared.b64 [%0], 1; fence.proxy.async;"
                     "mbarrier.arrive.expect_tx.shared.b64 _, [%0], 128;"
                     "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
                     " [%1], [%2, {0, %3, 0}], [%0];"
                     "{ .reg .pred done; WAIT: mbarrier.try_wait.parity.shared.b64 done, [%0], 0;"
                     " @!done bra WAIT; }"
                     :: "r"(barrier), "r"(to), "l"(&map), "r"(rank) : "memory");
        for (int index = 0; index < 32; index++) out[32 * blockIdx.x + index] = line[index];
      }
      """;

  @OnEveryAccelerator
  void aClusterReadsThroughATensorMap(Device device) {
    assumeTrue(device.backend() == Backend.CUDA && device.features().contains("sm_90"));
    try (Blas blas = device.open()) {
      double[] values = IntStream.range(0, 64).asDoubleStream().toArray();
      var output = blas.allocate(F32, 64);
      Driver driver = Internals.gpu(blas).context().driver();
      Arguments arguments = new Arguments();
      driver.addTensorMap(
          arguments,
          new TensorMap(blas.upload(F32, values).handle(), 4, 32, 2, 1, 128, 256, 32, 1));
      arguments.addLong(output.handle());
      Driver.Kernel kernel = driver.compile("lines.cu", SOURCE, 0);
      driver.launch(blas.queueHandle(), kernel, 2, 1, 0, arguments);
      driver.unload(kernel);
      assertThat(output.toDoubleArray()).isEqualTo(values);
    }
  }
}
