package dev.jetblast.internal.operation;

/**
 * {@code laswp}: swaps each row k of {@code b} in turn with row {@code pivots[k]}. A pivot that is
 * out of range is ignored.
 *
 * @param pivots contiguous elements of {@link Precision#INDEX}
 * @param backwards whether the last row comes first, which undoes the swaps
 */
public record RowSwaps(View pivots, boolean backwards, View b) implements Operation {}
