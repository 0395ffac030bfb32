package dev.jetblast.capi.call;

import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;

/**
 * The buffer and offset of an operand: the caller's own memory, or a copy of it.
 *
 * @param step its increment or leading dimension there
 */
public record OperandLocation(
    Operand operand, DeviceBuffer<ElementType> buffer, long offset, long step) {}
