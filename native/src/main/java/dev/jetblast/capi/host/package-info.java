/** CBLAS and Fortran BLAS, on host memory. */
@NullMarked
package dev.jetblast.capi.host;

import org.jspecify.annotations.NullMarked;
