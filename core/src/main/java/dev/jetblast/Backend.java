package dev.jetblast;

import dev.jetblast.internal.device.Discovery;
import java.util.Locale;

/** A kind of device. Later releases may add kinds. */
public enum Backend {
  /** NVIDIA GPUs through the CUDA driver and NVRTC; ids are {@code cuda:N}. */
  CUDA,
  /** Any OpenCL 1.2 device; ids are {@code opencl:N}. */
  OPENCL,
  /** The host's cores; the id is {@code cpu}. */
  CPU;

  static Backend ofId(String id) {
    for (Backend backend : values()) {
      if (id.startsWith(backend.prefix())) {
        return backend;
      }
    }
    throw new IllegalArgumentException(
        "'" + id + "' is not a device id; use cpu, opencl:N or cuda:N");
  }

  Discovery discover() {
    return Discovery.of(prefix());
  }

  private String prefix() {
    return name().toLowerCase(Locale.ROOT);
  }
}
