/** The table of routines, from which both the C entry points and their decoding follow. */
@NullMarked
package dev.jetblast.capi.table;

import org.jspecify.annotations.NullMarked;
