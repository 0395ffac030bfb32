package dev.jetblast.internal.standin;

import dev.jetblast.Blas;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.DriverException;
import dev.jetblast.ElementType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs calls on copies of their operands, one call at a time. The copies lie in one buffer without
 * their padding, so that a small call is one upload, the routine and one download.
 */
public final class StagedCalls {
  private static final long SMALL_BYTES = 1 << 20;
  private static final long ALIGNMENT_BYTES = 256;

  final Blas blas;

  private final MemorySegment window = Arena.ofAuto().allocate(SMALL_BYTES, ALIGNMENT_BYTES);
  private final Map<ElementType, DeviceBuffer<ElementType>> small = new HashMap<>();
  private boolean downloading;

  public StagedCalls(Blas blas) {
    this.blas = blas;
  }

  /** Runs a call, or returns false if the driver fails before the caller's memory is written. */
  synchronized boolean tryRun(HostCall call) {
    try {
      run(call);
      return true;
    } catch (DriverException failure) {
      if (downloading) {
        throw failure;
      }
      return false;
    }
  }

  public synchronized void run(HostCall call) {
    downloading = false;
    ElementType type = call.type();
    List<HostOperand> operands = call.operands();
    long length = 0;
    for (HostOperand operand : operands) {
      length += paddedLength(operand, type);
    }
    boolean large = length * type.bytes() > SMALL_BYTES;
    DeviceBuffer<ElementType> buffer = large ? blas.allocate(type, length) : smallBuffer(type);
    try {
      List<Transfer.Copy> copies = arrange(operands, buffer);
      Transfer transfer = new Transfer(buffer, window);
      transfer.upload(copies.stream().filter(copy -> copy.operand().read()).toList());
      call.runOn(blas, copies.stream().map(Transfer.Copy::location).toList());
      // A failed kernel shows here, while the caller's memory is still whole.
      if (large) {
        blas.finish();
      }
      downloading = true;
      transfer.download(copies.stream().filter(copy -> copy.operand().written()).toList());
    } finally {
      if (large) {
        buffer.close();
      }
    }
  }

  private DeviceBuffer<ElementType> smallBuffer(ElementType type) {
    return small.computeIfAbsent(type, _ -> blas.allocate(type, SMALL_BYTES / type.bytes()));
  }

  private static List<Transfer.Copy> arrange(
      List<HostOperand> operands, DeviceBuffer<ElementType> buffer) {
    List<Transfer.Copy> copies = new ArrayList<>();
    long offset = 0;
    for (HostOperand operand : operands) {
      copies.add(new Transfer.Copy(operand, new Location(buffer, offset, step(operand))));
      offset += paddedLength(operand, buffer.type());
    }
    return copies;
  }

  /** The step in the copy. A vector keeps its direction, or its increment of 0. */
  private static long step(HostOperand operand) {
    return Long.signum(operand.step()) * Math.max(1, operand.shape().width());
  }

  private static long paddedLength(HostOperand operand, ElementType type) {
    long alignment = ALIGNMENT_BYTES / type.bytes();
    return Math.ceilDiv(operand.shape().span(Math.abs(step(operand))), alignment) * alignment;
  }
}
