/** The checks of a call's arguments, with the exact test for overlap. */
@NullMarked
package dev.jetblast.internal.routine.check;

import org.jspecify.annotations.NullMarked;
