package dev.jetblast.internal.tuner;

import java.util.List;
import java.util.Optional;

/**
 * How a request ended.
 *
 * @param seconds the time of one call, if that was asked for
 */
public record Reply(Status status, double seconds, String detail) {
  /** Drivers and the JVM write to a worker's output too. */
  private static final String MARK = "jetblast-reply\t";

  static final Reply DONE = new Reply(Status.DONE, 0, "");

  /** After any but the first two the worker is replaced, since its memory may be corrupt. */
  public enum Status {
    DONE,
    /** The compiled kernel needs more registers than its group has. */
    TOO_MANY_REGISTERS,
    WRONG,
    /** An exception, or the end of the process. */
    FAILED,
    HUNG
  }

  Reply(Status status, String detail) {
    this(status, 0, detail);
  }

  public boolean isDone() {
    return status == Status.DONE;
  }

  static Optional<Reply> parse(String line) {
    int start = line.indexOf(MARK);
    if (start < 0) {
      return Optional.empty();
    }
    List<String> fields = List.of(line.substring(start + MARK.length()).split("\t", 3));
    return Optional.of(
        new Reply(Status.valueOf(fields.get(0)), Double.parseDouble(fields.get(1)), fields.get(2)));
  }

  String line() {
    return MARK + status + "\t" + seconds + "\t" + detail.replaceAll("\\s*\\R\\s*", " | ");
  }
}
