/** What the loops of all subjects share: the back end, operands, arithmetic and plain copies. */
@NullMarked
package dev.jetblast.internal.cpu.kernel;

import org.jspecify.annotations.NullMarked;
