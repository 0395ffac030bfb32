package dev.jetblast.capi.call;

import dev.jetblast.Device;
import java.util.List;
import java.util.Objects;

/** What the environment says about calls on host memory. small/setting.c reads it too. */
public final class Environment {
  private Environment() {}

  /** The device that the user has named, or else {@code cpu}. */
  public static Device device() {
    String small = variable("JETBLAST_SMALL_CALLS");
    if (!List.of("", "c", "java").contains(small)) {
      throw new IllegalArgumentException("JETBLAST_SMALL_CALLS: '" + small + "' is not c or java");
    }
    return variable("JETBLAST_DEVICE").isBlank() ? Device.of("cpu") : Device.best();
  }

  private static String variable(String name) {
    return Objects.requireNonNullElse(System.getenv(name), "");
  }
}
