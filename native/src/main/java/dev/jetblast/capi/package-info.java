/** The Java side of libjetblast.so. Nothing here is API: the C symbols are. */
@NullMarked
package dev.jetblast.capi;

import org.jspecify.annotations.NullMarked;
