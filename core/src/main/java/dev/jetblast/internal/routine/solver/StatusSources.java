package dev.jetblast.internal.routine.solver;

import dev.jetblast.internal.operation.Decomposition;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Remembers which routine last wrote each part of an index buffer. A positive status is LAPACK's
 * {@code info}, whose meaning depends on that.
 */
public final class StatusSources {
  /** What a positive status says. */
  public enum Source {
    UNKNOWN("has failed"),
    ELIMINATION("is singular: its pivot %s, counted from 1, is zero"),
    CHOLESKY("is not positive definite: its leading minor of order %s is not positive"),
    LEAST_SQUARES(
        "has a deficient rank: its column %s (its row, if it is wide), counted from 1, depends on those before it within rounding; gelss fits such a matrix");

    private final String cause;

    Source(String cause) {
      this.cause = cause;
    }
  }

  /** Each source holds from its position up to the next. */
  private final NavigableMap<Long, Source> sources = new TreeMap<>();

  public synchronized void record(long first, long length, Source source) {
    Source following = at(first + length);
    sources.subMap(first, first + length).clear();
    sources.put(first, source);
    sources.put(first + length, following);
  }

  private Source at(long position) {
    Map.Entry<Long, Source> entry = sources.floorEntry(position);
    return entry == null ? Source.UNKNOWN : entry.getValue();
  }

  /** What a status at a position says of its item, as the predicate of a sentence. */
  public synchronized String cause(long position, long status) {
    if (status == Decomposition.NOT_FINITE) {
      return "holds a NaN or an infinity";
    }
    return status == Decomposition.NOT_CONVERGED
        ? "has not converged"
        : (status < 0 ? Source.UNKNOWN : at(position)).cause.formatted(status);
  }
}
