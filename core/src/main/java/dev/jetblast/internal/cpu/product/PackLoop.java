package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.MemorySegment;

/** Copies a block whose columns are runs into strips of so many components, in the type of sums. */
record PackLoop(Precision precision, boolean conjugate, int height) implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** A column's part of the block is too short for the processor to see a stream in it. */
  private static final int COLUMNS_AHEAD = 4;

  /** Fills whole strips, which are the items of the target. */
  void run(Block source, Block strips, long count, long depth) {
    long[] numbers = {
      source.position(), strips.position(), source.columnStep(), strips.itemStep(), count, depth
    };
    COMPILED.get(key(), this).run(source.data(), strips.data(), MemorySegment.NULL, numbers);
  }

  Key key() {
    return Key.EMPTY.and(precision).and(conjugate);
  }

  @Override
  public Code write(Target target) {
    Code code = Loop.begin(target, precision, WIDEST);
    Pointer column = code.operand(Loop.storage(precision));
    Pointer firstStrip = code.operand(Loop.storage(precision.arithmetic()));
    Int columnStep = code.number();
    Int stripStep = code.number();
    Int strips = code.number();
    Int depth = code.number();
    Int ahead = columnStep.times(COLUMNS_AHEAD);
    Int size = code.integer(height);
    code.repeat(
        depth,
        _ -> {
          Pointer from = column.variable();
          Pointer to = firstStrip.variable();
          code.repeat(
              strips,
              _ -> {
                for (int row = 0; row < height; row += 64 / precision.real().bytes()) {
                  from.prefetch(ahead.plus(row));
                }
                code.sweep(
                    size,
                    Math.min(4, height / code.lanes()),
                    spans -> {
                      for (Span span : spans) {
                        to.store(span, Elements.conjugated(from.load(span), conjugate));
                      }
                    });
                from.advance(size);
                to.advance(stripStep);
              });
          column.advance(columnStep);
          firstStrip.advance(size);
        });
    return code;
  }
}
