/**
 * LAPACK's conventions on host memory: its options, argument checks, workspace queries, pivots and
 * {@code info}. Start at {@link dev.jetblast.internal.standin.lapack.Lapack}.
 */
@NullMarked
package dev.jetblast.internal.standin.lapack;

import org.jspecify.annotations.NullMarked;
