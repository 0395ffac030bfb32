package dev.jetblast.internal.cpu.vector;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Band;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.BriefCall;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.cpu.kernel.Multiplier;
import dev.jetblast.internal.cpu.kernel.Numbers;
import dev.jetblast.internal.cpu.kernel.Scale;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.RankUpdate;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * {@code a += alpha x transpose(y)} on part of a matrix. y may be conjugated.
 *
 * @param twoSided whether the mirror image of that term is added too
 * @param adjacent whether each column begins where the one before ends
 * @param ofX how x is read
 * @param ofY the same for y, without its conjugate
 */
record RankLoop(
    Precision precision,
    boolean twoSided,
    boolean hermitian,
    boolean conjugateY,
    boolean adjacent,
    VectorSource ofX,
    VectorSource ofY)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** Takes a whole small matrix, and vectors of any kind. */
  static void runWhole(RankUpdate update, Scalar alpha, BriefCall call) {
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
    call.run(
        kernel,
        call.segment(a.memory()),
        call.segment(x.memory()),
        call.segment(y.memory()),
        scratch);
  }

  /** For vectors that are runs in the type of the sums. */
  static RankLoop forPieces(RankUpdate update) {
    return of(update, VectorSource.IN_PLACE, VectorSource.IN_PLACE);
  }

  private static RankLoop of(RankUpdate update, VectorSource ofX, VectorSource ofY) {
    View a = update.a();
    return new RankLoop(
        a.precision(),
        update.twoSided(),
        a.structure().isHermitian(),
        update.y().conjugate(),
        a.structure().isPacked() || a.isCompact(),
        ofX,
        ofY);
  }

  /** Takes the stored elements within a rectangle. The vectors are the whole ones. */
  void run(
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
    return Key.EMPTY
        .and(precision)
        .and(twoSided)
        .and(hermitian)
        .and(conjugateY)
        .and(adjacent)
        .and(ofX)
        .and(ofY);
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
          Multiplier forY = twoSided ? mirrored(code, alpha, x.plus(ownIndex)) : null;
          Int start = rows.start(column);
          new Column(forX, forY, a.column().plus(start), x.plus(start), y.plus(start))
              .update(code, rows.length(column, start), adjacent && code.hasMasks());
          if (hermitian && code.isComplex()) {
            rows.ifHasRow(own, () -> a.column().store(new Span(ownIndex.plus(1), 1), code.zero()));
          }
          a.advance();
        });
    return code;
  }

  /** The stored part of a column, with its factors and its rows of the vectors. */
  private record Column(
      Multiplier forX, @Nullable Multiplier forY, Pointer elements, Pointer x, Pointer y) {
    /**
     * A load waits for a masked store whose whole vector it overlaps, as that of an adjacent column
     * would. The odd elements are then the first ones, which are loaded first and stored last.
     */
    void update(Code code, Int length, boolean oddFirst) {
      if (!oddFirst) {
        code.sweep(length, code.unrolled(4), spans -> spans.forEach(this::update));
        return;
      }
      int lanes = code.lanes();
      Int all = length.max(code.integer(0));
      Int whole = all.roundedDown(lanes);
      Int odd = all.minus(whole);
      Span head = new Span(code.integer(0), Span.MASKED);
      code.mask(odd);
      Vec first = sum(head);
      Column rest = new Column(forX, forY, elements.plus(odd), x.plus(odd), y.plus(odd));
      code.repeat(
          whole,
          new int[] {4 * lanes, lanes},
          (start, size) -> {
            for (int lane = 0; lane < size; lane += lanes) {
              rest.update(code.vectorAt(start.plus(lane)));
            }
          });
      code.ifLess(code.integer(0), odd, () -> elements.store(head, first));
    }

    private void update(Span span) {
      elements.prefetchAfter(span);
      elements.store(span, sum(span));
    }

    private Vec sum(Span span) {
      Vec sum = elements.load(span);
      forX.addTo(sum, x.load(span));
      if (forY != null) {
        forY.addTo(sum, y.load(span));
      }
      return sum;
    }
  }

  private Multiplier mirrored(Code code, Multiplier alpha, Pointer element) {
    Vec factor = Elements.conjugated(alpha.times(Elements.broadcast(code, element)), hermitian);
    return Multiplier.of(factor).conjugating(hermitian != conjugateY);
  }
}
