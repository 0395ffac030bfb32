package dev.jetblast.capi.host;

import dev.jetblast.Blas;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.capi.call.Operand;
import dev.jetblast.capi.call.OperandLocation;
import dev.jetblast.capi.call.Pointers;
import dev.jetblast.capi.table.Type;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The caller's own memory as buffers on {@code cpu}. */
final class AddressSpace {
  final Blas blas;

  /**
   * For each type, the whole address space as a buffer, once for each possible misalignment. A call
   * then wraps nothing and takes no lock.
   */
  private final Map<Type, List<DeviceBuffer<ElementType>>> spaces = new EnumMap<>(Type.class);

  AddressSpace(Blas blas) {
    this.blas = blas;
    for (Type type : Type.values()) {
      List<DeviceBuffer<ElementType>> shifted = new ArrayList<>();
      for (int shift = 0; shift < type.bytes(); shift++) {
        shifted.add(
            blas.wrap(
                type.element(),
                Pointers.ALL.asSlice(shift, Pointers.ALL.byteSize() - type.bytes())));
      }
      spaces.put(type, shifted);
    }
  }

  OperandLocation location(Operand operand) {
    Type type = operand.type();
    long address = operand.handle();
    int shift = (int) (address & (type.bytes() - 1));
    return new OperandLocation(
        operand,
        Objects.requireNonNull(spaces.get(type)).get(shift),
        address >>> Integer.numberOfTrailingZeros(type.bytes()),
        operand.step());
  }
}
