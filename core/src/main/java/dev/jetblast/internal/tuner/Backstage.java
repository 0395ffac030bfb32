package dev.jetblast.internal.tuner;

import static java.util.Objects.requireNonNull;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.internal.operation.Executor;
import org.jspecify.annotations.Nullable;

/** What the API's package lends to the tuner without exporting it. */
public abstract class Backstage {
  /** Set as {@link Device} is initialised, so before anybody has a device to ask about. */
  private static @Nullable Backstage instance;

  public static void install(Backstage backstage) {
    instance = backstage;
  }

  static Backstage get() {
    return requireNonNull(instance);
  }

  protected abstract Target target(Device device);

  /** A queue of the device that hands its operations to another executor. */
  protected abstract Blas open(Device device, Executor executor);
}
