package dev.jetblast.internal.cpu.product;

import static dev.jetblast.internal.cpu.x86.AmxProduct.SIDE;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Storage;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.CopyLoop;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.cpu.kernel.Mapping;
import dev.jetblast.internal.cpu.x86.AmxProduct;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Consumer;

/**
 * BF16 inputs for {@link AmxProduct}. An F32 element of a strip or a panel holds two steps of the
 * depth, which is filled up with zeros to whole steps of the tile unit.
 */
record AmxPacking() implements Packing {
  /**
   * The tile unit takes subnormal numbers for zero. The last bits of two factors this large or
   * larger have a product that is still normal, and every sum is a multiple of that.
   */
  private static final double SMALLEST_SAFE = 0x1p-56;

  static boolean takes(Precision inputs, long rows, long columns, long depth) {
    return inputs == Precision.BF16
        && Math.min(Math.min(rows, columns), depth) >= SIDE
        && AmxProduct.runsOn(Kernels.TARGET);
  }

  /** Whether the unit computes with a block, whose columns are runs, as vectors would. */
  static boolean isSafe(Block block, long rows, long columns) {
    long[] numbers = {block.position(), block.columnStep(), rows, columns};
    TinyLoop.KERNEL.run(block.data(), MemorySegment.NULL, MemorySegment.NULL, numbers);
    return Kernel.result(numbers, 0) == 0;
  }

  @Override
  public int rows() {
    return SIDE;
  }

  @Override
  public int columns() {
    return SIDE;
  }

  @Override
  public boolean pads() {
    return true;
  }

  @Override
  public int stepsInElement() {
    return 2;
  }

  @Override
  public long length(long depth) {
    return Math.ceilDiv(depth, SIDE) * SIDE / 2;
  }

  @Override
  public void packA(Block a, Block strips, long rows, long depth) {
    long pairs = depth / 2;
    if (pairs < length(depth)) {
      Block rest = strips.at(0, pairs);
      Mapping.CLEAR.apply(rest, rest, SIDE, length(depth) - pairs, Math.ceilDiv(rows, SIDE));
    }
    if (a.rowStride() == 1) {
      PairLoop.run(a, strips, rows, pairs);
    }
    for (long top = 0; top < rows; top += SIDE) {
      long height = Math.min(SIDE, rows - top);
      Block strip = strips.at(0, 0, top / SIDE);
      if (a.rowStride() != 1) {
        // Two columns of 16 bits take the room of the column of pairs that replaces them.
        Block columns = halves(strip, 1, SIDE);
        CopyLoop.copy(Scalar.ONE, a.at(top, 0), columns, height, 2 * pairs, 1);
        PairLoop.run(columns, strip, height, pairs);
      }
      if (depth % 2 == 1) {
        Mapping.MOVE.apply(a.at(top, depth - 1), halves(strip.at(0, pairs), 2, 0), height, 1, 1);
      }
    }
  }

  @Override
  public void packB(Block b, Block panel, long depth, long columns) {
    Block target = halves(panel, 1, 2 * panel.columnStride());
    CopyLoop.copy(Scalar.ONE, b, target, depth, columns, 1);
    if (depth < 2 * length(depth)) {
      Block rest = target.at(depth, 0);
      Mapping.CLEAR.apply(rest, rest, 2 * length(depth) - depth, columns, 1);
    }
  }

  private static Block halves(Block words, long rowStride, long columnStride) {
    return new Block(
        words.data(), Precision.BF16, 2 * words.start(), rowStride, columnStride, 0, false);
  }

  /** Alpha is 1, and beta is 0 or 1. */
  @Override
  public void multiply(Multiplication product, boolean packed) {
    AmxProduct.run(
        new AmxProduct.Words(product.a().data(), product.a().start(), product.a().itemStride()),
        new AmxProduct.Words(product.b().data(), product.b().start(), product.b().columnStride()),
        new AmxProduct.Words(product.c().data(), product.c().start(), product.c().columnStride()),
        product.rows() / SIDE,
        product.columns() / SIDE,
        Math.ceilDiv(product.depth(), SIDE),
        product.beta().isOne());
  }

  /** Interleaves each two columns, whose part of a strip it reads whole before it writes. */
  record PairLoop() implements Loop {
    private static final Kernel KERNEL = Kernels.compile(new PairLoop());

    /** A column's part of the block is too short for the processor to see a stream in it. */
    private static final int COLUMNS_AHEAD = 8;

    static void run(Block source, Block strips, long rows, long pairs) {
      long[] numbers = {
        source.position(), strips.position(), source.columnStep(), strips.itemStep(), rows, pairs
      };
      KERNEL.run(source.data(), strips.data(), MemorySegment.NULL, numbers);
    }

    @Override
    public Code write(Target target) {
      Code code = Loop.begin(target, Precision.BF16, WIDEST);
      Pointer columns = code.operand(Storage.BF16);
      Pointer firstStrip = code.operand(Storage.F32);
      Int step = code.number();
      Int stripStep = code.number();
      Int rows = code.number();
      Int pairs = code.number();
      Int ahead = step.times(COLUMNS_AHEAD);
      code.repeat(
          pairs,
          _ -> {
            Pointer strip = firstStrip.variable();
            code.repeat(
                rows.plus(SIDE - 1),
                new int[] {SIDE},
                (top, _) -> {
                  Pointer even = columns.plus(top);
                  Pointer odd = even.plus(step);
                  even.prefetch(ahead);
                  odd.prefetch(ahead);
                  interleave(code, even, odd, rows.minus(top), strip);
                  strip.advance(stripStep);
                });
            columns.advance(step.times(2));
            firstStrip.advance(code.integer(SIDE));
          });
      return code;
    }

    private static void interleave(Code code, Pointer even, Pointer odd, Int rows, Pointer strip) {
      Vec[] words = new Vec[SIDE / code.lanes()];
      for (int index = 0; index < words.length; index++) {
        long first = (long) index * code.lanes();
        code.mask(rows.plus(-first).min(code.integer(code.lanes())).max(code.integer(0)));
        Span span = new Span(code.integer(first), Span.MASKED);
        words[index] = even.load(span).shiftedRight(Short.SIZE).or(odd.load(span));
      }
      for (int index = 0; index < words.length; index++) {
        strip.storeBits(code.vectorAt(code.integer((long) index * code.lanes())), words[index]);
      }
    }
  }

  /** Gives the greatest absolute value among the elements that are too small, or 0. */
  record TinyLoop() implements Loop {
    static final Kernel KERNEL = Kernels.compile(new TinyLoop());

    @Override
    public Code write(Target target) {
      Code code = Loop.begin(target, Precision.BF16, WIDEST);
      Pointer column = code.operand(Storage.BF16);
      Int step = code.number();
      Int rows = code.number();
      Int columns = code.number();
      Vec bound = code.constant(SMALLEST_SAFE);
      Vec zero = code.zero();
      Vec[] greatest = {code.zero(), code.zero()};
      Consumer<List<Span>> look =
          spans -> {
            for (int index = 0; index < spans.size(); index++) {
              column.prefetchAfter(spans.get(index));
              Vec size = column.load(spans.get(index)).abs();
              greatest[index].raiseTo(size.ifLess(bound, size, zero));
            }
          };
      code.repeat(
          columns,
          _ -> {
            code.sweep(rows, greatest.length, look);
            column.advance(step);
          });
      code.result(0, Elements.greatest(greatest[0].max(greatest[1])));
      return code;
    }
  }
}
