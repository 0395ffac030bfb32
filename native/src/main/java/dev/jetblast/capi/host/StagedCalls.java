package dev.jetblast.capi.host;

import dev.jetblast.Blas;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.DriverException;
import dev.jetblast.ElementType;
import dev.jetblast.capi.call.Call;
import dev.jetblast.capi.call.Operand;
import dev.jetblast.capi.call.OperandLocation;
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
final class StagedCalls {
  private static final long SMALL_BYTES = 1 << 20;
  private static final long ALIGNMENT_BYTES = 256;

  final Blas blas;

  private final MemorySegment window = Arena.ofAuto().allocate(SMALL_BYTES, ALIGNMENT_BYTES);
  private final Map<Type, DeviceBuffer<ElementType>> small = new EnumMap<>(Type.class);
  private boolean downloading;

  StagedCalls(Blas blas) {
    this.blas = blas;
  }

  /** Runs a call, or returns false if the driver fails before the caller's memory is written. */
  synchronized boolean tryRun(Call call, InPlaceCalls host, Work work) {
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

  /** Runs a call. Results and rotation scalars are not copied, but stay in host memory. */
  synchronized void run(Call call, InPlaceCalls host, Work work) {
    downloading = false;
    List<Operand> arrays = new ArrayList<>();
    List<OperandLocation> locations = new ArrayList<>();
    long length = 0;
    for (Parameter parameter : call.routine().operands()) {
      Operand operand = Operand.of(call, parameter);
      if (parameter.role().kind() == Role.Kind.CONTIGUOUS) {
        locations.add(host.location(operand));
      } else {
        arrays.add(operand);
        length += paddedLength(operand);
      }
    }
    boolean large = length * call.type().bytes() > SMALL_BYTES;
    DeviceBuffer<ElementType> buffer =
        large ? blas.allocate(call.type().element(), length) : smallBuffer(call.type());
    try {
      List<OperandLocation> copies = arrange(arrays, buffer);
      locations.addAll(copies);
      Transfer transfer = new Transfer(buffer, window);
      transfer.upload(copies.stream().filter(copy -> isRead(copy.operand())).toList());
      work.run(blas, new Views(call, locations));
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

  private static List<OperandLocation> arrange(
      List<Operand> operands, DeviceBuffer<ElementType> buffer) {
    List<OperandLocation> locations = new ArrayList<>();
    long offset = 0;
    for (Operand operand : operands) {
      locations.add(new OperandLocation(operand, buffer, offset, step(operand)));
      offset += paddedLength(operand);
    }
    return locations;
  }

  /** The step in the copy. A vector keeps its direction, or its increment of 0. */
  private static long step(Operand operand) {
    return Long.signum(operand.step()) * Math.max(1, operand.shape().width());
  }

  private static long paddedLength(Operand operand) {
    long alignment = ALIGNMENT_BYTES / operand.type().bytes();
    return Math.ceilDiv(operand.shape().span(Math.abs(step(operand))), alignment) * alignment;
  }

  /**
   * Whether to upload an operand. One that the reference BLAS does not read may be an invalid
   * pointer.
   */
  private static boolean isRead(Operand operand) {
    Call call = operand.call();
    return operand.parameter().written()
        ? !call.isZero(Role.BETA) && call.action() != Action.COPY
        : !call.isZero(Role.ALPHA);
  }
}
