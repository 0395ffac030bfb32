/** Frees what a program has dropped without closing it, on any device. */
@NullMarked
package dev.jetblast.internal.memory;

import org.jspecify.annotations.NullMarked;
