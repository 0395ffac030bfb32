package dev.jetblast.internal.trial;

import dev.jetblast.IndexBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Pivots, statuses or positions that a routine writes. */
public final class Indices {
  final IndexBuffer buffer;
  private Supplier<long[]> reader;
  private long @Nullable [] read;
  private @Nullable Supplier<LongStream> expected;
  private @Nullable LongUnaryOperator each;

  Indices(IndexBuffer buffer) {
    this.buffer = buffer;
    reader = buffer::toArray;
  }

  public long length() {
    return buffer.length();
  }

  /** For a call of another library, which writes its indices elsewhere. */
  public void readFrom(Supplier<long[]> other) {
    reader = other;
  }

  void become(Supplier<LongStream> wanted) {
    expected = wanted;
  }

  /** For indices that are the main result, and that can be worked out one by one. */
  void becomeEach(LongUnaryOperator wanted) {
    each = wanted;
    become(() -> LongStream.range(0, length()).map(wanted));
  }

  /** The bytes of indices that are the main result. */
  double bytes() {
    return each == null ? 0 : (double) length() * Long.BYTES;
  }

  /**
   * As {@link #firstFault()}, among about so many evenly spaced ones if the rest can be left out.
   */
  public Optional<String> firstFault(int samples) {
    LongUnaryOperator wanted = each;
    if (wanted == null || length() <= samples) {
      return firstFault();
    }
    long[] actual = reader.get();
    return LongStream.range(0, samples)
        .parallel()
        .map(sample -> sample * (length() - 1) / (samples - 1))
        .filter(at -> actual[(int) at] != wanted.applyAsLong(at))
        .mapToObj(at -> "index " + at + " is " + actual[(int) at] + ", which is wrong")
        .findFirst();
  }

  /** What the call wrote. */
  long[] result() {
    if (read == null) {
      read = reader.get();
    }
    return read;
  }

  /** Describes the first index that is wrong. */
  public Optional<String> firstFault() {
    if (expected == null) {
      return Optional.empty();
    }
    long[] wanted = expected.get().toArray();
    long[] actual = reader.get();
    int at = Arrays.mismatch(actual, wanted);
    return at < 0
        ? Optional.empty()
        : Optional.of(
            "index " + at + " of " + wanted.length + " is " + actual[at] + ", not " + wanted[at]);
  }
}
