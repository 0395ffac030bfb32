/**
 * The public API: pick a {@link dev.jetblast.Device}, open a {@link dev.jetblast.Blas} on it, and
 * call routines on views of its buffers.
 *
 * <p>The examples take {@code blas} to be an open queue, import constants such as {@link
 * dev.jetblast.ElementType#F32} and {@link dev.jetblast.Layout#ROW_MAJOR} statically, and show
 * their results in {@code assert} statements.
 */
@NullMarked
package dev.jetblast;

import org.jspecify.annotations.NullMarked;
