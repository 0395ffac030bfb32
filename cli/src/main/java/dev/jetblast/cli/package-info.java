/** The commands of {@code ./jetblast}. */
@NullMarked
package dev.jetblast.cli;

import org.jspecify.annotations.NullMarked;
