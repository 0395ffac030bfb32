package dev.jetblast.capi.call;

import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;

/**
 * Where the library finds an operand: in the caller's own memory, or in a copy of it.
 *
 * @param step its increment or leading dimension there
 */
public record Place(Operand operand, DeviceBuffer<ElementType> buffer, long offset, long step) {}
