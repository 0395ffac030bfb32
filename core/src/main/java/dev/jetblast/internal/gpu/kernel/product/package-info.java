/** The families of matrix products. */
@NullMarked
package dev.jetblast.internal.gpu.kernel.product;

import org.jspecify.annotations.NullMarked;
