package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.operation.Fusion;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Scalar;
import java.util.Arrays;
import java.util.List;

/**
 * The kernel of a {@link Mapping}.
 *
 * @param alpha in a rotation, that of delta too
 * @param beta in a rotation, that of gamma too
 * @param strided whether it goes element by element, with any increments
 * @param extent how much of the operands it takes
 */
record MappingLoop(
    Mapping.Kind kind,
    Precision from,
    Precision to,
    Scale alpha,
    Scale beta,
    Fusion.Bias bias,
    Fusion.Function activation,
    boolean conjugateX,
    boolean conjugateZ,
    boolean strided,
    Extent extent)
    implements Loop {
  /** A kernel for less has fewer numbers, which shows in the time of a short call. */
  enum Extent {
    COLUMN,
    BLOCKS,
    BANDS
  }

  /** A shorter column does not repay aligning its stores. */
  private static final int SHORTEST_ALIGNED = 256;

  private static final KernelCache COMPILED = new KernelCache();

  void run(
      Mapping mapping, Block x, Block y, Block z, long rows, long columns, long items, Band band) {
    int factors = kind == Mapping.Kind.ROTATE ? 8 : 4;
    long[] numbers = new long[4 + factors + (strided ? 3 : 0) + (extent == Extent.COLUMN ? 0 : 10)];
    numbers[0] = x.position();
    numbers[1] = y.position();
    numbers[2] = z.position();
    numbers[3] = rows;
    int next = put(numbers, put(numbers, 4, mapping.alpha()), mapping.beta());
    if (kind == Mapping.Kind.ROTATE) {
      next = put(numbers, put(numbers, next, mapping.gamma()), mapping.delta());
    }
    next = put(numbers, put(numbers, put(numbers, next, x), y), z);
    if (extent != Extent.COLUMN) {
      numbers[next] = band.first();
      numbers[next + 1] = band.end();
      numbers[next + 2] = columns;
      numbers[next + 3] = items;
    }
    COMPILED.get(key(), this).run(x.data(), y.data(), z.data(), numbers);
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

  /** The formula on one span of each operand. */
  private interface Formula {
    void write(Pointer x, Pointer y, Pointer z, Span span);
  }

  Key key() {
    return Key.EMPTY
        .and(kind)
        .and(from)
        .and(to)
        .and(alpha)
        .and(beta)
        .and(bias)
        .and(activation)
        .and(conjugateX)
        .and(conjugateZ)
        .and(strided)
        .and(extent);
  }

  @Override
  public Code write(Target target) {
    Precision stored = kind == Mapping.Kind.MOVE || kind == Mapping.Kind.SWAP ? raw(to) : to;
    Code code = Loop.begin(target, to, from, strided ? SINGLE : WIDEST);
    Pointer xStart = code.operand(Loop.storage(stored == to ? from : stored));
    Pointer yStart = code.operand(Loop.storage(stored));
    Pointer zStart = code.operand(Loop.storage(stored));
    Int height = code.number();
    Formula formula = formula(code, code.reserve(kind == Mapping.Kind.ROTATE ? 8 : 4));
    List<Operand> all =
        List.of(operand(code, xStart), operand(code, yStart), operand(code, zStart));
    if (extent == Extent.COLUMN) {
      writeRun(code, formula, all, new Pointer[] {xStart, yStart, zStart}, height);
      return code;
    }
    Band.Rows rows = new Band.Rows(code, height, code.number(), code.number());
    Int columns = code.number();
    Int items = code.number();
    code.repeat(
        items,
        _ -> {
          Pointer[] tops = {xStart.variable(), yStart.variable(), zStart.variable()};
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
                    formula,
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
  private void writeRun(Code code, Formula formula, List<Operand> all, Pointer[] starts, Int rows) {
    Pointer x = starts[0];
    Pointer y = starts[1];
    Pointer z = starts[2];
    boolean readsX = alpha != Scale.ZERO || kind == Mapping.Kind.ROTATE;
    boolean movesZ = kind == Mapping.Kind.PRODUCT || bias == Fusion.Bias.BY_ROW;
    int unrolled = code.unrolled(activation == Fusion.Function.NONE ? 4 : 1);
    if (strided) {
      code.repeat(
          rows,
          new int[] {unrolled, 1},
          (_, steps) -> {
            for (int step = 0; step < steps; step++) {
              formula.write(x, y, z, code.elementAt(code.integer(0)));
              x.advance(all.get(0).rowStep);
              y.advance(all.get(1).rowStep);
              if (movesZ) {
                z.advance(all.get(2).rowStep);
              }
            }
          });
      return;
    }
    Int length = rows.times(code.components()).variable();
    if (code.hasMasks() && activation == Fusion.Function.NONE) {
      // An array begins anywhere in a line of the cache, and a store across two lines costs twice.
      code.ifLess(
          code.integer(SHORTEST_ALIGNED),
          length,
          () -> {
            Int head = y.distanceToLine();
            code.sweep(head, 1, spans -> formula.write(x, y, z, spans.getFirst()));
            x.advance(head);
            y.advance(head);
            if (movesZ) {
              z.advance(head);
            }
            length.set(length.minus(head));
          });
    }
    code.sweep(
        length,
        unrolled,
        spans -> {
          for (Span span : spans) {
            if (readsX) {
              x.prefetchAfter(span);
            }
            y.prefetchAfter(span);
            formula.write(x, y, z, span);
          }
        });
  }

  private Formula formula(Code code, int factors) {
    return switch (kind) {
      case MOVE -> (x, y, _, span) -> y.storeBits(span, x.load(span));
      case SWAP ->
          (x, y, _, span) -> {
            Vec oldX = x.load(span);
            x.storeBits(span, y.load(span));
            y.storeBits(span, oldX);
          };
      case ROTATE -> rotation(code, factors);
      case LINEAR, AXPY, PRODUCT -> {
        Multiplier forX = alpha.fetch(code, factors);
        Multiplier forY = beta.fetch(code, factors + 2);
        yield (x, y, z, span) -> {
          Vec value = beta == Scale.ZERO ? null : forY.times(y.load(span));
          if (alpha == Scale.ZERO) {
            value = value == null ? code.zero() : value;
          } else if (value == null) {
            value = forX.times(term(x, z, span));
          } else {
            forX.addTo(value, term(x, z, span));
          }
          y.store(span, Functions.activate(activation, biased(value, z, span)));
        };
      }
    };
  }

  private Formula rotation(Code code, int factors) {
    Multiplier[] matrix = new Multiplier[4];
    Arrays.setAll(
        matrix, index -> (index % 3 == 0 ? alpha : beta).fetch(code, factors + 2 * index));
    return (x, y, _, span) -> {
      Vec oldX = x.load(span);
      Vec oldY = y.load(span);
      Vec newX = matrix[0].times(oldX);
      Vec newY = matrix[2].times(oldX);
      matrix[1].addTo(newX, oldY);
      matrix[3].addTo(newY, oldY);
      x.store(span, newX);
      y.store(span, newY);
    };
  }

  /** What alpha multiplies. */
  private Vec term(Pointer x, Pointer z, Span span) {
    Vec term = Elements.conjugated(x.load(span), conjugateX);
    return kind == Mapping.Kind.PRODUCT
        ? Multiplier.of(Elements.conjugated(z.load(span), conjugateZ)).times(term)
        : term;
  }

  private Vec biased(Vec value, Pointer z, Span span) {
    return switch (bias) {
      case NONE -> value;
      case BY_ROW -> value.plus(z.load(span));
      case BY_COLUMN -> value.plus(z.broadcast(value.code().integer(0)));
    };
  }
}
