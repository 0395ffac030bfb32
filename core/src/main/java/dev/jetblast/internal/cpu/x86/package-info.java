/** The back end that writes x86-64 machine code. */
@NullMarked
package dev.jetblast.internal.cpu.x86;

import org.jspecify.annotations.NullMarked;
