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
import java.util.Arrays;

/**
 * The kernel of a {@link Mapping}.
 *
 * @param alpha in a rotation, that of delta too
 * @param beta in a rotation, that of gamma too
 * @param strided whether it goes element by element, with any increments
 * @param banded whether it heeds its band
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
    boolean banded)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  void run(
      Mapping mapping, Block x, Block y, Block z, long rows, long columns, long items, Band band) {
    long[] numbers = {
      x.position(),
      y.position(),
      z.position(),
      x.rowStride(),
      x.columnStep(),
      x.itemStep(),
      y.rowStride(),
      y.columnStep(),
      y.itemStep(),
      z.rowStride(),
      z.columnStep(),
      z.itemStep(),
      rows,
      band.first(),
      band.end(),
      columns,
      items,
      Kernel.factor(mapping.alpha().real()),
      Kernel.factor(mapping.alpha().imaginary()),
      Kernel.factor(mapping.beta().real()),
      Kernel.factor(mapping.beta().imaginary()),
      Kernel.factor(mapping.gamma().real()),
      Kernel.factor(mapping.gamma().imaginary()),
      Kernel.factor(mapping.delta().real()),
      Kernel.factor(mapping.delta().imaginary())
    };
    COMPILED.get(key(), this).run(x.data(), y.data(), z.data(), numbers);
  }

  /** A column of an operand, with the strides that the call gives for it. */
  private record Column(Pointer start, Int increment, Int columnStep, Int itemStep) {
    Column(Code code, Pointer start) {
      this(start, code.number(), code.number(), code.number());
    }

    Column at(Pointer other) {
      return new Column(other, increment, columnStep, itemStep);
    }
  }

  /** The formula on one span of each operand. */
  private interface Formula {
    void write(Column x, Column y, Column z, Span span);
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
        .and(banded);
  }

  @Override
  public Code write(Target target) {
    Precision stored = kind == Mapping.Kind.MOVE || kind == Mapping.Kind.SWAP ? raw(to) : to;
    Code code = Loop.begin(target, to, from, strided ? SINGLE : WIDEST);
    Pointer xStart = code.operand(Loop.storage(stored == to ? from : stored));
    Pointer yStart = code.operand(Loop.storage(stored));
    Pointer zStart = code.operand(Loop.storage(stored));
    Column[] all = {new Column(code, xStart), new Column(code, yStart), new Column(code, zStart)};
    Band.Rows rows = new Band.Rows(code);
    Int columns = code.number();
    Int items = code.number();
    Formula formula = formula(code, code.reserve(8));
    code.repeat(
        items,
        _ -> {
          Column[] item = new Column[all.length];
          Arrays.setAll(item, index -> all[index].at(all[index].start.variable()));
          code.repeat(
              columns,
              column -> {
                writeColumn(code, formula, item, rows, column);
                for (Column operand : item) {
                  operand.start.advance(operand.columnStep);
                }
              });
          for (Column operand : all) {
            operand.start.advance(operand.itemStep);
          }
        });
    return code;
  }

  /** BF16 is the one 16-bit type that is widened without any change to its bits. */
  private static Precision raw(Precision precision) {
    return precision.isNarrow() ? Precision.BF16 : precision;
  }

  private void writeColumn(
      Code code, Formula formula, Column[] operands, Band.Rows rows, Int column) {
    Int start = banded ? rows.start(column) : code.integer(0);
    Column[] first = new Column[operands.length];
    for (int index = 0; index < first.length; index++) {
      Column operand = operands[index];
      first[index] = operand.at(operand.start.plus(start.times(operand.increment)));
    }
    code.sweep(
        banded ? rows.length(column, start) : rows.all(),
        code.unrolled(activation == Fusion.Function.NONE ? 4 : 1),
        spans -> {
          for (Span span : spans) {
            formula.write(first[0], first[1], first[2], span);
          }
        });
  }

  private Formula formula(Code code, int factors) {
    return switch (kind) {
      case MOVE -> (x, y, _, span) -> y.start.storeBits(place(y, span), load(x, span));
      case SWAP ->
          (x, y, _, span) -> {
            Vec oldX = load(x, span);
            x.start.storeBits(place(x, span), load(y, span));
            y.start.storeBits(place(y, span), oldX);
          };
      case ROTATE -> rotation(code, factors);
      case LINEAR, AXPY, PRODUCT -> {
        Multiplier forX = alpha.fetch(code, factors);
        Multiplier forY = beta.fetch(code, factors + 2);
        yield (x, y, z, span) -> {
          Vec value = beta == Scale.ZERO ? null : forY.times(load(y, span));
          if (alpha == Scale.ZERO) {
            value = value == null ? code.zero() : value;
          } else if (value == null) {
            value = forX.times(term(x, z, span));
          } else {
            forX.addTo(value, term(x, z, span));
          }
          y.start.store(place(y, span), Functions.activate(activation, biased(value, z, span)));
        };
      }
    };
  }

  private Formula rotation(Code code, int factors) {
    Multiplier[] matrix = new Multiplier[4];
    Arrays.setAll(
        matrix, index -> (index % 3 == 0 ? alpha : beta).fetch(code, factors + 2 * index));
    return (x, y, _, span) -> {
      Vec oldX = load(x, span);
      Vec oldY = load(y, span);
      Vec newX = matrix[0].times(oldX);
      Vec newY = matrix[2].times(oldX);
      matrix[1].addTo(newX, oldY);
      matrix[3].addTo(newY, oldY);
      x.start.store(place(x, span), newX);
      y.start.store(place(y, span), newY);
    };
  }

  /** What alpha multiplies. */
  private Vec term(Column x, Column z, Span span) {
    Vec term = Elements.conjugated(load(x, span), conjugateX);
    return kind == Mapping.Kind.PRODUCT
        ? Multiplier.of(Elements.conjugated(load(z, span), conjugateZ)).times(term)
        : term;
  }

  private Vec biased(Vec value, Column z, Span span) {
    return switch (bias) {
      case NONE -> value;
      case BY_ROW -> value.plus(load(z, span));
      case BY_COLUMN -> value.plus(z.start.broadcast(value.code().integer(0)));
    };
  }

  private Vec load(Column column, Span span) {
    return column.start.load(place(column, span));
  }

  private Span place(Column column, Span span) {
    return strided ? span.times(column.increment) : span;
  }
}
