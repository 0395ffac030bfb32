/** Draws the results of a benchmark. */
@NullMarked
package dev.jetblast.cli.plot;

import org.jspecify.annotations.NullMarked;
