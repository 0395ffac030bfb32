package dev.jetblast.internal.cpu.copy;

import dev.jetblast.internal.cpu.runtime.Workers;
import dev.jetblast.internal.operation.HostData;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Moves data into and out of the buffers of the cpu device, on idle cores if there is much. */
public final class HostTransfers {
  private static final long PIECE_BYTES = 64 << 10;
  private static final double PIECE_NANOS = 4000;

  private HostTransfers() {}

  public static void write(Workers workers, HostData source, MemorySegment stored) {
    if (!overlap(source, stored)) {
      inPieces(workers, source, stored, true);
      return;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment between = arena.allocate(stored.byteSize());
      source.copyTo(between);
      stored.copyFrom(between);
    }
  }

  public static void read(Workers workers, MemorySegment stored, HostData target) {
    if (!overlap(target, stored)) {
      inPieces(workers, target, stored, false);
      return;
    }
    try (Arena arena = Arena.ofConfined()) {
      target.copyFrom(arena.allocate(stored.byteSize()).copyFrom(stored));
    }
  }

  /** A buffer may wrap the very array or segment that it is given. */
  private static boolean overlap(HostData data, MemorySegment stored) {
    return data.segment().asOverlappingSlice(stored).isPresent();
  }

  /** A wrapped buffer may be confined. Sharing confined data takes native access. */
  private static boolean helpersCanReach(HostData data, MemorySegment stored) {
    return !HostData.Raw.isConfined(stored)
        && (!HostData.Raw.isConfined(data.segment())
            || HostTransfers.class.getModule().isNativeAccessEnabled());
  }

  private static void inPieces(
      Workers workers, HostData data, MemorySegment stored, boolean writes) {
    long pieces = Math.ceilDiv(data.bytes(), PIECE_BYTES);
    if (pieces > 1 && helpersCanReach(data, stored)) {
      workers.split(pieces, PIECE_NANOS, new Transfer(data.forHelpers(), stored, writes));
    } else {
      new Transfer(data, stored, writes).copy();
    }
  }

  private record Transfer(HostData data, MemorySegment stored, boolean writes)
      implements Workers.Range {
    @Override
    public void run(long from, long to) {
      long start = from * PIECE_BYTES;
      long bytes = Math.min(to * PIECE_BYTES, data.bytes()) - start;
      new Transfer(data.slice(start, bytes), stored.asSlice(start, bytes), writes).copy();
    }

    void copy() {
      if (writes) {
        data.copyTo(stored);
      } else {
        data.copyFrom(stored);
      }
    }
  }
}
