package dev.jetblast.internal.driver;

/**
 * What a device is and can do.
 *
 * @param computeCapability ten times the major plus the minor version on NVIDIA; 0 elsewhere
 * @param sharedBytes the most shared (local) memory that one group can have
 * @param mostGroups the most groups of {@link #MOST_THREADS} threads in one launch
 * @param largestAllocation the most bytes that the driver promises for one buffer; NVIDIA's OpenCL
 *     serves more
 * @param watchdog whether the system may reset the device when one launch runs for seconds
 */
public record DeviceTraits(
    Language language,
    String name,
    String vendor,
    String driverVersion,
    boolean gpu,
    long memoryBytes,
    int computeUnits,
    int computeCapability,
    int groupThreads,
    int sharedBytes,
    long mostGroups,
    boolean doubles,
    long largestAllocation,
    boolean watchdog) {

  /** The largest group of a portable kernel: the limit of AMD's and many mobile GPUs. */
  public static final int MOST_THREADS = 256;

  /** The dialect that kernels are compiled in. */
  public enum Language {
    CUDA,
    OPENCL
  }

  /** Whether it is an A100, H100 or B200 class GPU; on others FP64 tensor cores gain nothing. */
  public boolean hasFastDoubleTensorCores() {
    return computeCapability == 80 || computeCapability == 90 || computeCapability == 100;
  }

  /** The default group size, a power of two. */
  public int threads() {
    return Integer.highestOneBit(Math.min(groupThreads, MOST_THREADS));
  }
}
