package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.operation.Precision;
import java.util.Arrays;

/**
 * A real product whose rows would leave half of the lanes empty, or more. Each row takes several
 * lanes instead, with a step of the depth in each. The columns of a follow each other without gaps,
 * and those of b are runs.
 */
public record FewRowsLoop(Multiplication.Style style, int rows) implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** So many sums hide the latency of an addition. */
  private static final int SUMS = 8;

  /** The steps of the depth in a vector. */
  public static int steps(Precision precision, long rows) {
    return Kernels.lanes(precision) >> (Long.SIZE - Long.numberOfLeadingZeros(rows - 1));
  }

  /** Takes a single item, in machine code. */
  public static void run(Multiplication product) {
    Block a = product.a();
    Block b = product.b();
    Block c = product.c();
    Numbers numbers = new Numbers().and(a.position()).and(b.position()).and(c.position());
    numbers.and(1).and(0).and(0).and(0).and(product.alpha()).and(product.beta());
    numbers.and(b.columnStep()).and(c.columnStep()).and(product.columns()).and(product.depth());
    FewRowsLoop loop = new FewRowsLoop(product.style(), (int) product.rows());
    COMPILED.get(loop.key(), loop).run(a.data(), b.data(), c.data(), numbers.array());
  }

  Key key() {
    return style.key().and(rows);
  }

  @Override
  public Code write(Target target) {
    TileWriter writer = new TileWriter(target, style, WIDEST, false);
    Code code = writer.code;
    Int bStep = code.number();
    Int cStep = code.number();
    Int columns = code.number();
    Int depth = code.number();
    int steps = code.lanes() / Integer.highestOneBit(2 * rows - 1);
    code.repeat(
        columns,
        new int[] {SUMS, SUMS / 2, 2, 1},
        (_, count) -> {
          Pointer[] right = new Pointer[count];
          Arrays.setAll(right, column -> column == 0 ? writer.b : right[column - 1].plus(bStep));
          Vec[] sums = sum(code, writer.a.variable(), right, depth, steps);
          Span span = first(code, rows);
          for (Vec sum : sums) {
            for (int distance = 1; distance < steps; distance *= 2) {
              sum.add(sum.exchanged(distance));
            }
            writer.store(writer.c, span, sum.permuted(row -> row * steps % code.lanes()));
            writer.c.advance(cStep);
          }
          writer.b.advance(bStep.times(count));
        });
    return code;
  }

  /** The first lanes, for which it may set the mask. */
  private static Span first(Code code, int lanes) {
    if (Integer.bitCount(lanes) == 1) {
      return new Span(code.integer(0), lanes);
    }
    code.mask(code.integer(lanes));
    return new Span(code.integer(0), Span.MASKED);
  }

  /** Returns a vector for each column, in which the lanes of a row add up to its element. */
  private Vec[] sum(Code code, Pointer left, Pointer[] right, Int depth, int steps) {
    int count = right.length;
    Vec[] sums = new Vec[Math.min(SUMS, 4 * count)];
    Arrays.setAll(sums, _ -> code.zero());
    Span whole = first(code, rows * steps);
    Int done =
        code.repeat(
            depth,
            new int[] {sums.length / count * steps, steps},
            (start, size) -> {
              for (int turn = 0; turn < size / steps; turn++) {
                Vec terms = byRows(left.plus((long) turn * rows * steps).load(whole), steps);
                Span span = new Span(start.plus((long) turn * steps), steps);
                for (int column = 0; column < count; column++) {
                  sums[turn * count + column].addProduct(terms, right[column].repeated(span));
                }
              }
              left.advance(code.integer((long) rows * size));
            });
    code.ifLess(
        done,
        depth,
        () -> {
          Int rest = depth.minus(done);
          code.mask(rest.times(rows));
          Vec terms = byRows(left.load(new Span(code.integer(0), Span.MASKED)), steps);
          code.mask(rest);
          for (int column = 0; column < count; column++) {
            Vec factors = right[column].load(new Span(done, Span.MASKED));
            sums[column].addProduct(terms, factors.permuted(lane -> lane % steps));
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
}
