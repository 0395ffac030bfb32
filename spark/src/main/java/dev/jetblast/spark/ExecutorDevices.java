package dev.jetblast.spark;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.resource.ResourceInformation;
import org.slf4j.LoggerFactory;

/** The queues of this executor: one for each device, shared by its tasks until the process ends. */
final class ExecutorDevices {
  private static final Map<Device, Blas> OPEN = new ConcurrentHashMap<>();

  private ExecutorDevices() {}

  /** The queue for a task that Spark has given these resources. */
  static Blas queue(Map<String, ResourceInformation> resources) {
    ResourceInformation gpus = resources.get("gpu");
    Device device =
        gpus == null || gpus.addresses().length == 0 ? Device.best() : at(gpus.addresses()[0]);
    return OPEN.computeIfAbsent(device, ExecutorDevices::open);
  }

  private static Device at(String address) {
    try {
      // The usual discovery scripts give the numbers of nvidia-smi.
      return Device.of(address.matches("[0-9]+") ? "cuda:" + address : address);
    } catch (IllegalArgumentException absent) {
      throw new IllegalArgumentException(
          "Spark assigned the GPU '" + address + "' to this task, but " + absent.getMessage(),
          absent);
    }
  }

  private static Blas open(Device device) {
    Blas blas = device.open();
    LoggerFactory.getLogger(SparkBlas.class).info("Opened {}", device);
    return blas;
  }
}
