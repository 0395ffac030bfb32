package dev.jetblast.internal.store;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Reports trouble that costs speed but not the result. */
public final class Warnings {
  private static final Set<Object> REPORTED = ConcurrentHashMap.newKeySet();

  private Warnings() {}

  /** Logs the message, unless this process has already warned of the same subject. */
  public static void once(Object subject, String message) {
    if (REPORTED.add(subject)) {
      System.getLogger("dev.jetblast").log(System.Logger.Level.WARNING, message);
    }
  }
}
