/** Products of matrices on the host: the choice of a method, the blocking and the loops. */
@NullMarked
package dev.jetblast.internal.cpu.product;

import org.jspecify.annotations.NullMarked;
