/** Writes the C entry points and their header at build time. */
@NullMarked
package dev.jetblast.capi.generate;

import org.jspecify.annotations.NullMarked;
