package dev.jetblast.internal.cpu.product;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.operation.Precision;
import java.util.Arrays;

/**
 * A real product whose rows would leave half of the lanes empty, or more. Each row takes several
 * lanes instead, with a step of the depth in each. The columns of b are runs.
 *
 * @param aByColumns whether the columns of a follow each other without gaps; else its rows are runs
 */
record FewRowsLoop(Multiplication.Style style, int rows, boolean aByColumns) implements Loop {
  /** So many sums hide the latency of an addition. */
  private static final int SUMS = 8;

  /** The steps of the depth in a vector. */
  static int steps(Precision precision, long rows) {
    return Kernels.lanes(precision) >> (Long.SIZE - Long.numberOfLeadingZeros(rows - 1));
  }

  @Override
  public Code write(Target target) {
    ThinOperands given = new ThinOperands(target, style, style.precision());
    Code code = given.code;
    int steps = code.lanes() / Integer.highestOneBit(2 * rows - 1);
    code.repeat(
        given.columns,
        new int[] {SUMS, SUMS / 2, 2, 1},
        (_, count) -> {
          Vec[] sums = sum(given, ThinOperands.lines(given.b, given.bColumn, count), steps);
          Span span = code.first(rows);
          for (Vec sum : sums) {
            for (int distance = 1; distance < steps; distance *= 2) {
              sum.add(sum.exchanged(distance));
            }
            given.store(given.c, span, sum.permuted(row -> row * steps % code.lanes()));
            given.c.advance(given.cColumn);
          }
          given.b.advance(given.bColumn.times(count));
        });
    return code;
  }

  /** Returns a vector for each column, in which the lanes of a row add up to its element. */
  private Vec[] sum(ThinOperands given, Pointer[] right, int steps) {
    Code code = given.code;
    int count = right.length;
    Vec[] sums = new Vec[Math.min(SUMS, 4 * count)];
    Arrays.setAll(sums, _ -> code.zero());
    Pointer left = given.a.variable();
    Span whole = code.first(rows * steps);
    int stride = aByColumns ? rows : 1;
    Int done =
        code.repeat(
            given.depth,
            new int[] {sums.length / count * steps, steps},
            (start, size) -> {
              for (int turn = 0; turn < size / steps; turn++) {
                Pointer next = left.plus((long) turn * stride * steps);
                Vec terms =
                    aByColumns
                        ? byRows(next.load(whole), steps)
                        : joined(next, given.aRow, new Span(code.integer(0), steps), steps);
                Span span = new Span(start.plus((long) turn * steps), steps);
                for (int column = 0; column < count; column++) {
                  sums[turn * count + column].addProduct(terms, right[column].repeated(span));
                }
              }
              left.advance(code.integer((long) stride * size));
            });
    code.ifLess(
        done,
        given.depth,
        () -> {
          Int rest = given.depth.minus(done);
          Span first = new Span(code.integer(0), Span.MASKED);
          code.mask(rest.times(stride));
          Vec terms =
              aByColumns ? byRows(left.load(first), steps) : joined(left, given.aRow, first, steps);
          code.mask(rest);
          for (int column = 0; column < count; column++) {
            Vec factors = repeated(right[column], new Span(done, Span.MASKED), steps);
            sums[column].addProduct(terms, factors);
          }
        });
    for (int index = count; index < sums.length; index++) {
      sums[index % count].add(sums[index]);
    }
    return Arrays.copyOf(sums, count);
  }

  /** Brings the steps of each row together. The lanes after the last row repeat it. */
  private Vec byRows(Vec columns, int steps) {
    return columns.permuted(lane -> lane % steps * rows + Math.min(lane / steps, rows - 1));
  }

  /** The same from rows that are runs. */
  private Vec joined(Pointer first, Int step, Span span, int steps) {
    Pointer[] lines = ThinOperands.lines(first, step, rows);
    Vec[] terms = Arrays.stream(lines).map(line -> repeated(line, span, steps)).toArray(Vec[]::new);
    for (int gap = 1; gap < rows; gap *= 2) {
      for (int row = 0; row + gap < rows; row += 2 * gap) {
        terms[row] = terms[row].blended(gap * steps, terms[row + gap]);
      }
    }
    return terms[0];
  }

  private static Vec repeated(Pointer line, Span span, int steps) {
    return span.lanes() == Span.MASKED
        ? line.load(span).permuted(lane -> lane % steps)
        : line.repeated(span);
  }
}
