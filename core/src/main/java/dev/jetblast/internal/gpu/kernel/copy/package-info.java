/** The families that move elements: copies, conversions and image patches. */
@NullMarked
package dev.jetblast.internal.gpu.kernel.copy;

import org.jspecify.annotations.NullMarked;
