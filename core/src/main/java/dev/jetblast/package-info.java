/**
 * The public API: pick a {@link dev.jetblast.Device}, open a {@link dev.jetblast.Blas} on it, and
 * call routines on views of its buffers.
 */
@NullMarked
package dev.jetblast;

import org.jspecify.annotations.NullMarked;
