/** Runs operations through a driver: memory, transfers, and the choice of kernels. */
@NullMarked
package dev.jetblast.internal.gpu;

import org.jspecify.annotations.NullMarked;
