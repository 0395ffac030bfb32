package dev.jetblast.capi.host;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.capi.call.Call;
import dev.jetblast.capi.call.Operand;
import dev.jetblast.capi.call.OperandLocation;
import dev.jetblast.capi.call.Pointers;
import dev.jetblast.capi.call.Views;
import dev.jetblast.capi.table.Parameter;
import dev.jetblast.capi.table.Type;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Runs calls on {@code cpu}, in the caller's own memory. */
final class InPlaceCalls {
  private final Blas blas = Device.of("cpu").open();

  /**
   * For each type, the whole address space as a buffer, once for each possible misalignment. A call
   * then wraps nothing and takes no lock.
   */
  private final Map<Type, List<DeviceBuffer<ElementType>>> spaces = new EnumMap<>(Type.class);

  private final StagedCalls copies = new StagedCalls(blas);

  InPlaceCalls() {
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

  void run(Call call, Work work) {
    List<OperandLocation> locations = new ArrayList<>();
    for (Parameter parameter : call.routine().operands()) {
      locations.add(location(Operand.of(call, parameter)));
    }
    try {
      work.run(blas, new Views(call, locations));
    } catch (IllegalArgumentException overlap) {
      // After the reference's checks, only an overlap is left to refuse, and nothing has been
      // written. BLAS forbids overlap too, but programs do shift vectors with copy.
      copies.run(call, this, work);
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
