package dev.jetblast.internal.driver;

/** A device that a back end has found but not yet opened. */
public interface Adapter {
  DeviceTraits traits();

  /** Makes a context on the device. */
  Driver open();
}
