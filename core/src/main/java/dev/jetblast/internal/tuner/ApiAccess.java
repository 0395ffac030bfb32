package dev.jetblast.internal.tuner;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.internal.device.ManagedQueue;
import dev.jetblast.internal.device.PhysicalDevice;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;

/** Reaches the two members of the API that the tuner needs and users must not see. */
final class ApiAccess {
  private ApiAccess() {}

  static PhysicalDevice physical(Device device) {
    try {
      Field field = Device.class.getDeclaredField("physical");
      field.setAccessible(true);
      return (PhysicalDevice) field.get(device);
    } catch (ReflectiveOperationException missing) {
      throw new LinkageError("Device has changed", missing);
    }
  }

  /** The routines on a queue that the device's own {@code open} did not make. */
  static Blas blas(Device device, ManagedQueue queue) {
    try {
      Constructor<Blas> constructor =
          Blas.class.getDeclaredConstructor(Device.class, ManagedQueue.class);
      constructor.setAccessible(true);
      return constructor.newInstance(device, queue);
    } catch (ReflectiveOperationException missing) {
      throw new LinkageError("Blas has changed", missing);
    }
  }
}
