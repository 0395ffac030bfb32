package dev.jetblast.internal.cpu.solver;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.cpu.kernel.Multiplier;
import dev.jetblast.internal.operation.Condensation;
import dev.jetblast.internal.operation.Precision;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * The whole {@link Condensation} of a small matrix, which leaves the band in the matrix. It passes
 * over that four times in each step, which costs less than the calls that a single pass needs.
 */
record CondensationLoop(Precision precision, boolean hermitian) implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** The row and the product are room for a vector each. */
  void run(Block a, long side, Block tau, Block row, Block product) {
    long[] numbers = {
      a.position(), tau.position(), row.position(), product.position(), a.columnStep(), side
    };
    COMPILED
        .get(key(), this)
        .run(a.data(), tau.data(), row.data(), product.data(), MemorySegment.NULL, numbers);
  }

  Key key() {
    return Key.EMPTY.and(precision).and(hermitian);
  }

  @Override
  public Code write(Target target) {
    Code code = Loop.begin(target, precision, WIDEST);
    Pointer corner = code.operand(Loop.storage(precision));
    Pointer tau = code.operand(Loop.storage(precision));
    Pointer row = code.operand(Loop.storage(precision));
    Pointer product = code.operand(Loop.storage(precision));
    Int columnStep = code.number();
    Int side = code.number();
    code.repeat(
        hermitian ? side.plus(-1) : side,
        done -> {
          Step step = new Step(code, corner, columnStep, side.minus(done).plus(-1), tau, product);
          if (hermitian) {
            step.fromBothSides(new HouseholderLoop(precision));
          } else {
            step.fromEachSide(new HouseholderLoop(precision), row);
          }
          tau.advance(code.integer((hermitian ? 1L : 2L) * code.components()));
          corner.advance(columnStep.plus(code.components()));
        });
    return code;
  }

  /**
   * One step.
   *
   * @param corner its element of the diagonal
   * @param later the side of the square that follows that
   */
  private record Step(
      Code code, Pointer corner, Int columnStep, Int later, Pointer tau, Pointer product) {

    void fromBothSides(HouseholderLoop reflectors) {
      Pointer column = corner.plus(code.components());
      Int length = later.times(code.components());
      reflectors.withReflector(
          code,
          column,
          length,
          tau,
          () -> {
            fromTheLeft(column, length);
            fromTheRight(column, length, tau);
          });
    }

    void fromEachSide(HouseholderLoop reflectors, Pointer row) {
      Int length = later.times(code.components());
      Int height = length.plus(code.components());
      reflectors.withReflector(code, corner, height, tau, () -> fromTheLeft(corner, height));
      code.ifLess(
          code.integer(0),
          later,
          () -> {
            Pointer next = tau.plus(code.components());
            Int one = code.integer(code.components());
            copyConjugated(corner.plus(columnStep), columnStep, row, one);
            reflectors.withReflector(
                code, row, length, next, () -> fromTheRight(row, length, next));
            copyConjugated(row, one, corner.plus(columnStep), columnStep);
          });
    }

    private void copyConjugated(Pointer source, Int sourceStep, Pointer target, Int targetStep) {
      code.repeat(
          later,
          index -> {
            Vec element = source.load(code.elementAt(index.times(sourceStep)));
            target.store(
                code.elementAt(index.times(targetStep)), Elements.conjugated(element, true));
          });
    }

    private void fromTheLeft(Pointer column, Int length) {
      HouseholderLoop.reflect(
          code, column, length, tau, column.plus(columnStep), columnStep, later);
    }

    /** Subtracts {@code scalar (square vector) adjoint(vector)} from the square. */
    private void fromTheRight(Pointer vector, Int length, Pointer scalar) {
      Pointer square = corner.plus(columnStep.plus(code.components()));
      code.sweep(length, 1, spans -> product.store(spans.getFirst(), code.zero()));
      HouseholderLoop.forGroups(
          code,
          square,
          columnStep,
          later,
          (first, group) -> {
            Multiplier[] factors = elements(vector, first, group.length, false);
            code.sweep(
                length,
                1,
                spans -> {
                  Span span = spans.getFirst();
                  Vec sum = product.load(span);
                  for (int index = 0; index < group.length; index++) {
                    factors[index].addTo(sum, group[index].load(span));
                  }
                  product.store(span, sum);
                });
          });
      Multiplier scale = Multiplier.at(code, scalar, false);
      code.sweep(
          length,
          1,
          spans -> product.store(spans.getFirst(), scale.times(product.load(spans.getFirst()))));
      HouseholderLoop.forGroups(
          code,
          square,
          columnStep,
          later,
          (first, group) ->
              HouseholderLoop.subtract(
                  code, product, length, elements(vector, first, group.length, true), group));
    }

    private Multiplier[] elements(Pointer vector, Int first, int count, boolean conjugate) {
      Multiplier[] all = new Multiplier[count];
      Arrays.setAll(
          all,
          index ->
              Multiplier.at(code, vector, first.plus(index).times(code.components()), conjugate));
      return all;
    }
  }
}
