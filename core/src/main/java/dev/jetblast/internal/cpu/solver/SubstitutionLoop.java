package dev.jetblast.internal.cpu.solver;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Band;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.Dot;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.cpu.kernel.Multiplier;
import dev.jetblast.internal.cpu.vector.Columns;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Structure;
import java.lang.foreign.MemorySegment;

/**
 * Solves with a diagonal block of a triangle, or of its transpose, for a vector that is a run in
 * the type of the sums. It goes element by element, where a {@link GroupSolveLoop} cannot be used.
 */
record SubstitutionLoop(
    Precision precision, boolean conjugate, boolean transposed, boolean unitDiagonal)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** A column has too little in a block for the processor to see a stream. */
  private static final int COLUMNS_AHEAD = 32;

  /** A band up to this wide is fetched whole, also for the updates between the blocks. */
  private static final int WIDEST_FETCHED = 256;

  /** Of any other, so many elements beside the diagonal. */
  private static final int FETCHED_OF_TRIANGLE = 15;

  SubstitutionLoop(Columns a, boolean transposed) {
    this(
        a.block().precision(),
        a.block().conjugate(),
        transposed,
        a.structure().kind() == Structure.Kind.UNIT_DIAGONAL);
  }

  /** Takes the block that begins at a row. The vector is the whole one. */
  void run(Columns a, Block x, long first, long size, boolean forwards) {
    Band band = Band.offDiagonal(a.structure());
    long width = a.structure().below() + a.structure().above();
    long reach = width <= WIDEST_FETCHED ? width : FETCHED_OF_TRIANGLE;
    long column = forwards ? first : first + size - 1;
    long[] numbers = {
      a.position(first, column),
      x.at(first, 0).position(),
      forwards ? a.step(column) : -a.step(column - 1),
      a.curve(),
      size,
      band.first(),
      band.end(),
      column - first,
      forwards ? 1 : -1,
      -Math.min(a.structure().above(), reach) * a.block().precision().components(),
      (reach + 1) * a.block().precision().components()
    };
    COMPILED.get(key(), this).run(a.block().data(), x.data(), MemorySegment.NULL, numbers);
  }

  Key key() {
    return Key.EMPTY.and(precision).and(conjugate).and(transposed).and(unitDiagonal);
  }

  @Override
  public Code write(Target target) {
    // Each step waits for the one before, and a vector's load would wait longer for its stores.
    Code code = Loop.begin(target, precision, SINGLE);
    Pointer first = code.operand(Loop.storage(precision));
    Pointer x = code.operand(Loop.storage(precision.arithmetic()));
    Columns.Cursor a = new Columns.Cursor(code, first);
    Band.Rows rows = new Band.Rows(code);
    Int column = code.number();
    Int direction = code.number();
    Int fetchedFrom = code.number();
    Int fetched = code.number();
    int line = 64 / precision.real().bytes();
    code.repeat(
        rows.count(),
        _ -> {
          Int start = rows.start(column);
          Int length = rows.length(column, start);
          Pointer elements = a.column().plus(start);
          Pointer others = x.plus(start);
          Span own = code.elementAt(column.times(code.components()));
          Int ahead = a.step().plus(direction.times(code.components())).times(COLUMNS_AHEAD);
          Pointer later = a.column().plus(own.start()).plus(ahead).plus(fetchedFrom);
          code.repeat(
              fetched.plus(line - 1), new int[] {line}, (index, _) -> later.prefetch(index));
          Vec value = x.load(own);
          if (transposed) {
            value = value.minus(dot(code, elements, others, length));
          }
          if (!unitDiagonal) {
            Vec divisor = Elements.conjugated(a.column().load(own), conjugate);
            value = Elements.quotient(value, divisor);
          }
          x.store(own, value);
          if (!transposed) {
            subtract(code, Multiplier.of(value).conjugating(conjugate), elements, others, length);
          }
          a.advance();
          column.add(direction);
        });
    return code;
  }

  private Vec dot(Code code, Pointer elements, Pointer solved, Int length) {
    Dot dot = new Dot(code);
    code.sweep(
        length,
        1,
        spans -> {
          Vec factor = solved.load(spans.getFirst());
          dot.add(elements.load(spans.getFirst()), factor, Dot.swapped(factor));
        });
    return dot.terms(conjugate, false);
  }

  /** {@code target -= factor source} over a run. */
  static void subtract(Code code, Multiplier factor, Pointer source, Pointer target, Int length) {
    code.sweep(
        length,
        code.unrolled(2),
        spans -> {
          for (Span span : spans) {
            Vec rest = target.load(span);
            factor.subtractFrom(rest, source.load(span));
            target.store(span, rest);
          }
        });
  }
}
