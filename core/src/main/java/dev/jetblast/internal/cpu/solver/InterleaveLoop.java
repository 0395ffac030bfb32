package dev.jetblast.internal.cpu.solver;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Storage;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.cpu.kernel.Transposition;
import dev.jetblast.internal.decomposition.Layout;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Slot;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;

/**
 * Moves items between an operand and packs of cells, in which each has a lane. A table says what
 * goes where, so one kernel serves every shape and layout. Each of its entries moves a square: some
 * adjacent components of as many items, which are transposed in registers.
 *
 * @param side of a square, in components
 */
record InterleaveLoop(Precision precision, int side, boolean loads, boolean conjugate)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** The bytes of the narrowest vector. */
  private static final int NARROWEST = 16;

  /**
   * How to move one operand.
   *
   * @param table for each square, where it starts in an item, and the cell of each component
   */
  record Plan(InterleaveLoop loop, MemorySegment table, long squares, long packStep) {
    /**
     * Moves some packs.
     *
     * @param starts where the item of each lane begins in the operand, in components
     */
    void run(MemorySegment operand, MemorySegment starts, MemorySegment cells, int packs) {
      long[] numbers = {0, 0, 0, 0, packs, packStep, squares};
      COMPILED
          .get(loop.key(), loop)
          .run(operand, cells, starts, table, MemorySegment.NULL, numbers);
    }
  }

  /** Plans the moves between a dense view and a slot of its shape. */
  static Plan plan(View view, Layout layout, Slot slot, boolean loads) {
    Precision precision = view.precision();
    int lanes = Kernels.lanes(precision.real());
    int parts = precision.components();
    boolean byRows = view.columns() > 1 && (view.rowStride() != 1 || view.rows() == 1);
    View lines = byRows ? view.transposed() : view;
    int length = (int) lines.rows();
    int all = length * (int) lines.columns() * parts;
    int run = lines.isCompact() ? all : lines.rowStride() == 1 ? length * parts : parts;
    int widest = Math.min(lanes, Integer.highestOneBit(run));
    int side = widest * precision.real().bytes() < NARROWEST ? 1 : widest;
    int squares = all == 0 ? 0 : all / run * Math.ceilDiv(run, side);
    long[] table = new long[squares * (side + 1)];
    int start = layout.start(slot);
    int rows = layout.rows(slot);
    int along = byRows ? layout.pitch(slot) : 1;
    int across = byRows ? 1 : layout.pitch(slot);
    int next = 0;
    for (int runStart = 0; runStart < all; runStart += run) {
      for (int done = 0; done < run; done += side) {
        // The last square of a run steps back to end with it, and moves some components again.
        int first = runStart + Math.min(done, run - side);
        int part = first % parts;
        int place = first / parts % length;
        int line = first / parts / length;
        table[next++] = (place * lines.rowStride() + line * lines.columnStride()) * parts + part;
        for (int component = 0; component < side; component++) {
          table[next++] = (long) (start + line * across + place * along + part * rows) * lanes;
          part = part + 1 == parts ? 0 : part + 1;
          if (part == 0 && ++place == length) {
            place = 0;
            line++;
          }
        }
      }
    }
    return new Plan(
        new InterleaveLoop(precision.real(), side, loads, view.conjugate()),
        MemorySegment.ofArray(table),
        squares,
        (long) layout.cells() * lanes);
  }

  Key key() {
    return Key.EMPTY.and(precision).and(side).and(loads).and(conjugate);
  }

  @Override
  public Code write(Target target) {
    int lanes = Loop.begin(target, precision, WIDEST).lanes();
    Code code = Loop.begin(target, precision, side);
    Pointer operand = code.operand(Loop.storage(precision));
    Pointer cells = code.operand(Loop.storage(precision));
    Pointer starts = code.operand(Storage.INT64);
    Pointer table = code.operand(Storage.INT64);
    Int packs = code.number();
    Int packStep = code.number();
    Int squares = code.number();
    code.repeat(
        packs,
        _ -> {
          Pointer entry = table.variable();
          code.repeat(
              squares,
              square -> {
                Pointer source = operand.plus(entry.loadInteger(code.integer(0)));
                int most = code.unrolled(lanes / side) * side;
                code.repeat(
                    code.integer(lanes),
                    new int[] {most},
                    (first, count) -> {
                      for (int lane = 0; lane < count; lane += side) {
                        Int own = first.plus(lane);
                        move(
                            code, source, starts.plus(own), cells.plus(own), entry.plus(1), square);
                      }
                    });
                entry.advance(code.integer(side + 1));
              });
          cells.advance(packStep);
          starts.advance(code.integer(lanes));
        });
    return code;
  }

  private void move(
      Code code, Pointer items, Pointer starts, Pointer cells, Pointer places, Int number) {
    Vec[] square = new Vec[side];
    for (int index = 0; index < side; index++) {
      square[index] = (loads ? items : cells).load(listed(code, loads ? starts : places, index));
      if (conjugate) {
        square[index] = conjugated(code, square[index], number);
      }
    }
    square = Transposition.columns(square, square.length, 1);
    for (int index = 0; index < side; index++) {
      (loads ? cells : items).store(listed(code, loads ? places : starts, index), square[index]);
    }
  }

  private static Span listed(Code code, Pointer list, int index) {
    return code.vectorAt(list.loadInteger(code.integer(index)));
  }

  /** Where squares are single components, every other one is an imaginary part. */
  private Vec conjugated(Code code, Vec components, Int number) {
    if (side > 1) {
      return components.times(code.constant(1, -1));
    }
    code.ifLess(
        number.roundedDown(2), number, () -> components.set(components.times(code.constant(-1))));
    return components;
  }
}
