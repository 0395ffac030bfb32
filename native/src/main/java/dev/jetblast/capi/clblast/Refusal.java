package dev.jetblast.capi.clblast;

/** Ends a call with a status that says all there is to say. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int status;

  Refusal(int status) {
    super("status " + status, null, false, false);
    this.status = status;
  }

  static void require(boolean condition, int status) {
    if (!condition) {
      throw new Refusal(status);
    }
  }
}
