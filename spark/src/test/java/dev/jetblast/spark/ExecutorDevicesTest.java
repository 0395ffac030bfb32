package dev.jetblast.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import java.util.Map;
import org.apache.spark.resource.ResourceInformation;
import org.junit.jupiter.api.Test;

class ExecutorDevicesTest {
  private static Blas assigned(String... addresses) {
    return ExecutorDevices.queue(Map.of("gpu", new ResourceInformation("gpu", addresses)));
  }

  @Test
  void opensEachAssignedDeviceOnce() {
    for (Device device : Device.all()) {
      Blas first = assigned(device.id(), "cpu");
      assertThat(first.device()).isSameAs(device);
      assertThat(assigned(device.id())).isSameAs(first);
    }
  }

  @Test
  void takesTheBestDeviceIfNoneIsAssigned() {
    assertThat(ExecutorDevices.queue(Map.of())).isSameAs(assigned(Device.best().id()));
  }

  @Test
  void readsANumberAsCudaAndNeverFallsBack() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> assigned("99"))
        .withMessageContaining("Spark assigned the GPU '99' to this task")
        .withMessageContaining("there is no device cuda:99");
  }
}
