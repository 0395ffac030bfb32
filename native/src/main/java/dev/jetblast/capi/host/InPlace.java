package dev.jetblast.capi.host;

import dev.jetblast.Blas;
import dev.jetblast.Device;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.capi.call.Call;
import dev.jetblast.capi.call.Operand;
import dev.jetblast.capi.call.Place;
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
final class InPlace {
  private final Blas blas = Device.of("cpu").open();

  /**
   * The whole address space as a buffer, for each type and each distance from an aligned address. A
   * call then wraps nothing and takes no lock.
   */
  private final Map<Type, List<DeviceBuffer<ElementType>>> spaces = new EnumMap<>(Type.class);

  private final Copies copies = new Copies(blas);

  InPlace() {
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
    List<Place> places = new ArrayList<>();
    for (Parameter parameter : call.routine().operands()) {
      places.add(place(Operand.of(call, parameter)));
    }
    try {
      work.run(blas, new Views(call, places));
    } catch (IllegalArgumentException overlap) {
      // The arguments have passed the reference's checks, so only an overlap is left to refuse, and
      // nothing has been written. BLAS forbids it too, yet programs shift vectors with copy.
      copies.run(call, this, work);
    }
  }

  Place place(Operand operand) {
    Type type = operand.type();
    long address = operand.handle();
    int shift = (int) (address & (type.bytes() - 1));
    return new Place(
        operand,
        Objects.requireNonNull(spaces.get(type)).get(shift),
        address >>> Integer.numberOfTrailingZeros(type.bytes()),
        operand.step());
  }
}
