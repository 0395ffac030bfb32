package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.RankUpdate;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.Structure;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;

/**
 * {@code a += alpha x transpose(y)} on part of a matrix. y may be conjugated.
 *
 * @param twoSided whether the mirror image of that term is added too
 * @param ofX how x is read
 * @param ofY the same for y, without its conjugate
 */
public record RankLoop(
    Precision precision,
    boolean twoSided,
    boolean hermitian,
    boolean conjugateY,
    VectorSource ofX,
    VectorSource ofY)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** Room for copies of both vectors, if {@link #runWhole} makes any. */
  public static long scratchElements(RankUpdate update) {
    boolean inPlace =
        VectorSource.of(update.x(), update.x().conjugate()) == VectorSource.IN_PLACE
            && VectorSource.of(update.y(), false) == VectorSource.IN_PLACE;
    return inPlace ? 0 : VectorSource.room(update.x()) + VectorSource.room(update.y());
  }

  /** Takes a whole small matrix, and vectors of any kind. */
  public static void runWhole(
      RankUpdate update,
      Scalar alpha,
      MemorySegment aData,
      MemorySegment xData,
      MemorySegment yData,
      MemorySegment scratch) {
    View a = update.a();
    View x = update.x();
    View y = update.y();
    Structure structure = a.structure();
    int components = a.precision().components();
    long[] numbers = {
      Block.position(a),
      Block.position(x),
      Block.position(y),
      0,
      x.rows(),
      x.rowStride(),
      VectorSource.room(x) * components,
      y.rows(),
      y.rowStride(),
      (a.columnStride() + structure.columnCurve()) * components,
      (long) structure.columnCurve() * components,
      a.rows(),
      -structure.above(),
      structure.below() + 1,
      0,
      a.columns(),
      Kernel.factor(alpha.real()),
      Kernel.factor(alpha.imaginary())
    };
    RankLoop loop = of(update, VectorSource.of(x, x.conjugate()), VectorSource.of(y, false));
    COMPILED.get(loop.key(), loop).run(aData, xData, yData, scratch, MemorySegment.NULL, numbers);
  }

  /** For vectors that are runs in the type of the sums. */
  public static RankLoop forPieces(RankUpdate update) {
    return of(update, VectorSource.IN_PLACE, VectorSource.IN_PLACE);
  }

  private static RankLoop of(RankUpdate update, VectorSource ofX, VectorSource ofY) {
    View a = update.a();
    return new RankLoop(
        a.precision(),
        update.twoSided(),
        a.structure().isHermitian(),
        update.y().conjugate(),
        ofX,
        ofY);
  }

  /** Takes the stored elements within a rectangle. The vectors are the whole ones. */
  public void run(
      Scalar alpha, Block x, Block y, Columns a, long row, long column, long rows, long columns) {
    Band band = Band.stored(a.structure()).from(row, column);
    if (!band.meets(rows, columns)) {
      return;
    }
    long[] numbers = {
      a.position(row, column),
      x.position() + row * x.rowStep(),
      y.position() + row * y.rowStep(),
      0,
      0,
      0,
      0,
      0,
      0,
      a.step(column),
      a.curve(),
      rows,
      band.first(),
      band.end(),
      column - row,
      columns,
      Kernel.factor(alpha.real()),
      Kernel.factor(alpha.imaginary())
    };
    COMPILED.get(key(), this).run(a.block().data(), x.data(), y.data(), numbers);
  }

  Key key() {
    return Key.EMPTY.and(precision).and(twoSided).and(hermitian).and(conjugateY).and(ofX).and(ofY);
  }

  @Override
  public Code write(Target target) {
    Code code = Loop.begin(target, precision, WIDEST);
    Pointer first = code.operand(Loop.storage(precision));
    Pointer givenX = code.operand(ofX.storage(precision));
    Pointer givenY = code.operand(ofY.storage(precision));
    Pointer scratch = code.operand(Loop.storage(precision.arithmetic()));
    Pointer x = ofX.write(code, givenX, scratch);
    Pointer y = ofY.write(code, givenY, scratch.plus(code.number()));
    Columns.Cursor a = new Columns.Cursor(code, first);
    Band.Rows rows = new Band.Rows(code);
    Int diagonal = code.number();
    Int columns = code.number();
    Multiplier alpha = (code.isComplex() ? Scale.COMPLEX : Scale.REAL).fetch(code, code.reserve(2));
    code.repeat(
        columns,
        column -> {
          Int own = column.plus(diagonal);
          Int ownIndex = own.times(code.components());
          Vec factor = Elements.conjugated(Elements.broadcast(code, y.plus(ownIndex)), conjugateY);
          Multiplier forX = Multiplier.of(alpha.times(factor));
          Multiplier forY = twoSided ? mirrored(code, alpha, x.plus(ownIndex)) : Multiplier.ONE;
          Int start = rows.start(column);
          Pointer elements = a.column().plus(start);
          Pointer xRows = x.plus(start);
          Pointer yRows = y.plus(start);
          code.sweep(
              rows.length(column, start),
              code.unrolled(4),
              spans -> {
                for (Span span : spans) {
                  elements.prefetchAfter(span);
                  Vec sum = elements.load(span);
                  forX.addTo(sum, xRows.load(span));
                  if (twoSided) {
                    forY.addTo(sum, yRows.load(span));
                  }
                  elements.store(span, sum);
                }
              });
          if (hermitian && code.isComplex()) {
            rows.ifHasRow(own, () -> a.column().store(new Span(ownIndex.plus(1), 1), code.zero()));
          }
          a.advance();
        });
    return code;
  }

  private Multiplier mirrored(Code code, Multiplier alpha, Pointer element) {
    Vec factor = Elements.conjugated(alpha.times(Elements.broadcast(code, element)), hermitian);
    return Multiplier.of(factor).conjugating(hermitian != conjugateY);
  }
}
