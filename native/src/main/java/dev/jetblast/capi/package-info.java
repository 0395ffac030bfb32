/** The entry point from C into Java. */
@NullMarked
package dev.jetblast.capi;

import org.jspecify.annotations.NullMarked;
