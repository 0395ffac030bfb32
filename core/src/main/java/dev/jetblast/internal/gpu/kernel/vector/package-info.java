/** The families of level 2, and softmax. */
@NullMarked
package dev.jetblast.internal.gpu.kernel.vector;

import org.jspecify.annotations.NullMarked;
