package dev.jetblast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jetblast.internal.device.GpuDevice;
import dev.jetblast.internal.driver.Adapter;
import dev.jetblast.internal.driver.DeviceTraits;
import dev.jetblast.internal.driver.Driver;
import dev.jetblast.internal.gpu.RecordingDriver;
import dev.jetblast.tuning.Tuner;
import org.junit.jupiter.api.Test;

class SinglePrecisionDeviceTest {
  private record Single(DeviceTraits traits) implements Adapter {
    @Override
    public Driver open() {
      return new RecordingDriver(traits);
    }
  }

  @Test
  void doublesAreRefusedWithTheReasonAndTheRestRuns() {
    DeviceTraits traits =
        new DeviceTraits(
            DeviceTraits.Language.OPENCL,
            "phone",
            "ARM",
            "",
            true,
            1L << 32,
            8,
            0,
            256,
            32 << 10,
            1 << 20,
            false,
            1L << 32,
            false);
    Device device = Device.from(new GpuDevice("opencl:9", new Single(traits)));
    try (Blas blas = device.open()) {
      var x = blas.allocate(ElementType.F32, 9).asVector();
      assertThatIllegalArgumentException()
          .isThrownBy(() -> blas.allocate(ElementType.C64, 1))
          .withMessageContaining("no double precision");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> blas.dsdot(x, x))
          .withMessageContaining("no double precision");
      blas.scal(2, x);
    }
    assertThat(Tuner.of(device).routines("axpy").kernels())
        .extracting(kernel -> kernel.conditions().get("precision"))
        .containsOnly("F16", "BF16", "F32", "C32");
  }
}
