package dev.jetblast.proofs;

import dev.jetblast.Device;
import dev.jetblast.Programs;
import dev.jetblast.conformance.Targets;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.platform.console.ConsoleLauncher;

/**
 * The POM has PoCL compile with little optimisation. In this test's own JVM it unrolls, vectorises
 * and runs all its passes, as it does for users. It is only spared the two copies of each kernel.
 */
@Order(2)
@EnabledIfEnvironmentVariable(named = "POCL_EXTRA_BUILD_FLAGS", matches = ".*ROLLED_LOOPS.*")
class OptimisedKernelsTest {
  /** About one for each family of kernels that a processor runs by default. */
  private static final String ROUTINES =
      "axpy,nrm2,omatcopy,im2col,softmax,gemv,gbmv,ger,her2,trsv,gemm,herk,gemm-grouped,trsm,getrf,potrs,geqrf";

  @Test
  void routinesAreRightWithTheDriversOwnSettings() throws Exception {
    Device device =
        Targets.accelerators().stream()
            .filter(one -> !one.isGpu())
            .findFirst()
            .orElseGet(Assumptions::abort);
    Programs.runTests(
        Map.of("JETBLAST_DEVICE", device.id()),
        ".*\\.RoutinesTest",
        "-Djetblast.llvm=-force-attribute=run:noinline",
        "-Djetblast.sample=true",
        "-Djetblast.routines=" + ROUTINES,
        "-Djetblast.seed=" + Long.getLong("jetblast.seed", 0),
        ConsoleLauncher.class.getName());
  }
}
