/**
 * Eigenvalues of tridiagonal matrices and singular values of bidiagonal ones, by divide and
 * conquer. This part runs on the host in double precision, and takes time in proportion to the
 * square of the side. Multiplying the vectors together is left to the device.
 */
@NullMarked
package dev.jetblast.internal.spectrum;

import org.jspecify.annotations.NullMarked;
