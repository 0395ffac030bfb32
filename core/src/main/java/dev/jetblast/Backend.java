package dev.jetblast;

/** A kind of device. Later releases may add kinds. */
public enum Backend {
  /** NVIDIA GPUs through the CUDA driver and NVRTC; ids are {@code cuda:N}. */
  CUDA,
  /** Any OpenCL 1.2 device; ids are {@code opencl:N}. */
  OPENCL,
  /** The host's cores; the id is {@code cpu}. */
  CPU
}
