package dev.jetblast.conformance;

import static dev.jetblast.conformance.Arrangements.COMPACT;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.Internals;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.gpu.GpuExecutor;
import dev.jetblast.internal.trial.Call;
import dev.jetblast.internal.trial.Trial;
import java.lang.reflect.Proxy;

/**
 * A real device passed off as a poor one: small groups, little local memory, three groups to a
 * launch, and none of NVIDIA's instructions.
 */
class SmallDeviceTest {
  static Blas diminished(Blas real) {
    Driver driver = Internals.gpu(real).context().driver();
    DeviceTraits traits =
        new DeviceTraits(
            driver.traits().language(),
            "small",
            "",
            "",
            true,
            1L << 30,
            2,
            0,
            32,
            8192,
            3,
            true,
            1L << 30,
            false);
    Driver poor =
        (Driver)
            Proxy.newProxyInstance(
                Driver.class.getClassLoader(),
                new Class<?>[] {Driver.class},
                (_, method, arguments) ->
                    method.getName().equals("traits") ? traits : method.invoke(driver, arguments));
    return Internals.open(GpuExecutor.create(Internals.untuned(poor)));
  }

  @OnEveryAccelerator
  void theKernelsThatShareMemoryFitAndAreRight(Device device) {
    try (Blas real = device.open();
        Rig rig = new Rig(new Target(device, ElementType.C32), diminished(real))) {
      GemmTest.realProduct(rig, 2, 70, 37, 19, COMPACT, COMPACT, COMPACT);
      rig.check("trsv", 45, 1, 1, 1);
      rig.repeat(3, _ -> rig.check("trsm", 60, 33, 1, 1));
      rig.check("hpmv", 90, 1, 1, 1);
      try (Trial trial =
          Trial.of(diminished(real), Call.parse("omatcopy C32 50x45 a-transposed"))) {
        rig.check(trial);
      }
      Forced.on(rig, "gemm-batch", 0);
      GemmTest.realProduct(rig, 99, 5, 6, 7, COMPACT, COMPACT, COMPACT);
      rig.verify();
    }
  }

  /** Without tensor cores, the portable kernel writes the parts of a 16-bit product in F32. */
  @OnEveryAccelerator
  void aDeepProductIsSplit(Device device) {
    try (Blas real = device.open();
        Rig rig = new Rig(new Target(device, ElementType.F16), diminished(real))) {
      rig.repeat(3, _ -> GemmTest.realProduct(rig, 1, 19, 18, 1100, COMPACT, COMPACT, COMPACT));
      rig.repeat(2, _ -> rig.check("syrk", 13, 1, 2100, 1));
    }
  }
}
