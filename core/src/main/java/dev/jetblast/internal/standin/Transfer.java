package dev.jetblast.internal.standin;

import dev.jetblast.DeviceBuffer;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Moves operands between the caller's memory and one device buffer. Only their own elements are
 * touched, since another thread may be using the padding or the other triangle. Short pieces are
 * gathered in a window, a host copy of a range of the buffer, and transferred together.
 */
final class Transfer {
  /** An operand, and where its copy lies. */
  record Copy(HostOperand operand, Location location) {}

  /** Moves one contiguous piece of an operand. */
  private interface Piece {
    void move(MemorySegment memory, long address, long position, long bytes);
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

  /** Takes copies in ascending order. What lies between their elements is left undefined. */
  void upload(List<Copy> copies) {
    for (Copy copy : copies) {
      forEachPiece(copy, this::send);
    }
    flush();
  }

  private void send(MemorySegment memory, long address, long position, long bytes) {
    if (start == end || position + bytes - start > window.byteSize()) {
      flush();
      start = position;
      end = position;
    }
    if (bytes > window.byteSize()) {
      buffer.write(position / elementBytes, memory.asSlice(address, bytes));
    } else {
      MemorySegment.copy(memory, address, window, position - start, bytes);
      end = position + bytes;
    }
  }

  private void flush() {
    if (end > start) {
      buffer.write(start / elementBytes, window.asSlice(0, end - start));
    }
    end = start;
  }

  /** Takes copies in ascending order, and waits for the queue. */
  void download(List<Copy> copies) {
    if (copies.isEmpty()) {
      return;
    }
    Location last = copies.getLast().location;
    long limit =
        (last.offset() + copies.getLast().operand.shape().span(Math.abs(last.step())))
            * elementBytes;
    for (Copy copy : copies) {
      forEachPiece(
          copy,
          (memory, address, position, bytes) -> fetch(memory, address, position, bytes, limit));
    }
  }

  private void fetch(MemorySegment memory, long address, long position, long bytes, long limit) {
    if (bytes > window.byteSize()) {
      buffer.read(position / elementBytes, memory.asSlice(address, bytes));
      return;
    }
    if (position < start || position + bytes > end) {
      start = position;
      end = Math.min(limit, start + window.byteSize());
      buffer.read(start / elementBytes, window.asSlice(0, end - start));
    }
    MemorySegment.copy(window, position - start, memory, address, bytes);
  }

  private void forEachPiece(Copy copy, Piece piece) {
    HostOperand operand = copy.operand;
    Location location = copy.location;
    Shape shape = operand.shape();
    long address = operand.start();
    long hostStep = Math.abs(operand.step());
    long step = Math.abs(location.step());
    if (shape.usedLines() == 0) {
      return;
    }
    if (shape.isFull() && hostStep == step) {
      piece.move(
          operand.memory(),
          address,
          location.offset() * elementBytes,
          shape.span(step) * elementBytes);
      return;
    }
    for (long line = 0, lines = shape.usedLines(); line < lines; line++) {
      long first = shape.first(line);
      piece.move(
          operand.memory(),
          address + (line * hostStep + first) * elementBytes,
          (location.offset() + line * step + first) * elementBytes,
          (shape.end(line) - first) * elementBytes);
    }
  }
}
