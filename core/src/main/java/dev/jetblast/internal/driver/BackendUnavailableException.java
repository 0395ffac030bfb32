package dev.jetblast.internal.driver;

/** Says, in words for the user, why a back end has no devices. */
public final class BackendUnavailableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BackendUnavailableException(String reason) {
    super(reason);
  }
}
