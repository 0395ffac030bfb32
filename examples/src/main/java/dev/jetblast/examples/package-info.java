/** Programs that do a real job with Jetblast. Each file stands alone, and has a main method. */
@NullMarked
package dev.jetblast.examples;

import org.jspecify.annotations.NullMarked;
