/** Each BLAS routine once: check the arguments, return early, normalise, lower to operations. */
@NullMarked
package dev.jetblast.internal.routine;

import org.jspecify.annotations.NullMarked;
