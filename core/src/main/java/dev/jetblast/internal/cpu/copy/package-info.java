/** Copies, conversions and transfers on the host. */
@NullMarked
package dev.jetblast.internal.cpu.copy;

import org.jspecify.annotations.NullMarked;
