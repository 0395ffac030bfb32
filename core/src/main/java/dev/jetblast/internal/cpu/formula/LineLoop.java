package dev.jetblast.internal.cpu.formula;

import static java.util.Objects.requireNonNull;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Storage;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.Extent;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reduce.Kind;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/**
 * Reduces each column of real blocks to a value, and for a search also to the place of that value.
 * Either the columns or the rows must be runs. A norm gives the sum of squares.
 *
 * @param size what the method says
 * @param output the type of the caller's results
 * @param finishes whether it stores those, with the root for a norm; else it only prefetches them
 */
record LineLoop(
    Kind kind,
    Precision precision,
    Precision arithmetic,
    Precision output,
    boolean finishes,
    Method method,
    int size)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();
  private static final int MOST_SHORT_VECTORS = 8;

  /** The rows that are taken between a load and a store of the sums. */
  private static final int ROWS_AT_A_TIME = 8;

  private static final int PREFETCH_BYTES = 4096;
  private static final int CACHE_LINE_BYTES = 64;

  /** How columns are laid into vectors. */
  enum Method {
    /** The rows are runs, so each lane takes a column of its own. */
    SIDE_BY_SIDE,
    /** The same for {@code size} rows, which are few enough for one turn. */
    FEW_ROWS,
    /** Columns of {@code size} elements follow each other, and a vector holds several. */
    PACKED,
    /** A vector of {@code size} lanes holds a column. */
    NARROW,
    /** So many whole vectors hold a column. */
    SHORT,
    LONG
  }

  /**
   * Where the results go, one for each column and item after item.
   *
   * @param places used only by a search
   * @param output where they belong in the end. Unless the kernel finishes them, it is fetched now,
   *     while the inputs are on their way too.
   * @param finishes needs an output of the type of the inputs or of the sums, and no search. The
   *     values are then undefined.
   */
  record Results(Block values, Block places, Block output, boolean finishes) {
    Results from(long column) {
      return new Results(
          values.at(column, 0), places.at(column, 0), output.at(column, 0), finishes);
    }
  }

  /** The squares of a smaller norm may have lost digits. */
  static double smallNorm(Precision arithmetic) {
    return arithmetic.isDouble() ? 0x1p-450 : 0x1p-40;
  }

  /** The squares of a larger norm may have overflowed. */
  static double largeNorm(Precision arithmetic) {
    return arithmetic.isDouble() ? 0x1p500 : 0x1p60;
  }

  /**
   * Reduces the columns of x, with those of y for a dot product.
   *
   * @param given for a norm, the scale of the elements; for a search, 1 if the columns begin here
   * @return false if a norm that it has finished is too small or too large to be trusted
   */
  static boolean run(Kind kind, Block x, Block y, Results to, Extent extent, double given) {
    Precision arithmetic = to.values.precision();
    int lanes = Kernels.lanes(arithmetic);
    long rows = extent.rows();
    long vectors = Math.ceilDiv(rows, lanes);
    Method method = Method.LONG;
    long size = 0;
    long columns = extent.columns();
    if (x.rowStride() != 1 || y.rowStride() != 1) {
      boolean few = rows <= ROWS_AT_A_TIME && Kernels.TARGET.isMachineCode();
      method = few ? Method.FEW_ROWS : Method.SIDE_BY_SIDE;
      size = few ? rows : 0;
    } else if (vectors <= MOST_SHORT_VECTORS
        && Kernels.TARGET.hasMasks(x.precision() != arithmetic)) {
      boolean packs =
          2 * rows <= lanes
              && x.columnStride() == rows
              && y.columnStride() == rows
              && extent.items() == 1
              && columns >= lanes;
      method = packs ? Method.PACKED : vectors == 1 ? Method.NARROW : Method.SHORT;
      size = packs ? rows : vectors == 1 ? Kernels.lanesThatHold(arithmetic, rows) : vectors;
      columns = packs ? columns & -lanes : columns;
    }
    boolean trusted =
        new LineLoop(
                kind,
                x.precision(),
                arithmetic,
                to.output.precision(),
                to.finishes,
                method,
                (int) size)
            .run(x, y, to, new Extent(rows, columns, extent.items()), given);
    if (columns < extent.columns()) {
      Extent rest = new Extent(rows, extent.columns() - columns, 1);
      trusted &= run(kind, x.at(0, columns), y.at(0, columns), to.from(columns), rest, given);
    }
    return trusted;
  }

  private boolean run(Block x, Block y, Results to, Extent extent, double given) {
    boolean sideBySide = method == Method.SIDE_BY_SIDE || method == Method.FEW_ROWS;
    long[] numbers = {
      x.position(),
      y.position(),
      to.values.position(),
      to.places.position(),
      to.output.position(),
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
        .get(key(), this)
        .run(x.data(), y.data(), to.values.data(), to.places.data(), to.output.data(), numbers);
    return !takesRoots() || Kernel.result(numbers, 0) == 0;
  }

  private boolean takesRoots() {
    return finishes && kind == Kind.NORM;
  }

  /** How far to prefetch where rows are runs: down a tall, narrow block, and else along the row. */
  private static long ahead(Block x, Extent extent) {
    long elements = PREFETCH_BYTES / x.precision().bytes();
    long rows = Math.max(ROWS_AT_A_TIME, 2 * elements / extent.columns());
    return extent.rows() < 8 * rows || extent.columns() > 2 * elements
        ? elements
        : rows * x.rowStride();
  }

  Key key() {
    return Key.EMPTY
        .and(kind)
        .and(precision)
        .and(arithmetic)
        .and(output)
        .and(finishes)
        .and(method)
        .and(size);
  }

  @Override
  public Code write(Target target) {
    Code code = Loop.begin(target, precision, arithmetic, method == Method.NARROW ? size : WIDEST);
    new Writer(code).write();
    return code;
  }

  private final class Writer {
    private final Code code;
    private final Pointer x;
    private final Pointer y;
    private final Pointer values;
    private final Pointer places;
    private final Pointer results;
    private final Int rows;
    private final Int columns;
    private final Int items;

    /** From one run to the next, and from one item to the next, in x and in y. */
    private final Int[] steps = new Int[4];

    private final Int ahead;
    private final Fold fold;

    /** The extremes of the norms so far. */
    private final Vec least;

    private final Vec greatest;

    /** The lanes that a column has in a vector. */
    private final int period;

    /** The vectors of a column that is not long. */
    private final int shortVectors = method == Method.SHORT ? size : 1;

    Writer(Code code) {
      this.code = code;
      x = code.operand(Loop.storage(precision));
      y = code.operand(Loop.storage(precision));
      values = code.operand(Loop.storage(arithmetic));
      places = code.operand(Loop.storage(arithmetic));
      results = code.operand(output == Precision.INDEX ? Storage.INT64 : Loop.storage(output));
      rows = code.number();
      columns = code.number();
      items = code.number();
      Arrays.setAll(steps, _ -> code.number());
      ahead = code.number();
      period = method == Method.PACKED ? Integer.highestOneBit(2 * size - 1) : code.lanes();
      fold = new Fold(kind, code.factor(), period);
      least = code.constant(1);
      greatest = code.constant(1);
    }

    void write() {
      if (method == Method.PACKED) {
        code.mask(code.integer(packedElements()));
      } else if (method == Method.NARROW || method == Method.SHORT) {
        code.mask(rows.plus(-(shortVectors - 1L) * code.lanes()));
      }
      code.repeat(
          items,
          _ -> {
            Runs runs = new Runs(x.variable(), y.variable());
            if (method == Method.SIDE_BY_SIDE) {
              writeSideBySide(runs);
            } else if (method == Method.FEW_ROWS) {
              code.sweep(columns, 1, spans -> takeAllRows(runs, spans.getFirst()));
            } else {
              int most = method == Method.LONG ? 1 : code.lanes();
              int least = method == Method.PACKED ? most : 1;
              code.repeat(
                  columns,
                  new int[] {most, least},
                  (first, count) -> writeColumns(runs, first, count));
            }
            x.advance(steps[2]);
            y.advance(steps[3]);
            values.advance(columns);
            places.advance(columns);
            results.advance(columns);
          });
      if (takesRoots()) {
        Vec one = code.constant(1);
        Vec small = least.ifLess(code.constant(smallNorm(arithmetic)), one, code.zero());
        Vec either = code.constant(largeNorm(arithmetic)).ifLess(greatest, one, small);
        code.result(0, Elements.greatest(either));
      }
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

    /** Stores a state that has taken all of its elements. */
    private void finish(Span span, Fold.State state) {
      if (takesRoots()) {
        Vec norms = state.value().sqrt();
        Vec real = norms.within(span, greatest);
        least.setIfLess(real, least, real);
        greatest.raiseTo(real);
        results.store(span, norms);
      } else if (finishes) {
        results.store(span, state.value());
      } else {
        store(span, state);
      }
    }

    private void store(Span span, Fold.State state) {
      values.store(span, state.value());
      if (kind.findsIndex()) {
        places.store(span, state.place());
      }
    }

    private void prefetchResults(Span span) {
      Int start = span.start().plus(finishes ? PREFETCH_BYTES / 4 / output.bytes() : 0);
      for (int byteOffset = 0;
          byteOffset < span.lanes() * output.bytes();
          byteOffset += CACHE_LINE_BYTES) {
        results.prefetch(start.plus(byteOffset / output.bytes()));
      }
    }

    private void writeSideBySide(Runs runs) {
      code.sweep(
          columns,
          1,
          spans -> {
            Span span = spans.getFirst();
            runs.x.prefetch(span.start().plus(ahead));
            prefetchResults(span);
            store(span, fold.start(runs.x.load(span)));
          });
      Vec row = code.zero();
      int most = code.target().isMachineCode() ? ROWS_AT_A_TIME : 2;
      code.repeat(
          rows,
          new int[] {most, most / 2, 2, 1},
          (_, count) -> {
            code.sweep(
                columns,
                1,
                spans -> {
                  Span span = spans.getFirst();
                  store(span, takeRows(runs, load(span), span, row, count));
                });
            for (int done = 0; done < count; done++) {
              runs.next();
            }
            row.add(code.constant(count));
          });
      if (finishes) {
        code.sweep(columns, 1, spans -> finish(spans.getFirst(), load(spans.getFirst())));
      }
    }

    private Fold.State load(Span span) {
      Vec value = values.load(span);
      return new Fold.State(value, kind.findsIndex() ? places.load(span) : value);
    }

    private void takeAllRows(Runs top, Span span) {
      prefetchResults(span);
      finish(span, takeRows(top, fold.start(top.x.load(span)), span, code.zero(), size));
    }

    private Fold.State takeRows(Runs top, Fold.State state, Span span, Vec row, int count) {
      Runs runs =
          new Runs(top.x.plus(span.start()).variable(), top.y.plus(span.start()).variable());
      for (int done = 0; done < count; done++) {
        runs.prefetch(ahead);
        Vec place = kind.findsIndex() ? row.plus(code.constant(done)) : row;
        runs.take(state, new Span(code.integer(0), span.lanes()), place);
        runs.next();
      }
      return state;
    }

    /** Several columns share the exchanges of lanes that bring each down to one value. */
    private void writeColumns(Runs runs, Int first, int count) {
      Span span = new Span(first, count);
      prefetchResults(span);
      Fold.State state = merged(runs, Math.min(count, period));
      for (int distance = count; distance < code.lanes(); distance *= 2) {
        state = fold.merged(state, fold.exchanged(state, distance));
      }
      if (method == Method.PACKED) {
        int inVector = code.lanes() / period;
        state = fold.permuted(state, column -> column % inVector * period + column / inVector);
      }
      finish(span, state);
    }

    /** Lane i holds a share of what vector {@code i % count} of so many held. */
    private Fold.State merged(Runs runs, int count) {
      if (count > 1) {
        return fold.paired(merged(runs, count / 2), merged(runs, count / 2), count / 2);
      }
      if (method == Method.PACKED) {
        return packedColumns(runs);
      }
      Fold.State state = method == Method.LONG ? longColumn(runs) : shortColumn(runs);
      runs.next();
      return state;
    }

    private int packedElements() {
      return code.lanes() / period * size;
    }

    /** A lane past a column's end repeats its last element, or in a sum takes a masked-out zero. */
    private Fold.State packedColumns(Runs runs) {
      IntUnaryOperator spread =
          lane ->
              lane % period < size || fold.compares()
                  ? lane / period * size + Math.min(lane % period, size - 1)
                  : code.lanes() - 1;
      Span masked = new Span(code.integer(0), Span.MASKED);
      runs.prefetch(code.integer(PREFETCH_BYTES / precision.bytes()));
      Vec first = runs.x.load(masked).permuted(spread);
      Vec second = kind == Kind.DOT ? runs.y.load(masked).permuted(spread) : first;
      runs.x.advance(code.integer(packedElements()));
      runs.y.advance(code.integer(packedElements()));
      return fold.first(first, second, code.vectorAt(code.integer(0)));
    }

    private Fold.State shortColumn(Runs runs) {
      Fold.State state = null;
      for (int vector = 0; vector < shortVectors; vector++) {
        int start = vector * code.lanes();
        if (start * precision.bytes() % CACHE_LINE_BYTES == 0) {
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
      Fold.State[] states =
          new Fold.State[kind.findsIndex() && code.target().registers() < 16 ? 2 : 4];
      Vec first = runs.x.broadcast(code.integer(0));
      Arrays.setAll(states, _ -> fold.start(first));
      Vec turn = code.zero();
      code.sweep(
          rows,
          states.length,
          spans -> {
            for (int index = 0; index < spans.size(); index++) {
              if (index * code.lanes() * precision.bytes() % CACHE_LINE_BYTES == 0) {
                runs.prefetch(spans.get(index).start().plus(PREFETCH_BYTES / precision.bytes()));
              }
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
