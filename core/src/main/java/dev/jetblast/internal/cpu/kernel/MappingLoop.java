package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The kernel of a {@link Mapping}.
 *
 * @param strided whether it goes element by element, with any increments
 * @param extent how much of the operands it takes
 */
public record MappingLoop(
    Mapping.Kind kind,
    Precision from,
    Precision to,
    Scale alpha,
    Scale beta,
    boolean conjugateX,
    boolean strided,
    Extent extent)
    implements Loop {
  /** A kernel for less has fewer numbers, which shows in the time of a short call. */
  public enum Extent {
    COLUMN,
    BLOCKS,
    BANDS
  }

  /** A shorter column does not repay aligning its stores. */
  private static final int SHORTEST_ALIGNED = 256;

  private static final KernelCache COMPILED = new KernelCache();

  void run(Mapping mapping, Block x, Block y, long rows, long columns, long items, Band band) {
    long[] numbers = new long[7 + (strided ? 2 : 0) + (extent == Extent.COLUMN ? 0 : 8)];
    numbers[0] = x.position();
    numbers[1] = y.position();
    numbers[2] = rows;
    int next = put(numbers, put(numbers, 3, mapping.alpha()), mapping.beta());
    next = put(numbers, put(numbers, next, x), y);
    if (extent != Extent.COLUMN) {
      numbers[next] = band.first();
      numbers[next + 1] = band.end();
      numbers[next + 2] = columns;
      numbers[next + 3] = items;
    }
    COMPILED.get(key(), this).run(x.data(), y.data(), MemorySegment.NULL, numbers);
  }

  private static int put(long[] numbers, int index, Scalar factor) {
    numbers[index] = Kernel.factor(factor.real());
    numbers[index + 1] = Kernel.factor(factor.imaginary());
    return index + 2;
  }

  private int put(long[] numbers, int index, Block operand) {
    int next = index;
    if (strided) {
      numbers[next++] = operand.rowStep();
    }
    if (extent != Extent.COLUMN) {
      numbers[next++] = operand.columnStep();
      numbers[next++] = operand.itemStep();
    }
    return next;
  }

  /** An operand, with the steps that the call gives for it. */
  private record Operand(Pointer start, Int rowStep, Int columnStep, Int itemStep) {}

  /** The work on one span of each operand. */
  private interface Body {
    void write(Pointer x, Pointer y, Span span);
  }

  Key key() {
    return Key.EMPTY
        .and(kind)
        .and(from)
        .and(to)
        .and(alpha)
        .and(beta)
        .and(conjugateX)
        .and(strided)
        .and(extent);
  }

  @Override
  public Code write(Target target) {
    Precision stored = kind == Mapping.Kind.MOVE ? raw(to) : to;
    Code code = Loop.begin(target, to, from, strided ? SINGLE : WIDEST);
    Pointer xStart = code.operand(Loop.storage(stored == to ? from : stored));
    Pointer yStart = code.operand(Loop.storage(stored));
    Int height = code.number();
    Body body = body(code, code.reserve(4));
    List<Operand> all = List.of(operand(code, xStart), operand(code, yStart));
    if (extent == Extent.COLUMN) {
      writeRun(code, body, all, new Pointer[] {xStart, yStart}, height);
      return code;
    }
    Band.Rows rows = new Band.Rows(code, height, code.number(), code.number());
    Int columns = code.number();
    Int items = code.number();
    code.repeat(
        items,
        _ -> {
          Pointer[] tops = {xStart.variable(), yStart.variable()};
          code.repeat(
              columns,
              column -> {
                Int first = extent == Extent.BANDS ? rows.firstRow(column) : code.integer(0);
                Pointer[] starts = new Pointer[tops.length];
                for (int index = 0; index < tops.length; index++) {
                  starts[index] = tops[index].variable().plus(first.times(all.get(index).rowStep));
                  tops[index].advance(all.get(index).columnStep);
                }
                writeRun(
                    code,
                    body,
                    all,
                    starts,
                    extent == Extent.BANDS ? rows.endRow(column).minus(first) : height);
              });
          for (Operand operand : all) {
            operand.start.advance(operand.itemStep);
          }
        });
    return code;
  }

  private Operand operand(Code code, Pointer start) {
    Int rowStep = strided ? code.number() : code.integer(code.components());
    return extent == Extent.COLUMN
        ? new Operand(start, rowStep, rowStep, rowStep)
        : new Operand(start, rowStep, code.number(), code.number());
  }

  /** BF16 is the one 16-bit type that is widened without any change to its bits. */
  private static Precision raw(Precision precision) {
    return precision.isNarrow() ? Precision.BF16 : precision;
  }

  /** Takes so many elements from the starts on, which it moves. */
  private void writeRun(Code code, Body body, List<Operand> all, Pointer[] starts, Int rows) {
    Pointer x = starts[0];
    Pointer y = starts[1];
    int unrolled = code.unrolled(4);
    if (strided) {
      code.repeat(
          rows,
          new int[] {unrolled, 1},
          (_, steps) -> {
            for (int step = 0; step < steps; step++) {
              body.write(x, y, code.elementAt(code.integer(0)));
              x.advance(all.get(0).rowStep);
              y.advance(all.get(1).rowStep);
            }
          });
      return;
    }
    Int length = rows.times(code.components()).variable();
    if (code.hasMasks()) {
      // An array begins anywhere in a line of the cache, and a store across two lines costs twice.
      code.ifLess(
          code.integer(SHORTEST_ALIGNED),
          length,
          () -> {
            Int head = y.distanceToLine();
            code.sweep(head, 1, spans -> body.write(x, y, spans.getFirst()));
            x.advance(head);
            y.advance(head);
            length.set(length.minus(head));
          });
    }
    code.sweep(
        length,
        unrolled,
        spans -> {
          for (Span span : spans) {
            if (alpha != Scale.ZERO) {
              x.prefetchAfter(span);
            }
            y.prefetchAfter(span);
            body.write(x, y, span);
          }
        });
  }

  private Body body(Code code, int factors) {
    if (kind == Mapping.Kind.MOVE) {
      return (x, y, span) -> y.storeBits(span, x.load(span));
    }
    Multiplier forX = alpha.fetch(code, factors);
    Multiplier forY = beta.fetch(code, factors + 2);
    return (x, y, span) -> {
      Vec value = beta == Scale.ZERO ? null : forY.times(y.load(span));
      if (alpha != Scale.ZERO) {
        Vec term = Elements.conjugated(x.load(span), conjugateX);
        value = value == null ? forX.times(term) : forX.timesPlus(term, value);
      }
      y.store(span, value == null ? code.zero() : value);
    };
  }
}
