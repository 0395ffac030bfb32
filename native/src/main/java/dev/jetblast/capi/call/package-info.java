/** One call from C: its arguments, the shapes of its operands, and the routine that it runs. */
@NullMarked
package dev.jetblast.capi.call;

import org.jspecify.annotations.NullMarked;
