package dev.jetblast.capi.clblast;

/** Ends a call with a CLBlast status code. It needs no message or stack trace. */
final class StatusException extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int status;

  StatusException(int status) {
    super("status " + status, null, false, false);
    this.status = status;
  }

  static void require(boolean condition, int status) {
    if (!condition) {
      throw new StatusException(status);
    }
  }
}
