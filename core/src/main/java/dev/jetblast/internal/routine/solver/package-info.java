/** The lowerings of LAPACK's routines, and the blocked methods for large matrices. */
@NullMarked
package dev.jetblast.internal.routine.solver;

import org.jspecify.annotations.NullMarked;
