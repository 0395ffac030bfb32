/** Formulas, reductions and softmax on the host, and with them level 1. */
@NullMarked
package dev.jetblast.internal.cpu.formula;

import org.jspecify.annotations.NullMarked;
