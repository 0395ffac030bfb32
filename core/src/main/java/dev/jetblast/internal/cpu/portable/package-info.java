/** The back end that writes JVM classes. */
@NullMarked
package dev.jetblast.internal.cpu.portable;

import org.jspecify.annotations.NullMarked;
