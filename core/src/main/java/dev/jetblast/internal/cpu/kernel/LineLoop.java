package dev.jetblast.internal.cpu.kernel;

import static java.util.Objects.requireNonNull;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reduce.Kind;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Reduces each column of real blocks to a value, and for a search also to the place of that value.
 * Either the columns or the rows must be runs. A norm gives the sum of squares.
 *
 * @param sideBySide whether the rows are runs, so that each lane takes a column of its own
 * @param shortVectors for columns that are short runs, the vectors that cover one; else 0
 * @param shortLanes the lanes of those vectors
 */
public record LineLoop(
    Kind kind,
    Precision precision,
    Precision arithmetic,
    boolean sideBySide,
    int shortVectors,
    int shortLanes)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();
  private static final int MOST_SHORT_VECTORS = 8;

  /** The rows that are taken between a load and a store of the sums. */
  private static final int ROWS_AT_A_TIME = 8;

  private static final int PREFETCH_BYTES = 2048;

  /**
   * Reduces the columns of x, with those of y for a dot product.
   *
   * @param values receives one value for each column, item after item
   * @param places likewise; in the same memory
   * @param given for a norm, the scale of the elements; for a search, 1 if the columns begin here
   */
  public static void run(
      Kind kind, Block x, Block y, Block values, Block places, Extent extent, double given) {
    Precision arithmetic = values.precision();
    boolean sideBySide = x.rowStride() != 1 || y.rowStride() != 1;
    long vectors = Math.ceilDiv(extent.rows(), Kernels.lanes(arithmetic));
    boolean isShort =
        !sideBySide
            && vectors <= MOST_SHORT_VECTORS
            && Kernels.TARGET.hasMasks(x.precision() != arithmetic);
    int lanes = isShort ? Kernels.lanesThatHold(arithmetic, extent.rows()) : 0;
    LineLoop loop =
        new LineLoop(
            kind, x.precision(), arithmetic, sideBySide, isShort ? (int) vectors : 0, lanes);
    long[] numbers = {
      x.position(),
      y.position(),
      values.position(),
      places.position(),
      extent.rows(),
      extent.columns(),
      extent.items(),
      sideBySide ? x.rowStride() : x.columnStride(),
      sideBySide ? y.rowStride() : y.columnStride(),
      x.itemStride(),
      y.itemStride(),
      ahead(x, extent),
      Kernel.factor(given)
    };
    COMPILED
        .get(loop.key(), loop)
        .run(x.data(), y.data(), values.data(), places.data(), MemorySegment.NULL, numbers);
  }

  /** How far to prefetch where rows are runs: along a long one, and else some rows further down. */
  private static long ahead(Block x, Extent extent) {
    long elements = PREFETCH_BYTES / x.precision().bytes();
    long rows = Math.max(ROWS_AT_A_TIME, 2 * elements / extent.columns());
    return extent.columns() > 2 * elements || extent.rows() <= rows
        ? elements / 2
        : rows * x.rowStride();
  }

  Key key() {
    return Key.EMPTY
        .and(kind)
        .and(precision)
        .and(arithmetic)
        .and(sideBySide)
        .and(shortVectors)
        .and(shortLanes);
  }

  @Override
  public Code write(Target target) {
    Code code = Loop.begin(target, precision, arithmetic, shortLanes > 0 ? shortLanes : WIDEST);
    new Writer(code).write();
    return code;
  }

  private final class Writer {
    private final Code code;
    private final Pointer x;
    private final Pointer y;
    private final Pointer values;
    private final Pointer places;
    private final Int rows;
    private final Int columns;
    private final Int items;

    /** From one run to the next, and from one item to the next, in x and in y. */
    private final Int[] steps = new Int[4];

    private final Int ahead;
    private final Fold fold;

    Writer(Code code) {
      this.code = code;
      x = code.operand(Loop.storage(precision));
      y = code.operand(Loop.storage(precision));
      values = code.operand(Loop.storage(arithmetic));
      places = code.operand(Loop.storage(arithmetic));
      rows = code.number();
      columns = code.number();
      items = code.number();
      Arrays.setAll(steps, _ -> code.number());
      ahead = code.number();
      fold = new Fold(kind, code.factor());
    }

    void write() {
      if (shortVectors > 0) {
        code.mask(rows.plus(-(shortVectors - 1L) * code.lanes()));
      }
      code.repeat(
          items,
          _ -> {
            Runs runs = new Runs(x.variable(), y.variable());
            if (sideBySide) {
              writeSideBySide(runs);
            } else {
              int most = shortVectors > 0 ? code.lanes() : 1;
              code.repeat(
                  columns, new int[] {most, 1}, (first, count) -> writeColumns(runs, first, count));
            }
            x.advance(steps[2]);
            y.advance(steps[3]);
            values.advance(columns);
            places.advance(columns);
          });
    }

    /** The same run of both inputs. */
    private final class Runs {
      private final Pointer x;
      private final Pointer y;

      Runs(Pointer x, Pointer y) {
        this.x = x;
        this.y = y;
      }

      void next() {
        x.advance(steps[0]);
        if (kind == Kind.DOT) {
          y.advance(steps[1]);
        }
      }

      void prefetch(Int index) {
        x.prefetch(index);
        if (kind == Kind.DOT) {
          y.prefetch(index);
        }
      }

      void take(Fold.State state, Span span, Vec place) {
        Vec first = x.load(span);
        fold.take(state, first, kind == Kind.DOT ? y.load(span) : first, span, place);
      }
    }

    private void store(Span span, Fold.State state) {
      values.store(span, state.value());
      if (kind.findsIndex()) {
        places.store(span, state.place());
      }
    }

    private void writeSideBySide(Runs runs) {
      code.sweep(
          columns, 1, spans -> store(spans.getFirst(), fold.start(runs.x.load(spans.getFirst()))));
      Vec row = code.zero();
      int most = code.target().isMachineCode() ? ROWS_AT_A_TIME : 2;
      code.repeat(
          rows,
          new int[] {most, most / 2, 1},
          (_, count) -> {
            code.sweep(columns, 1, spans -> takeRows(runs, spans.getFirst(), row, count));
            for (int done = 0; done < count; done++) {
              runs.next();
            }
            row.add(code.constant(count));
          });
    }

    private void takeRows(Runs top, Span span, Vec row, int count) {
      Vec value = values.load(span);
      Fold.State state = new Fold.State(value, kind.findsIndex() ? places.load(span) : value);
      Runs runs =
          new Runs(top.x.plus(span.start()).variable(), top.y.plus(span.start()).variable());
      for (int done = 0; done < count; done++) {
        runs.prefetch(ahead);
        Vec place = kind.findsIndex() ? row.plus(code.constant(done)) : row;
        runs.take(state, new Span(code.integer(0), span.lanes()), place);
        runs.next();
      }
      store(span, state);
    }

    /** Several columns share the exchanges of lanes that bring each down to one value. */
    private void writeColumns(Runs runs, Int first, int count) {
      Fold.State state = merged(runs, count);
      for (int distance = count; distance < code.lanes(); distance *= 2) {
        state = fold.merged(state, fold.exchanged(state, distance));
      }
      store(new Span(first, count), state);
    }

    /** Lane i holds a share of column {@code i % count}. */
    private Fold.State merged(Runs runs, int count) {
      if (count > 1) {
        return fold.paired(merged(runs, count / 2), merged(runs, count / 2), count / 2);
      }
      Fold.State state = shortVectors > 0 ? shortColumn(runs) : longColumn(runs);
      runs.next();
      return state;
    }

    private Fold.State shortColumn(Runs runs) {
      Fold.State state = null;
      for (int vector = 0; vector < shortVectors; vector++) {
        int start = vector * code.lanes();
        if (start * precision.bytes() % Long.SIZE == 0) {
          runs.prefetch(code.integer(start + PREFETCH_BYTES / precision.bytes()));
        }
        Span span =
            new Span(code.integer(start), vector == shortVectors - 1 ? Span.MASKED : code.lanes());
        if (state == null) {
          Vec first = runs.x.load(span);
          state = fold.first(first, kind == Kind.DOT ? runs.y.load(span) : first, span);
        } else {
          runs.take(state, span, kind.findsIndex() ? fold.lanesFrom(start) : state.value());
        }
      }
      return requireNonNull(state);
    }

    /** A search notes where each turn began, and adds the places of the lanes at the end. */
    private Fold.State longColumn(Runs runs) {
      Fold.State[] states = new Fold.State[kind.findsIndex() ? 2 : 4];
      Vec first = runs.x.broadcast(code.integer(0));
      Arrays.setAll(states, _ -> fold.start(first));
      Vec turn = code.zero();
      code.sweep(
          rows,
          states.length,
          spans -> {
            for (int index = 0; index < spans.size(); index++) {
              runs.prefetch(spans.get(index).start().plus(PREFETCH_BYTES / precision.bytes()));
              runs.take(states[index], spans.get(index), turn);
            }
            if (kind.findsIndex()) {
              turn.add(code.constant(spans.size() * spans.getFirst().lanes()));
            }
          });
      for (int index = 0; index < states.length && kind.findsIndex(); index++) {
        states[index].place().add(fold.lanesFrom(index * code.lanes()));
      }
      Fold.State half = fold.merged(states[0], states[1]);
      return states.length == 2 ? half : fold.merged(half, fold.merged(states[2], states[3]));
    }
  }
}
