package dev.jetblast.internal.cpu.vector;

import dev.jetblast.internal.cpu.code.ArrayKernel;
import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.operation.Precision;
import java.util.Arrays;
import java.util.List;

/**
 * The commonest small calls in F32 and F64, with BLAS's own arguments as their numbers. They serve
 * callers who have no views, for which making those would take longer than the arithmetic.
 */
public record SmallRealLoop(Kind kind, Precision precision) implements Loop {
  private static final int VECTORS = 4;

  /** The narrowest machine vector holds so many doubles. */
  private static final int SUMS = 4;

  /** A shorter column does not repay aligning its stores. */
  private static final int SHORTEST_ALIGNED = 128;

  /** The routine, with its operands and then its other numbers. */
  public enum Kind {
    /** x, y; length, alpha. */
    AXPY,
    /** x, y; length. */
    DOT,
    /** x, a; size, alpha. */
    UPPER_SPR,
    LOWER_SPR,
    /**
     * a; size. Cholesky on a packed upper triangle. A bad pivot leaves a root that is not positive.
     */
    PACKED_FACTOR,
    /** Such a factor, b; size. */
    PACKED_SOLVE,
    /**
     * a, b, c; rows, columns, depth, a's leading dimension, b's two strides, c's leading dimension,
     * alpha, beta, and 0 if c is not to be read, else 1.
     */
    PRODUCT,
    /** The same for one column of b. It reads a in the order of memory, which suits a tall one. */
    TALL_PRODUCT,
    /** The same with the transpose of a, for one column of b, which must be a run. */
    TRANSPOSED_PRODUCT
  }

  /** The back end must be machine code. */
  public ArrayKernel compile() {
    return (ArrayKernel) Kernels.compile(this);
  }

  @Override
  public Code write(Target target) {
    Code code = Loop.begin(target, precision, WIDEST);
    Pointer x = code.operand(Loop.storage(precision));
    Pointer y = code.operand(Loop.storage(precision));
    switch (kind) {
      case AXPY -> addScaled(code, x, y, code.number(), code.factor());
      case DOT -> code.result(0, dot(code, x, y, code.number(), 2 * VECTORS));
      case UPPER_SPR, LOWER_SPR -> updatePacked(code, x, y.variable());
      case PACKED_FACTOR -> factorPacked(code, x.variable(), code.number());
      case PACKED_SOLVE -> solvePacked(code, x.variable(), y, code.number());
      case PRODUCT -> new Product(code, x, y, precision).write();
      case TALL_PRODUCT -> new Product(code, x, y, precision).writeUpdates();
      case TRANSPOSED_PRODUCT -> new Product(code, x, y, precision).writeDots();
    }
    return code;
  }

  private static void addScaled(Code code, Pointer x, Pointer y, Int length, Vec alpha) {
    code.sweep(length, VECTORS, spans -> spans.forEach(span -> addScaled(x, y, span, alpha)));
  }

  private static void addScaled(Pointer x, Pointer y, Span span, Vec alpha) {
    y.store(span, x.load(span).timesPlus(alpha, y.load(span)));
  }

  /**
   * A load waits for a masked store whose whole vector it overlaps, as the next column of a packed
   * matrix would. So the odd elements go in ever narrower vectors.
   */
  private static void addToColumn(Code code, Pointer x, Pointer y, Int length, Vec alpha) {
    int lanes = code.lanes();
    Int whole = length.roundedDown(lanes);
    code.repeat(
        whole,
        new int[] {VECTORS * lanes, lanes},
        (first, size) -> {
          for (int lane = 0; lane < size; lane += lanes) {
            addScaled(x, y, code.vectorAt(first.plus(lane)), alpha);
          }
        });
    for (int width = lanes / 2; width > 0; width /= 2) {
      Span span = new Span(length.roundedDown(2 * width), width);
      code.ifLess(span.start(), length.roundedDown(width), () -> addScaled(x, y, span, alpha));
    }
  }

  /** No store crosses a line of the cache. The first line comes last, since it waits likewise. */
  private static void addToLongColumn(Code code, Pointer x, Pointer y, Int length, Vec alpha) {
    Int head = y.distanceToLine();
    addScaled(code, x.plus(head), y.plus(head), length.minus(head), alpha);
    code.sweep(head, 1, spans -> addScaled(x, y, spans.getFirst(), alpha));
  }

  private static Vec dot(Code code, Pointer x, Pointer y, Int length, int vectors) {
    Vec[] sums = new Vec[vectors];
    Arrays.setAll(sums, _ -> code.zero());
    code.sweep(
        length,
        vectors,
        spans -> {
          for (int index = 0; index < spans.size(); index++) {
            sums[index].addProduct(x.load(spans.get(index)), y.load(spans.get(index)));
          }
        });
    for (int index = vectors - 1; index > 0; index--) {
      sums[(index - 1) / 2].add(sums[index]);
    }
    return Elements.sum(sums[0], 1);
  }

  private void updatePacked(Code code, Pointer x, Pointer a) {
    Int size = code.number();
    Vec alpha = code.factor();
    code.repeat(
        size,
        column -> {
          boolean lower = kind == Kind.LOWER_SPR;
          Int length = lower ? size.minus(column) : column.plus(1);
          Vec factor = x.broadcast(column).times(alpha);
          Pointer rows = lower ? x.plus(column) : x;
          Int limit = code.integer(SHORTEST_ALIGNED);
          code.ifLess(length, limit, () -> addToColumn(code, rows, a, length, factor));
          code.ifLess(limit, length.plus(1), () -> addToLongColumn(code, rows, a, length, factor));
          a.advance(length);
        });
  }

  /** Row by row, since the elements of a row do not wait for each other. */
  private static void factorPacked(Code code, Pointer own, Int size) {
    code.repeat(
        size,
        row -> {
          Vec root = remainder(code, own, own, row).sqrt();
          own.store(code.elementAt(row), root);
          Vec reciprocal = code.constant(1).over(root);
          Pointer later = own.variable();
          code.repeat(
              size.minus(row).plus(-1),
              gap -> {
                later.advance(row.plus(gap).plus(1));
                later.store(
                    code.elementAt(row), remainder(code, own, later, row).times(reciprocal));
              });
          own.advance(row.plus(1));
        });
  }

  private static void solvePacked(Code code, Pointer column, Pointer b, Int size) {
    code.repeat(
        size,
        row -> {
          b.store(code.elementAt(row), remainder(code, column, b, row).over(column.broadcast(row)));
          column.advance(row.plus(1));
        });
    code.repeat(
        size,
        done -> {
          Int row = size.minus(done).plus(-1);
          column.advance(done.minus(size));
          Vec solution = b.broadcast(row).over(column.broadcast(row));
          b.store(code.elementAt(row), solution);
          addToColumn(code, column, b, row, code.zero().minus(solution));
        });
  }

  /** An element of y, less the dot product of x and y above it. */
  private static Vec remainder(Code code, Pointer x, Pointer y, Int row) {
    return y.broadcast(row).minus(dot(code, x, y, row, 1));
  }

  private static final class Product {
    private final Code code;
    private final Pointer a;
    private final Pointer b;
    private final Pointer c;
    private final Int rows;
    private final Int columns;
    private final Int depth;
    private final Int aColumn;
    private final Int bRow;
    private final Int bColumn;
    private final Int cColumn;
    private final Vec alpha;
    private final Vec beta;
    private final Int readsC;

    Product(Code code, Pointer a, Pointer b, Precision precision) {
      Pointer c = code.operand(Loop.storage(precision));
      this.code = code;
      this.a = a;
      this.b = b.variable();
      this.c = c.variable();
      rows = code.number();
      columns = code.number();
      depth = code.number();
      aColumn = code.number();
      bRow = code.number();
      bColumn = code.number();
      cColumn = code.number();
      alpha = code.factor();
      beta = code.factor();
      readsC = code.number();
    }

    /** Several columns at a time, so that their sums do not wait for each other. */
    void write() {
      code.repeat(
          columns,
          new int[] {SUMS, 2, 1},
          (_, width) -> {
            code.sweep(rows, width == 1 ? VECTORS : 2, spans -> sumColumns(spans, width));
            b.advance(bColumn.times(width));
            c.advance(cColumn.times(width));
          });
    }

    private void sumColumns(List<Span> spans, int width) {
      Vec[][] sums = new Vec[width][spans.size()];
      Int[] starts = new Int[width];
      for (int index = 0; index < width; index++) {
        Arrays.setAll(sums[index], _ -> code.zero());
        starts[index] = bColumn.times(index);
      }
      Pointer column = a.plus(spans.getFirst().start()).variable();
      Pointer factors = b.variable();
      code.repeat(
          depth,
          _ -> {
            Vec[] terms = new Vec[spans.size()];
            Arrays.setAll(
                terms,
                part ->
                    column.load(
                        new Span(
                            code.integer((long) part * code.lanes()), spans.get(part).lanes())));
            for (int index = 0; index < width; index++) {
              Vec factor = factors.broadcast(starts[index]);
              for (int part = 0; part < terms.length; part++) {
                sums[index][part].addProduct(terms[part], factor);
              }
            }
            column.advance(aColumn);
            factors.advance(bRow);
          });
      for (int index = 0; index < width; index++) {
        Pointer target = c.plus(cColumn.times(index));
        for (int part = 0; part < spans.size(); part++) {
          finish(target, spans.get(part), sums[index][part].times(alpha));
        }
      }
    }

    /** Scales c, and adds several columns of a to it at a time. */
    void writeUpdates() {
      code.sweep(rows, 1, spans -> finish(c, spans.getFirst(), code.zero()));
      code.repeat(
          depth,
          new int[] {2 * SUMS, SUMS, 1},
          (first, width) -> {
            Pointer[] lines = linesFrom(first, width);
            Vec[] factors = new Vec[width];
            Arrays.setAll(
                factors, index -> b.broadcast(first.plus(index).times(bRow)).times(alpha));
            code.sweep(
                rows,
                1,
                spans -> {
                  Span span = spans.getFirst();
                  Vec sum = lines[0].load(span).times(factors[0]);
                  for (int index = 1; index < width; index++) {
                    sum.addProduct(lines[index].load(span), factors[index]);
                  }
                  c.store(span, sum.plus(c.load(span)));
                });
          });
    }

    private Pointer[] linesFrom(Int first, int count) {
      Pointer[] lines = new Pointer[count];
      Arrays.setAll(
          lines,
          index -> index == 0 ? a.plus(first.times(aColumn)) : lines[index - 1].plus(aColumn));
      return lines;
    }

    /** Several rows at a time, which share the loads of b and one horizontal sum. */
    void writeDots() {
      code.repeat(
          rows,
          new int[] {SUMS, 2, 1},
          (row, height) -> {
            Vec[] sums = new Vec[height];
            Arrays.setAll(sums, _ -> code.zero());
            Pointer[] lines = linesFrom(row, height);
            code.sweep(
                depth,
                1,
                spans -> {
                  Vec factor = b.load(spans.getFirst());
                  for (int index = 0; index < height; index++) {
                    sums[index].addProduct(lines[index].load(spans.getFirst()), factor);
                  }
                });
            finish(c, new Span(row, height), Elements.totals(sums).times(alpha));
          });
    }

    private void finish(Pointer target, Span span, Vec result) {
      code.ifLess(code.integer(0), readsC, () -> result.addProduct(target.load(span), beta));
      target.store(span, result);
    }
  }
}
