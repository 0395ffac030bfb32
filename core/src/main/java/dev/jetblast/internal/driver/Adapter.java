package dev.jetblast.internal.driver;

import java.util.Optional;

/** A device that a back end has found but not yet opened. */
public interface Adapter {
  DeviceTraits traits();

  /** Makes a context on the device. */
  Driver open();

  /** Whether the device works in the host's memory, and so is slower than a GPU with its own. */
  default boolean isIntegrated() {
    return false;
  }

  /** Names the device, driver and version, unless the conformance suite has passed on them. */
  default Optional<String> unprovenDriver() {
    return Optional.empty();
  }
}
