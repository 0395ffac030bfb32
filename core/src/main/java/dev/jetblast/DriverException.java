package dev.jetblast;

/** A failure reported by CUDA or OpenCL, or a device that has run out of memory. */
public final class DriverException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The native function. */
  private final String call;

  /** The name of its error code. */
  private final String code;

  /** The compiler's output. */
  private final String compilerLog;

  /**
   * Describes a failed call.
   *
   * @param call the native function, such as {@code cuMemAlloc_v2}
   * @param code the name of its error code, such as {@code CUDA_ERROR_OUT_OF_MEMORY}
   * @param compilerLog what the kernel compiler printed; empty if the call was not a compile
   */
  public DriverException(String call, String code, String compilerLog) {
    this(call, code, compilerLog, "");
  }

  /**
   * Describes a failed call whose code does not tell the cause.
   *
   * @param call the native function
   * @param code the name of its error code
   * @param compilerLog what the kernel compiler printed; empty if the call was not a compile
   * @param cause the cause in words, which the message gives after the code; may be empty
   */
  public DriverException(String call, String code, String compilerLog, String cause) {
    super(
        call
            + " failed with "
            + code
            + (cause.isEmpty() ? "" : ": " + cause)
            + (compilerLog.isEmpty() ? "" : "\n" + compilerLog));
    this.call = call;
    this.code = code;
    this.compilerLog = compilerLog;
  }

  /** {@return the native function that failed} */
  public String call() {
    return call;
  }

  /** {@return the name of the error code} */
  public String code() {
    return code;
  }

  /** {@return what the kernel compiler printed; empty if the call was not a compile} */
  public String compilerLog() {
    return compilerLog;
  }
}
