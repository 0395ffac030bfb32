/** Runs operations on the host's cores. */
@NullMarked
package dev.jetblast.internal.cpu;

import org.jspecify.annotations.NullMarked;
