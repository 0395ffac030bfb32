package dev.jetblast.internal.cpu.code;

/**
 * The adjacent components that one vector covers.
 *
 * @param start the first, counted from a pointer
 * @param lanes their number: a power of two, or {@link #MASKED}
 */
public record Span(Int start, int lanes) {
  /** As many lanes as {@link Code#mask} last set. */
  public static final int MASKED = 0;

  /** The same element of a vector with an increment. The span must be a single element. */
  public Span times(Int increment) {
    return new Span(start.times(increment), lanes);
  }
}
