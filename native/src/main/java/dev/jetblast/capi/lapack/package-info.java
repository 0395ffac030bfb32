/** LAPACK's Fortran functions, on host memory. */
@NullMarked
package dev.jetblast.capi.lapack;

import org.jspecify.annotations.NullMarked;
