package dev.jetblast.internal.operation;

/**
 * Swaps each row k of {@code b} in turn with row {@code pivots[k]}. A pivot that names no row is
 * passed over.
 *
 * @param pivots contiguous elements of {@link Precision#INDEX}
 * @param backwards whether the last row comes first, which undoes the swaps
 */
public record RowSwaps(View pivots, boolean backwards, View b) implements Operation {}
