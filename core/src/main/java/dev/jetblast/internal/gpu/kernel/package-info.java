/** The kernel families. Their sources are the resources of this package. */
@NullMarked
package dev.jetblast.internal.gpu.kernel;

import org.jspecify.annotations.NullMarked;
