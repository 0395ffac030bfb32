package dev.jetblast.capi.host;

import dev.jetblast.Blas;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.DriverException;
import dev.jetblast.ElementType;
import dev.jetblast.capi.call.Call;
import dev.jetblast.capi.call.Operand;
import dev.jetblast.capi.call.Place;
import dev.jetblast.capi.call.Views;
import dev.jetblast.capi.table.Action;
import dev.jetblast.capi.table.Parameter;
import dev.jetblast.capi.table.Role;
import dev.jetblast.capi.table.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Runs calls on copies of their operands, one call at a time. The copies lie in one buffer without
 * their padding, so that a small call is one upload, the routine and one download.
 */
final class Copies {
  private static final long SMALL_BYTES = 1 << 20;
  private static final long ALIGNMENT_BYTES = 256;

  final Blas blas;

  private final MemorySegment window = Arena.ofAuto().allocate(SMALL_BYTES, ALIGNMENT_BYTES);
  private final Map<Type, DeviceBuffer<ElementType>> small = new EnumMap<>(Type.class);
  private boolean downloading;

  Copies(Blas blas) {
    this.blas = blas;
  }

  /** Runs a call, or returns false if the driver fails before the caller's memory is written. */
  synchronized boolean tryRun(Call call, InPlace host, Work work) {
    try {
      run(call, host, work);
      return true;
    } catch (DriverException failure) {
      if (downloading) {
        throw failure;
      }
      return false;
    }
  }

  /** Runs a call. Scalars that lie in memory are the host's business, and stay where they are. */
  synchronized void run(Call call, InPlace host, Work work) {
    downloading = false;
    List<Operand> arrays = new ArrayList<>();
    List<Place> places = new ArrayList<>();
    long length = 0;
    for (Parameter parameter : call.routine().operands()) {
      Operand operand = Operand.of(call, parameter);
      if (parameter.role().kind() == Role.Kind.RUN) {
        places.add(host.place(operand));
      } else {
        arrays.add(operand);
        length += room(operand);
      }
    }
    boolean large = length * call.type().bytes() > SMALL_BYTES;
    DeviceBuffer<ElementType> buffer =
        large ? blas.allocate(call.type().element(), length) : smallBuffer(call.type());
    try {
      List<Place> copies = arrange(arrays, buffer);
      places.addAll(copies);
      Transfer transfer = new Transfer(buffer, window);
      transfer.upload(copies.stream().filter(copy -> isRead(copy.operand())).toList());
      work.run(blas, new Views(call, places));
      downloading = true;
      transfer.download(
          copies.stream().filter(copy -> copy.operand().parameter().written()).toList());
    } finally {
      if (large) {
        buffer.close();
      }
    }
  }

  private DeviceBuffer<ElementType> smallBuffer(Type type) {
    return small.computeIfAbsent(
        type, _ -> blas.allocate(type.element(), SMALL_BYTES / type.bytes()));
  }

  private static List<Place> arrange(List<Operand> operands, DeviceBuffer<ElementType> buffer) {
    List<Place> places = new ArrayList<>();
    long offset = 0;
    for (Operand operand : operands) {
      places.add(new Place(operand, buffer, offset, step(operand)));
      offset += room(operand);
    }
    return places;
  }

  /** The step in the copy. A vector keeps its direction, or its increment of 0. */
  private static long step(Operand operand) {
    return Long.signum(operand.step()) * Math.max(1, operand.shape().width());
  }

  private static long room(Operand operand) {
    long grain = ALIGNMENT_BYTES / operand.type().bytes();
    return Math.ceilDiv(operand.shape().span(Math.abs(step(operand))), grain) * grain;
  }

  /** What the reference does not read need not even be valid memory. */
  private static boolean isRead(Operand operand) {
    Call call = operand.call();
    return operand.parameter().written()
        ? !call.isZero(Role.BETA) && call.action() != Action.COPY
        : !call.isZero(Role.ALPHA);
  }
}
