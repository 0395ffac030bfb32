/** The inner loops, each written once for all types, widths and back ends. */
@NullMarked
package dev.jetblast.internal.cpu.kernel;

import org.jspecify.annotations.NullMarked;
