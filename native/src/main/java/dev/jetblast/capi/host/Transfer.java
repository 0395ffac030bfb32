package dev.jetblast.capi.host;

import dev.jetblast.DeviceBuffer;
import dev.jetblast.capi.call.Operand;
import dev.jetblast.capi.call.Place;
import dev.jetblast.capi.call.Pointers;
import dev.jetblast.capi.call.Shape;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Moves operands between the caller's memory and their places in one buffer. Only their own
 * elements are touched: another thread may be at work on the padding or the other triangle. Short
 * pieces travel together through a window, a stretch of the buffer that is mirrored on the host.
 */
final class Transfer {
  /** Adjacent bytes of an operand. */
  private interface Piece {
    void move(long address, long position, long bytes);
  }

  private final DeviceBuffer<?> buffer;
  private final MemorySegment window;
  private final long elementBytes;

  /** The bytes of the buffer that the window stands for. */
  private long start;

  private long end;

  Transfer(DeviceBuffer<?> buffer, MemorySegment window) {
    this.buffer = buffer;
    this.window = window;
    elementBytes = buffer.type().bytes();
  }

  /** Takes places in ascending order. What lies between their elements is left undefined. */
  void upload(List<Place> places) {
    for (Place place : places) {
      forEachPiece(place, this::send);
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

  /** Takes places in ascending order, and waits for the queue. */
  void download(List<Place> places) {
    if (places.isEmpty()) {
      return;
    }
    Place last = places.getLast();
    long limit =
        (last.offset() + last.operand().shape().span(Math.abs(last.step()))) * elementBytes;
    for (Place place : places) {
      forEachPiece(place, (address, position, bytes) -> fetch(address, position, bytes, limit));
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

  private void forEachPiece(Place place, Piece piece) {
    Operand operand = place.operand();
    Shape shape = operand.shape();
    long address = operand.handle();
    long hostStep = Math.abs(operand.step());
    long step = Math.abs(place.step());
    if (shape.usedLines() == 0) {
      return;
    }
    if (shape.isFull() && hostStep == step) {
      piece.move(address, place.offset() * elementBytes, shape.span(step) * elementBytes);
      return;
    }
    for (long line = 0, lines = shape.usedLines(); line < lines; line++) {
      long first = shape.first(line);
      piece.move(
          address + (line * hostStep + first) * elementBytes,
          (place.offset() + line * step + first) * elementBytes,
          (shape.end(line) - first) * elementBytes);
    }
  }
}
