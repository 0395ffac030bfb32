package dev.jetblast.internal.cpu.solver;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Dot;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.cpu.kernel.Multiplier;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reflection;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * QR of a {@linkplain Reflection scaled} panel whose columns are runs and that fits in a cache, as
 * LAPACK's {@code geqr2}.
 */
record HouseholderLoop(Precision precision) implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** The panel is tall or square. */
  void run(Block a, long rows, long columns, Block tau) {
    long[] numbers = {a.position(), tau.position(), a.columnStep(), tau.rowStep(), rows, columns};
    COMPILED.get(key(), this).run(a.data(), tau.data(), MemorySegment.NULL, numbers);
  }

  Key key() {
    return Key.EMPTY.and(precision);
  }

  @Override
  public Code write(Target target) {
    Code code = Loop.begin(target, precision, WIDEST);
    Pointer corner = code.operand(Loop.storage(precision));
    Pointer taus = code.operand(Loop.storage(precision));
    Int columnStep = code.number();
    Int tauStep = code.number();
    Int rows = code.number();
    Int columns = code.number();
    code.repeat(
        columns,
        step -> {
          Int length = rows.minus(step).times(code.components());
          Int later = columns.minus(step).plus(-1);
          withReflector(
              code,
              corner,
              length,
              taus,
              () ->
                  reflect(code, corner, length, taus, corner.plus(columnStep), columnStep, later));
          corner.advance(columnStep.plus(code.components()));
          taus.advance(tauStep);
        });
    return code;
  }

  /** Makes a column its reflector. While that is used the vector has its head, and then beta. */
  void withReflector(Code code, Pointer column, Int length, Pointer tau, Runnable use) {
    Span head = code.elementAt(code.integer(0));
    Vec beta = generate(code, column, length, tau);
    column.store(head, realElement(code.constant(1)));
    use.run();
    column.store(head, realElement(beta));
  }

  /** Some neighbouring columns, of which the first has an index. */
  interface Group {
    void write(Int index, Pointer[] columns);
  }

  static void forGroups(Code code, Pointer first, Int columnStep, Int columns, Group body) {
    code.repeat(
        columns,
        new int[] {ReflectLoop.columnsTogether(code), 1},
        (done, count) -> {
          Pointer[] group = new Pointer[count];
          Arrays.setAll(group, index -> first.plus(done.plus(index).times(columnStep)));
          body.write(done, group);
        });
  }

  /** Applies the reflector's adjoint to some columns. */
  static void reflect(
      Code code, Pointer vector, Int length, Pointer tau, Pointer first, Int step, Int columns) {
    forGroups(code, first, step, columns, (_, group) -> reflect(code, vector, length, tau, group));
  }

  /** Stores tau and the vector's tail, as {@code larfg} does, and returns beta. */
  private Vec generate(Code code, Pointer column, Int length, Pointer tau) {
    Int start = code.integer(0);
    Pointer tail = column.plus(code.components());
    Int tailLength = length.plus(-code.components());
    Vec[] squares = {code.zero(), code.zero()};
    code.sweep(
        tailLength,
        code.unrolled(squares.length),
        spans -> {
          for (int index = 0; index < spans.size(); index++) {
            Vec x = tail.load(spans.get(index));
            squares[index].addProduct(x, x);
          }
        });
    Vec zero = code.zero();
    Vec alpha = column.broadcast(start);
    Vec imaginary = code.isComplex() ? column.broadcast(start.plus(1)) : zero;
    Vec rest = imaginary.timesPlus(imaginary, Elements.sum(squares[0].plus(squares[1]), 1));
    Vec norm = alpha.timesPlus(alpha, rest).sqrt();
    Vec beta = alpha.ifLess(zero, norm, zero.minus(norm));
    Vec gap = alpha.minus(beta);
    Vec size = alpha.timesPlus(zero, rest);
    Vec least = code.constant(Reflection.negligibleSquares(precision));
    Vec both = code.isComplex() ? gap.blended(1, imaginary) : gap;
    tau.store(code.elementAt(start), size.ifLess(least, zero, zero.minus(both.over(beta))));
    Vec reciprocal =
        code.isComplex()
            ? Elements.conjugated(both, true).over(gap.timesPlus(gap, imaginary.times(imaginary)))
            : code.constant(1).over(gap);
    Multiplier factor = Multiplier.of(size.ifLess(least, zero, reciprocal));
    Vec kept = size.ifLess(least, alpha, beta);
    code.sweep(
        tailLength,
        1,
        spans -> spans.forEach(span -> tail.store(span, factor.times(tail.load(span)))));
    return kept;
  }

  private static void reflect(Code code, Pointer vector, Int length, Pointer tau, Pointer[] group) {
    Dot[] dots = new Dot[group.length];
    Arrays.setAll(dots, _ -> new Dot(code));
    code.sweep(
        length,
        1,
        spans -> {
          Vec v = vector.load(spans.getFirst());
          Vec swapped = Dot.swapped(v);
          for (int index = 0; index < group.length; index++) {
            dots[index].add(group[index].load(spans.getFirst()), v, swapped);
          }
        });
    Multiplier scale = Multiplier.at(code, tau, true);
    Multiplier[] multiples = new Multiplier[group.length];
    Arrays.setAll(
        multiples,
        index ->
            Multiplier.of(
                scale.times(Elements.sum(dots[index].terms(false, true), code.components()))));
    subtract(code, vector, length, multiples, group);
  }

  /** Takes its own multiple of a vector from each column. */
  static void subtract(
      Code code, Pointer vector, Int length, Multiplier[] multiples, Pointer[] group) {
    code.sweep(
        length,
        1,
        spans -> {
          Span span = spans.getFirst();
          Vec v = vector.load(span);
          Vec[] elements = new Vec[group.length];
          Arrays.setAll(elements, index -> group[index].load(span));
          for (int index = 0; index < group.length; index++) {
            multiples[index].subtractFrom(elements[index], v);
            group[index].store(span, elements[index]);
          }
        });
  }

  private static Vec realElement(Vec real) {
    return real.code().isComplex() ? real.blended(1, real.code().zero()) : real;
  }
}
