/** The loops of level 2 on the host, for every storage format. */
@NullMarked
package dev.jetblast.internal.cpu.vector;

import org.jspecify.annotations.NullMarked;
