package dev.jetblast.internal.standin;

import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;

/**
 * Where a routine finds an operand.
 *
 * @param step its increment or leading dimension there
 */
public record Location(DeviceBuffer<ElementType> buffer, long offset, long step) {}
