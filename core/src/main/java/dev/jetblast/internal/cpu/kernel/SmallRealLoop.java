package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.operation.Precision;
import java.util.Arrays;

/**
 * The commonest small calls in F32 and F64, with BLAS's own arguments as their numbers. They serve
 * callers who have no views, for which making those would take longer than the arithmetic.
 */
public record SmallRealLoop(Kind kind, Precision precision) implements Loop {
  private static final int VECTORS = 4;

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
     * a, b, c; rows, columns, depth, a's leading dimension, b's two strides, c's leading dimension,
     * alpha, beta, and 0 if c is not to be read, else 1.
     */
    PRODUCT,
    /** The same with the transpose of a. The columns of b must be runs. */
    TRANSPOSED_PRODUCT
  }

  public Kernel compile() {
    return Kernels.compile(this);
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
      case PRODUCT, TRANSPOSED_PRODUCT ->
          new Product(code, x, y, code.operand(Loop.storage(precision)))
              .write(kind == Kind.TRANSPOSED_PRODUCT);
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
   * matrix would. So the odd elements are the first ones, which are loaded first and stored last.
   */
  private static void addToColumn(Code code, Pointer x, Pointer y, Int length, Vec alpha) {
    int lanes = code.lanes();
    Int whole = length.roundedDown(lanes);
    Int odd = length.minus(whole);
    Span head = new Span(code.integer(0), Span.MASKED);
    code.mask(odd);
    Vec sum = x.load(head).timesPlus(alpha, y.load(head));
    Pointer xRest = x.plus(odd);
    Pointer yRest = y.plus(odd);
    code.repeat(
        whole,
        new int[] {VECTORS * lanes, lanes},
        (first, size) -> {
          for (int lane = 0; lane < size; lane += lanes) {
            addScaled(xRest, yRest, code.vectorAt(first.plus(lane)), alpha);
          }
        });
    y.store(head, sum);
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
          Pointer rows = lower ? x.plus(column) : x;
          Vec factor = x.broadcast(column).times(alpha);
          if (code.hasMasks()) {
            // In a smaller matrix the first vectors of the columns overlap each other anyway.
            int least = 4 * code.lanes();
            code.ifLess(size, code.integer(least), () -> addScaled(code, rows, a, length, factor));
            code.ifLess(
                code.integer(least - 1), size, () -> addToColumn(code, rows, a, length, factor));
          } else {
            addScaled(code, rows, a, length, factor);
          }
          a.advance(length);
        });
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

    Product(Code code, Pointer a, Pointer b, Pointer c) {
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

    void write(boolean transposed) {
      code.repeat(
          columns,
          _ -> {
            if (transposed) {
              code.repeat(
                  rows,
                  row ->
                      finish(
                          code.elementAt(row), dot(code, a.plus(row.times(aColumn)), b, depth, 2)));
            } else {
              code.sweep(rows, VECTORS, spans -> sumColumns(spans.toArray(new Span[0])));
            }
            b.advance(bColumn);
            c.advance(cColumn);
          });
    }

    private void sumColumns(Span[] spans) {
      Vec[] sums = new Vec[spans.length];
      Arrays.setAll(sums, _ -> code.zero());
      Pointer column = a.variable();
      Pointer factor = b.variable();
      code.repeat(
          depth,
          _ -> {
            Vec term = factor.broadcast(code.integer(0));
            for (int index = 0; index < spans.length; index++) {
              sums[index].addProduct(column.load(spans[index]), term);
            }
            column.advance(aColumn);
            factor.advance(bRow);
          });
      for (int index = 0; index < spans.length; index++) {
        finish(spans[index], sums[index]);
      }
    }

    private void finish(Span span, Vec sum) {
      Vec result = sum.times(alpha);
      code.ifLess(code.integer(0), readsC, () -> result.addProduct(c.load(span), beta));
      c.store(span, result);
    }
  }
}
