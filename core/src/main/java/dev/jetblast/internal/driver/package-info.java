/** What CUDA and OpenCL have in common: allocate, copy, compile, launch, events. */
@NullMarked
package dev.jetblast.internal.driver;

import org.jspecify.annotations.NullMarked;
