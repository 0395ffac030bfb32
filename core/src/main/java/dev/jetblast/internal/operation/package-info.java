/** The few operations that all routines are lowered to, and the views they work on. */
@NullMarked
package dev.jetblast.internal.operation;

import org.jspecify.annotations.NullMarked;
