package dev.jetblast.internal.operation;

/**
 * {@code laswp}: swaps each row {@code first + k} of {@code b} in turn with row {@code pivots[k]}.
 * A pivot that is out of range is ignored.
 *
 * @param pivots a contiguous vector of {@link Precision#INDEX} for each item
 * @param backwards whether the last row comes first, which undoes the swaps
 */
public record RowSwaps(View pivots, long first, boolean backwards, View b) implements Operation {}
