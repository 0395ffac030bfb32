package dev.jetblast.internal.cpu.formula;

import static dev.jetblast.internal.operation.Precision.F64;
import static java.util.Objects.requireNonNull;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Extent;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Operand;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.Scratch;
import dev.jetblast.internal.cpu.runtime.Workers;
import dev.jetblast.internal.operation.Argument;
import dev.jetblast.internal.operation.Builtins;
import dev.jetblast.internal.operation.Expression;
import dev.jetblast.internal.operation.Operator;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reduce;
import dev.jetblast.internal.operation.Reduce.Kind;
import dev.jetblast.internal.operation.View;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reductions of many lines, or of a formula, on the host. The lines are taken in groups, and long
 * ones in chunks whose results are merged in order and in double. Threads share the groups, or
 * parts of their length. The shape alone decides all of that.
 */
public final class CpuLineReductions {
  /**
   * The most lines of a group: those of a row that is worth streaming, if they lie side by side.
   */
  private static final int MOST_LINES = 2048;

  /** Lines up to this length take so little time that a group needs more of them. */
  private static final int SHORT_LINE = 8;

  /** The most terms that one lane sums, since the errors of like terms pile up. */
  private static final int LONGEST_SUM = 256;

  /** From this many groups on, no group is split among threads. */
  private static final int PLENTY_OF_GROUPS = 128;

  private static final int MOST_PARTS = 64;

  private final Call call;
  private final Reduce reduce;
  private final Kind kind;
  private final CpuFormula formula;
  private final Operand results;

  /** The type of the terms. */
  private final Precision real;

  /** Whether the kernel takes the inputs where they lie. If not, the formula is evaluated first. */
  private final boolean direct;

  private final boolean sideBySide;

  /** The rows of a chunk, and the columns and items of a group. */
  private final Extent most;

  /** Partial results for the lines of a group. Only a search uses the places. */
  private record Partials(Block values, Block places) {
    Partials(Block both, long lines) {
      this(both, both.at(lines, 0));
    }
  }

  private CpuLineReductions(Call call, Reduce reduce, Kind kind, Expression terms) {
    this.call = call;
    this.reduce = reduce;
    this.kind = kind;
    formula = CpuFormula.of(call, terms, reduce.arithmetic(), reduce.inputs(), List.of());
    results = call.operand(reduce.results());
    real = reduce.arithmetic().real();
    View main = reduce.mainInput();
    sideBySide = main.columns() > 1 && reduce.liesSideBySide();
    boolean runs = terms.equals(Builtins.COPY) || terms.equals(Builtins.PAIR);
    for (Argument input : reduce.inputs()) {
      runs &=
          input instanceof View view
              && view.precision() == main.precision()
              && (sideBySide ? view.columnStride() : view.rowStride()) == 1;
    }
    direct = runs;
    long length = Math.max(1, reduce.length());
    long rows = Math.min(length, LONGEST_SUM * (sideBySide ? 1L : 4L * Kernels.lanes(real)));
    // The tile of a formula must stay in the cache. Otherwise larger groups only save calls.
    long mostLines = direct && rows <= SHORT_LINE ? 4 * MOST_LINES : MOST_LINES;
    long lines = Math.clamp((direct ? 4L : 1L) * Pieces.SIZE / rows, 1, mostLines);
    if (sideBySide) {
      if (direct && (kind.findsIndex() || kind.findsExtreme())) {
        // Comparisons have no errors that pile up, so few lines can have chunks that repay a call.
        rows = Math.min(length, Math.max(rows, 4L * Pieces.SIZE / main.columns()));
      }
      rows = direct ? rows : Math.min(rows, Pieces.SIZE / Math.min(main.columns(), LONGEST_SUM));
      lines = direct ? mostLines : Math.min(MOST_LINES, Pieces.SIZE / rows);
    }
    long all = reduce.results().columns();
    long columns = all <= lines ? all : lines < 64 ? lines : lines & -16;
    boolean even = CpuFormula.isEvenlySpaced(reduce.inputs()) && results.isEvenlySpaced();
    long items = Math.min(lines / columns, Math.max(1, 4 * Pieces.SIZE / (rows * columns)));
    most = new Extent(rows, columns, even ? items : 1);
  }

  public static void run(Reduce reduce, Call call) {
    if (!reduce.arithmetic().isComplex()) {
      new CpuLineReductions(call, reduce, reduce.kind(), reduce.expression()).run(0);
      return;
    }
    Kind kind = reduce.kind() == Kind.DOT ? Kind.SUM : reduce.kind();
    for (int part = 0; part < reduce.results().precision().components(); part++) {
      Expression terms =
          LineFormulas.realTerms(reduce, part == 0 ? Operator.REAL : Operator.IMAGINARY);
      new CpuLineReductions(call, reduce, kind, terms).run(part);
    }
  }

  /** Computes the real results, or one part of complex ones. */
  private void run(int part) {
    View shape = results.view();
    long across = Math.ceilDiv(shape.columns(), most.columns());
    long groups = across * Math.ceilDiv(shape.count(), most.items());
    double nanos =
        (reduce.length() + 8.0) * most.columns() * Math.min(most.items(), shape.count()) * nanos();
    call.workers()
        .forEachItem(
            groups,
            nanos,
            (index, workers) -> {
              long item = index / across * most.items();
              long column = index % across * most.columns();
              Block output = results.block(item).at(0, column).transposed();
              new Group(
                      formula.item(item, List.of()).at(0, column),
                      output.precision().isComplex() ? output.part(part) : output,
                      Math.min(most.columns(), shape.columns() - column),
                      Math.min(most.items(), shape.count() - item),
                      groups < PLENTY_OF_GROUPS,
                      workers)
                  .run();
            });
  }

  private double nanos() {
    return Pieces.nanos(real) * (direct ? 0.5 : 1 + reduce.expression().cost() / 8.0);
  }

  private static Argument number(double value) {
    return new Argument.Value(value, 0, false);
  }

  /** Some neighbouring lines. */
  private final class Group {
    private final CpuFormula source;
    private final Block output;
    private final long columns;
    private final long items;
    private final long lines;
    private final long chunks = Math.ceilDiv(reduce.length(), most.rows());
    private final long parts;
    private final Workers workers;

    Group(
        CpuFormula source,
        Block output,
        long columns,
        long items,
        boolean isShared,
        Workers workers) {
      this.source = source;
      this.output = output;
      this.columns = columns;
      this.items = items;
      this.workers = workers;
      lines = columns * items;
      long repaid = reduce.length() * lines / (4 * Pieces.SIZE);
      parts = isShared ? Math.clamp(Math.min(repaid, chunks), 1, MOST_PARTS) : 1;
    }

    void run() {
      if (chunks == 0) {
        double extreme = kind.negates() ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        double empty = kind.findsIndex() ? -1 : kind.findsExtreme() ? extreme : 0;
        new CpuFormula(call, Builtins.COPY, F64, List.of(number(empty)), null, output)
            .run(columns, 1, items);
        return;
      }
      try (Scratch room = takeRoom()) {
        if (kernelFinishes() && reduceChunk(0, new Partials(room.vector(real), lines), 1, true)) {
          return;
        }
        Partials all = reduce(room, 1);
        if (kind == Kind.NORM) {
          finishNorms(all.values);
        } else {
          finish(Builtins.COPY, kind.findsIndex() ? all.places : all.values);
        }
      }
    }

    /** Whether the kernel can store the results itself. */
    private boolean kernelFinishes() {
      return chunks == 1
          && !kind.findsIndex()
          && (output.precision() == real
              || (direct && output.precision() == reduce.mainInput().precision()))
          && output.rowStride() == 1
          && (items == 1 || output.itemStride() == columns);
    }

    private Scratch takeRoom() {
      return Scratch.take(call, chunks > 1 ? F64 : real, 2 * lines * parts);
    }

    private void finish(Expression expression, Block values) {
      Precision arithmetic = kind.findsIndex() ? F64 : values.precision();
      Block byItems = values.withStrides(1, 0, columns);
      new CpuFormula(call, expression, arithmetic, List.of(number(0)), byItems, output)
          .run(columns, 1, items);
    }

    /** Sums the squares again with a scale if some sum may have left the range. */
    private void finishNorms(Block squares) {
      boolean isDouble = real.isDouble();
      double small = LineLoop.smallNorm(real);
      double large = LineLoop.largeNorm(real);
      boolean anySmall = -greatestKey(Kind.SMALLEST, squares) < small * small;
      boolean anyLarge = greatestKey(Kind.LARGEST, squares) > large * large;
      if (!anySmall && !anyLarge) {
        finish(LineFormulas.ROOT, squares);
        return;
      }
      try (Scratch room = Scratch.take(call, F64, lines)) {
        Block norms = room.vector(F64);
        apply(LineFormulas.ROOT, List.of(), squares, norms);
        if (anySmall) {
          mend(LineFormulas.MEND_SMALL, norms, small, isDouble ? 0x1p600 : 0x1p90);
        }
        if (anyLarge) {
          mend(LineFormulas.MEND_LARGE, norms, large, isDouble ? 0x1p-544 : 0x1p-80);
        }
        finish(Builtins.COPY, norms);
      }
    }

    private double greatestKey(Kind search, Block values) {
      return new ReduceLoop(search, values.precision(), false, false, false, false, false, false)
          .run(values, values, 0, lines, 0)
          .imaginary();
    }

    private void mend(Expression mending, Block norms, double bound, double scale) {
      try (Scratch room = takeRoom()) {
        Block scaled = reduce(room, scale).values;
        apply(mending, List.of(bound, 1 / scale), norms, scaled, null, null, norms);
      }
    }

    /** Evaluates an expression in double for each line. Its numbers are its last inputs. */
    private void apply(Expression expression, List<Double> numbers, @Nullable Block... blocks) {
      Argument[] inputs =
          Collections.nCopies(expression.inputs(), number(0)).toArray(new Argument[0]);
      for (int index = 0; index < numbers.size(); index++) {
        inputs[inputs.length - numbers.size() + index] = number(numbers.get(index));
      }
      new CpuFormula(call, expression, F64, List.of(inputs), blocks).run(lines, 1, 1);
    }

    private Partials reduce(Scratch room, double scale) {
      Block totals = room.vector(chunks > 1 ? F64 : real);
      Partials all = new Partials(totals, lines);
      if (chunks == 1) {
        reduceChunk(0, all, scale, false);
        return all;
      }
      workers.split(
          parts,
          reduce.length() * nanos() * lines / parts,
          (from, to) -> {
            for (long part = from; part < to; part++) {
              reducePart(part, new Partials(totals.at(2 * lines * part, 0), lines), scale);
            }
          });
      for (long part = 1; part < parts; part++) {
        merge(all, new Partials(totals.at(2 * lines * part, 0), lines), 0);
      }
      return all;
    }

    private void reducePart(long part, Partials total, double scale) {
      try (Scratch room = Scratch.take(call, real, 2 * lines)) {
        Partials latest = new Partials(room.vector(real), lines);
        long first = chunks * part / parts;
        for (long chunk = first; chunk < chunks * (part + 1) / parts; chunk++) {
          long row = chunk * most.rows();
          reduceChunk(row, latest, scale, false);
          if (chunk > first) {
            merge(total, latest, row);
          } else if (kind.findsIndex()) {
            apply(
                LineFormulas.FIRST_FOUND,
                List.of((double) row),
                latest.values,
                latest.places,
                null,
                total.values,
                total.places);
          } else {
            apply(Builtins.COPY, List.of(), latest.values, total.values);
          }
        }
      }
    }

    private void merge(Partials total, Partials later, long firstRow) {
      if (kind.findsIndex()) {
        apply(
            LineFormulas.merging(kind),
            List.of((double) firstRow),
            total.values,
            total.places,
            later.values,
            later.places,
            null,
            total.values,
            total.places);
      } else {
        apply(LineFormulas.merging(kind), List.of(), total.values, later.values, total.values);
      }
    }

    /** Returns what {@link LineLoop#run} does. */
    private boolean reduceChunk(long row, Partials into, double scale, boolean finishes) {
      Extent extent = new Extent(Math.min(most.rows(), reduce.length() - row), columns, items);
      double given = !kind.findsIndex() ? scale : row == 0 ? 1 : 0;
      CpuFormula chunk = source.at(row, 0);
      boolean storesNext = chunks == 1 && output.rowStride() == 1;
      var to =
          new LineLoop.Results(
              into.values, into.places, storesNext ? output : into.values, finishes);
      if (direct) {
        Block x = requireNonNull(chunk.operand(0));
        Block y = kind == Kind.DOT ? requireNonNull(chunk.operand(1)) : x;
        return LineLoop.run(kind, x, y, to, extent, given);
      }
      long size = extent.rows() * lines;
      try (Scratch terms = Scratch.take(call, real, kind == Kind.DOT ? 2 * size : size)) {
        Block x =
            terms
                .vector(real)
                .withStrides(
                    sideBySide ? columns : 1, sideBySide ? 1 : extent.rows(), size / items);
        Block y = kind == Kind.DOT ? x.at(0, 0, items) : x;
        chunk = kind == Kind.DOT ? chunk.with(-2, x).with(-1, y) : chunk.with(-1, x);
        if (sideBySide) {
          chunk.transposed().run(/* rows= */ columns, /* columns= */ extent.rows(), items);
        } else {
          chunk.run(extent.rows(), columns, items);
        }
        return LineLoop.run(kind, x, y, to, extent, given);
      }
    }
  }
}
