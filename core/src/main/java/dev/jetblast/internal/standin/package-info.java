/**
 * What the modules that stand in for other libraries share: BLAS on the caller's own memory, with
 * its rules for overlap, and the measured choice between the host and a GPU.
 */
@NullMarked
package dev.jetblast.internal.standin;

import org.jspecify.annotations.NullMarked;
