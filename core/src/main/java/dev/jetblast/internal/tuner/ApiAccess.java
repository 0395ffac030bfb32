package dev.jetblast.internal.tuner;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.internal.device.ManagedQueue;
import dev.jetblast.internal.device.PhysicalDevice;
import java.lang.reflect.AccessibleObject;
import java.util.concurrent.Callable;

/** Reaches the three package-private members of the API that the tuner needs. */
final class ApiAccess {
  private ApiAccess() {}

  static PhysicalDevice physical(Device device) {
    return (PhysicalDevice) get(() -> open(Device.class.getDeclaredField("physical")).get(device));
  }

  static Device device(PhysicalDevice physical) {
    return (Device)
        get(
            () ->
                open(Device.class.getDeclaredMethod("from", PhysicalDevice.class))
                    .invoke(null, physical));
  }

  /** The routines on a queue that the device's own {@code open} did not make. */
  static Blas blas(Device device, ManagedQueue queue) {
    Class<?>[] parameters = {Device.class, ManagedQueue.class};
    return get(
        () -> open(Blas.class.getDeclaredConstructor(parameters)).newInstance(device, queue));
  }

  private static <T extends AccessibleObject> T open(T member) {
    member.setAccessible(true);
    return member;
  }

  private static <T> T get(Callable<T> access) {
    try {
      return access.call();
    } catch (Exception missing) {
      throw new LinkageError("a member of the API has changed", missing);
    }
  }
}
