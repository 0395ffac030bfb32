/** The routines on Java arrays, and the classes that present them as netlib's interfaces. */
@NullMarked
package dev.jetblast.netlib.internal;

import org.jspecify.annotations.NullMarked;
