package dev.jetblast.capi.host;

import dev.jetblast.DeviceBuffer;
import dev.jetblast.capi.call.Operand;
import dev.jetblast.capi.call.OperandLocation;
import dev.jetblast.capi.call.Pointers;
import dev.jetblast.capi.call.Shape;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Moves operands between the caller's memory and one device buffer. Only their own elements are
 * touched, since another thread may be using the padding or the other triangle. Short pieces are
 * gathered in a window, a host copy of a range of the buffer, and transferred together.
 */
final class Transfer {
  /** Moves one contiguous piece of an operand. */
  private interface Piece {
    void move(long address, long position, long bytes);
  }

  private final DeviceBuffer<?> buffer;
  private final MemorySegment window;
  private final long elementBytes;

  /** The range of the buffer, in bytes, that the window holds. */
  private long start;

  private long end;

  Transfer(DeviceBuffer<?> buffer, MemorySegment window) {
    this.buffer = buffer;
    this.window = window;
    elementBytes = buffer.type().bytes();
  }

  /** Takes locations in ascending order. What lies between their elements is left undefined. */
  void upload(List<OperandLocation> locations) {
    for (OperandLocation location : locations) {
      forEachPiece(location, this::send);
    }
    flush();
  }

  private void send(long address, long position, long bytes) {
    if (start == end || position + bytes - start > window.byteSize()) {
      flush();
      start = position;
      end = position;
    }
    if (bytes > window.byteSize()) {
      buffer.write(position / elementBytes, Pointers.ALL.asSlice(address, bytes));
    } else {
      MemorySegment.copy(Pointers.ALL, address, window, position - start, bytes);
      end = position + bytes;
    }
  }

  private void flush() {
    if (end > start) {
      buffer.write(start / elementBytes, window.asSlice(0, end - start));
    }
    end = start;
  }

  /** Takes locations in ascending order, and waits for the queue. */
  void download(List<OperandLocation> locations) {
    if (locations.isEmpty()) {
      return;
    }
    OperandLocation last = locations.getLast();
    long limit =
        (last.offset() + last.operand().shape().span(Math.abs(last.step()))) * elementBytes;
    for (OperandLocation location : locations) {
      forEachPiece(location, (address, position, bytes) -> fetch(address, position, bytes, limit));
    }
  }

  private void fetch(long address, long position, long bytes, long limit) {
    if (bytes > window.byteSize()) {
      buffer.read(position / elementBytes, Pointers.ALL.asSlice(address, bytes));
      return;
    }
    if (position < start || position + bytes > end) {
      start = position;
      end = Math.min(limit, start + window.byteSize());
      buffer.read(start / elementBytes, window.asSlice(0, end - start));
    }
    MemorySegment.copy(window, position - start, Pointers.ALL, address, bytes);
  }

  private void forEachPiece(OperandLocation location, Piece piece) {
    Operand operand = location.operand();
    Shape shape = operand.shape();
    long address = operand.handle();
    long hostStep = Math.abs(operand.step());
    long step = Math.abs(location.step());
    if (shape.usedLines() == 0) {
      return;
    }
    if (shape.isFull() && hostStep == step) {
      piece.move(address, location.offset() * elementBytes, shape.span(step) * elementBytes);
      return;
    }
    for (long line = 0, lines = shape.usedLines(); line < lines; line++) {
      long first = shape.first(line);
      piece.move(
          address + (line * hostStep + first) * elementBytes,
          (location.offset() + line * step + first) * elementBytes,
          (shape.end(line) - first) * elementBytes);
    }
  }
}
