package dev.jetblast.conformance;

import static dev.jetblast.conformance.Arrangement.COMPACT;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.Device;
import dev.jetblast.ElementType;
import dev.jetblast.Internals;
import dev.jetblast.conformance.Half.Meaning;
import dev.jetblast.conformance.Half.Storage;
import dev.jetblast.conformance.Targets.Target;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.gpu.GpuExecutor;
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
      MatrixVectorTest.trsv(rig, 45, Storage.FULL);
      rig.repeat(3, _ -> StructuredProductTest.triangular(rig, true, true, 60));

      Half a = Half.of(rig, 90, Storage.PACKED, Meaning.HERMITIAN, rig.values());
      var x = rig.vector(90, 2, false, rig.values());
      var y = rig.vector(90, 1, false, rig.values());
      rig.blas.hemv(2, a.view().hermitian(), x.view(), 1, y.view());
      MatrixVectorTest.expectProduct(
          new Complex(2, 0), a::get, x.sample(), new Complex(1, 0), y.sample());

      var source = rig.matrix(50, 45, COMPACT.transposed(true), rig.values());
      var target = rig.matrix(50, 45, COMPACT, Rig.UNREAD);
      rig.blas.omatcopy(1, source.view(), target.view());
      target
          .sample()
          .forEach(
              (item, row, column) ->
                  target.sample().expect(0, row, column, source.sample().get(0, row, column), 1));

      Forced.on(rig, "gemm-small", 0);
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
    }
  }
}
