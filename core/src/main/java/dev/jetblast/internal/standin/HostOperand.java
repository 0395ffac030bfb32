package dev.jetblast.internal.standin;

import java.lang.foreign.MemorySegment;

/**
 * An array that a caller has passed, in host memory.
 *
 * @param start the position in the memory of its lowest element, in bytes
 * @param step its increment or leading dimension
 * @param read whether its values are needed; if not, and it is not written, it may be invalid
 */
public record HostOperand(
    MemorySegment memory, long start, Shape shape, long step, boolean read, boolean written) {}
