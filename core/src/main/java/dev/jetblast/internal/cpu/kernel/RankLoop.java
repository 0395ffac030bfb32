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

  /** Takes a whole small matrix, and vectors of any kind. */
  public static void runWhole(RankUpdate update, Scalar alpha, BriefCall call) {
    View a = update.a();
    View x = update.x();
    View y = update.y();
    VectorSource ofX = VectorSource.of(x, x.conjugate());
    VectorSource ofY = VectorSource.of(y, false);
    Kernel kernel = COMPILED.known(of(update, ofX, ofY).key());
    if (kernel == null) {
      kernel = COMPILED.get(of(update, ofX, ofY).key(), of(update, ofX, ofY));
    }
    MemorySegment scratch =
        ofX == VectorSource.IN_PLACE && ofY == VectorSource.IN_PLACE
            ? MemorySegment.NULL
            : call.scratch(a.precision(), VectorSource.room(x) + VectorSource.room(y));
    Numbers numbers = call.numbers().and(a).and(x).and(y).and(0).and(x.rows()).and(x.rowStride());
    numbers.and(VectorSource.room(x) * a.precision().components()).and(y.rows()).and(y.rowStride());
    Columns.addCursor(numbers, a)
        .and(a.rows())
        .and(-a.structure().above())
        .and(a.structure().below() + 1);
    numbers.and(0).and(a.columns()).and(alpha);
    kernel.run(
        call.segment(a.memory()),
        call.segment(x.memory()),
        call.segment(y.memory()),
        scratch,
        MemorySegment.NULL,
        numbers.array());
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
    Numbers numbers = new Numbers().and(a.position(row, column));
    numbers.and(x.position() + row * x.rowStep()).and(y.position() + row * y.rowStep());
    // Neither scratch nor the sizes of copies are used.
    numbers.and(0).and(0).and(0).and(0).and(0).and(0);
    numbers.and(a.step(column)).and(a.curve()).and(rows).and(band.first()).and(band.end());
    numbers.and(column - row).and(columns).and(alpha);
    COMPILED.get(key(), this).run(a.block().data(), x.data(), y.data(), numbers.array());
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
