/** The families of triangular solves and factorizations. */
@NullMarked
package dev.jetblast.internal.gpu.kernel.solver;

import org.jspecify.annotations.NullMarked;
