/** Finds devices and opens their queues. The public API is a thin layer over this package. */
@NullMarked
package dev.jetblast.internal.device;

import org.jspecify.annotations.NullMarked;
