package dev.jetblast.internal.cpu.formula;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.kernel.BriefCall;
import dev.jetblast.internal.cpu.kernel.Dot;
import dev.jetblast.internal.cpu.kernel.Elements;
import dev.jetblast.internal.cpu.kernel.KernelCache;
import dev.jetblast.internal.cpu.kernel.Kernels;
import dev.jetblast.internal.cpu.kernel.Key;
import dev.jetblast.internal.cpu.kernel.Loop;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reduce;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reduces part of a vector to a number, or to the two parts of one.
 *
 * @param scaled whether the terms of a norm are scaled before they are squared
 * @param streams whether the vectors are long, and fetched ahead
 */
record ReduceLoop(
    Reduce.Kind kind,
    Precision precision,
    boolean doubleSums,
    boolean conjugateX,
    boolean conjugateY,
    boolean strided,
    boolean scaled,
    boolean streams)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** The longest sum that is taken term by term, since the errors of like terms pile up in one. */
  private static final int LONGEST_SUM = 256;

  /** A search notes in which turn of so many vectors it has met its key, and reads that again. */
  private static final int SEARCHED_VECTORS = 8;

  /** A pass over chunks of the same vectors. */
  ReduceLoop with(Reduce.Kind other, boolean isScaled) {
    return new ReduceLoop(
        other, precision, doubleSums, conjugateX, conjugateY, strided, isScaled, true);
  }

  /** The most elements for one call. */
  int chunk() {
    return chunk(kind, precision, strided);
  }

  private static int chunk(Reduce.Kind kind, Precision precision, boolean strided) {
    int sums = (strided ? 1 : Kernels.elements(precision)) * sums(kind, precision, Kernels.TARGET);
    if (kind.findsIndex()) {
      return LONGEST_SUM * sums;
    }
    // Like terms lose a quarter of a unit each, and the bound is the root of their number.
    return Math.min(LONGEST_SUM, 16 * sums) * sums;
  }

  /** Enough independent sums to hide the latency of an addition. */
  private static int sums(Reduce.Kind kind, Precision precision, Target target) {
    if (kind.findsIndex()) {
      return SEARCHED_VECTORS;
    }
    return target.isMachineCode() && !(kind == Reduce.Kind.DOT && precision.isComplex()) ? 8 : 4;
  }

  /**
   * Gives a sum or the sum of squares. A search gives the first place of the greatest key, and that
   * key as the imaginary part. A key is greatest at the element that is sought, and a NaN is passed
   * over.
   *
   * @param given the scale; for a search 1 if a first element that is NaN is the one sought, as it
   *     is for the reference BLAS
   */
  Scalar run(Block x, Block y, long start, long length, double given) {
    long[] numbers = {
      x.position() + start * x.rowStep(),
      y.position() + start * y.rowStep(),
      x.rowStride(),
      y.rowStride(),
      length * precision.components(),
      Kernel.factor(given)
    };
    COMPILED.get(key(), this).run(x.data(), y.data(), MemorySegment.NULL, numbers);
    return Scalar.of(Kernel.result(numbers, 0), Kernel.result(numbers, 1));
  }

  /** The one pass for two short vectors. */
  static ReduceLoop of(Reduce.Kind kind, View x, View y, boolean doubleSums) {
    return new ReduceLoop(
        kind,
        x.precision(),
        doubleSums,
        x.conjugate(),
        y.conjugate(),
        isStrided(x, y),
        false,
        false);
  }

  private static boolean isStrided(View x, View y) {
    return x.rowStride() != 1 || y.rowStride() != 1;
  }

  /** Takes whole vectors if they fit one chunk and are not empty. */
  static @Nullable Scalar runWhole(
      Reduce.Kind kind, View x, View y, boolean doubleSums, BriefCall call) {
    if (x.rows() == 0 || x.rows() > chunk(kind, x.precision(), isStrided(x, y))) {
      return null;
    }
    Kernel kernel = COMPILED.known(of(kind, x, y, doubleSums).key());
    if (kernel == null) {
      ReduceLoop loop = of(kind, x, y, doubleSums);
      kernel = COMPILED.get(loop.key(), loop);
    }
    long length = x.rows() * x.precision().components();
    long[] numbers =
        call.numbers()
            .and(x)
            .and(y)
            .and(x.rowStride())
            .and(y.rowStride())
            .and(length)
            .and(Kernel.factor(1))
            .array();
    call.run(
        kernel,
        call.segment(x.memory()),
        call.segment(y.memory()),
        MemorySegment.NULL,
        MemorySegment.NULL);
    return Scalar.of(Kernel.result(numbers, 0), Kernel.result(numbers, 1));
  }

  Key key() {
    return Key.EMPTY
        .and(kind)
        .and(precision)
        .and(doubleSums)
        .and(conjugateX)
        .and(conjugateY)
        .and(strided)
        .and(scaled)
        .and(streams);
  }

  @Override
  public Code write(Target target) {
    Code code =
        Loop.begin(
            target, precision, doubleSums ? Precision.F64 : precision, strided ? SINGLE : WIDEST);
    Pointer x = code.operand(Loop.storage(precision));
    Pointer y = code.operand(Loop.storage(precision));
    Input first = new Input(x, code.number(), this);
    Input other = new Input(y, code.number(), this);
    Int length = code.number();
    Vec given = code.factor();
    if (kind == Reduce.Kind.DOT) {
      Vec dot = dot(code, first, other, length);
      code.result(0, dot);
      code.result(1, code.isComplex() ? dot.exchanged(1) : code.zero());
    } else if (kind.findsIndex()) {
      search(first, length, given);
    } else {
      code.result(0, sum(first, length, given));
      code.result(1, code.zero());
    }
    return code;
  }

  private record Input(Pointer start, Int increment, ReduceLoop loop) {
    Vec load(Span span) {
      if (loop.streams) {
        start.prefetchAfter(span);
      }
      return start.load(loop.strided ? span.times(increment) : span);
    }
  }

  private Vec dot(Code code, Input x, Input y, Int length) {
    Dot[] dots = new Dot[sums(kind, precision, code.target())];
    Arrays.setAll(dots, _ -> new Dot(code));
    code.sweep(
        length,
        dots.length,
        spans -> {
          for (int index = 0; index < spans.size(); index++) {
            Vec factor = y.load(spans.get(index));
            dots[index].add(x.load(spans.get(index)), factor, Dot.swapped(factor));
          }
        });
    Vec[] terms = new Vec[dots.length];
    Arrays.setAll(terms, index -> dots[index].terms(conjugateX, conjugateY));
    return Elements.sum(inPairs(terms), code.components());
  }

  private Vec sum(Input x, Int length, Vec scale) {
    Code code = scale.code();
    Vec[] sums = new Vec[sums(kind, precision, code.target())];
    Arrays.setAll(sums, _ -> code.zero());
    // Vec.abs would load these bits each time, and this loop is bound by its loads.
    Vec allButSign = scale.bitsLike(code.isDouble() ? Long.MAX_VALUE : Integer.MAX_VALUE);
    code.sweep(
        length,
        sums.length,
        spans -> {
          for (int index = 0; index < spans.size(); index++) {
            Vec term = x.load(spans.get(index));
            if (kind == Reduce.Kind.NORM) {
              Vec factor = scaled ? term.times(scale) : term;
              sums[index].addProduct(factor, factor);
            } else if (kind == Reduce.Kind.SUM) {
              sums[index].add(Elements.conjugated(term, conjugateX));
            } else {
              sums[index].add(code.target().isMachineCode() ? term.and(allButSign) : term.abs());
            }
          }
        });
    return Elements.sum(inPairs(sums), 1);
  }

  private static Vec inPairs(Vec[] terms) {
    for (int count = terms.length / 2; count > 0; count /= 2) {
      for (int index = 0; index < count; index++) {
        terms[index].add(terms[index + count]);
      }
    }
    return terms[0];
  }

  private void search(Input x, Int length, Vec begins) {
    Code code = begins.code();
    code.avoidCostlyMasks();
    Vec none = code.constant(Double.NEGATIVE_INFINITY);
    Vec best = none.copy();
    // Starts of turns are negated, so that the first is the greatest.
    Vec bestTurn = code.zero();
    Vec turn = code.zero();
    code.sweep(
        length,
        SEARCHED_VECTORS,
        spans -> {
          Vec greatest = none;
          for (Span span : spans) {
            greatest = greatest.max(key(x.load(span)).within(span, none));
          }
          bestTurn.setIfLess(best, greatest, turn);
          best.raiseTo(greatest);
          turn.add(code.constant(-spans.size() * spans.getFirst().lanes()));
        });
    Vec key = Elements.greatest(best);
    // A short vector does not wait for these exchanges.
    Vec start = code.zero();
    code.ifLess(
        code.integer((long) SEARCHED_VECTORS * code.lanes()),
        length,
        () -> start.set(Elements.greatest(best.ifEqual(key, bestTurn, none))));
    Vec place = place(x, length, start, key);
    Vec first = key(x.start.load(code.elementAt(code.integer(0))));
    Vec forced = first.ifEqual(first, code.zero(), begins);
    code.result(0, forced.ifEqual(code.zero(), place, code.zero()));
    code.result(1, forced.ifEqual(code.zero(), key, none.abs()));
  }

  /**
   * The first place of a key in the turn that has a negated start, or infinity if it is not there.
   */
  private Vec place(Input x, Int length, Vec start, Vec key) {
    Code code = key.code();
    Vec none = code.constant(Double.NEGATIVE_INFINITY);
    Int skipped = start.abs().toInteger().max(code.integer(0)).min(length);
    Pointer rest = x.start.plus(strided ? skipped.times(x.increment) : skipped);
    double[] inVector = new double[code.lanes()];
    Arrays.setAll(inVector, lane -> Math.ceilDiv(-lane, code.components()));
    Vec places = start.timesPlus(code.constant(1.0 / code.components()), code.constant(inVector));
    Vec found = none.copy();
    code.sweep(
        length.minus(skipped).min(code.integer((long) SEARCHED_VECTORS * code.lanes())),
        1,
        spans -> {
          Span span = spans.getFirst();
          Vec keys = key(rest.load(strided ? span.times(x.increment) : span));
          found.raiseTo(keys.ifEqual(key, places, none).within(span, none));
          places.add(code.constant(Math.ceilDiv(-span.lanes(), code.components())));
        });
    return Elements.greatest(found).abs();
  }

  private Vec key(Vec x) {
    Code code = x.code();
    boolean absolute =
        kind == Reduce.Kind.LARGEST_ABSOLUTE || kind == Reduce.Kind.SMALLEST_ABSOLUTE;
    Vec key = absolute ? Elements.size(x) : code.isComplex() ? x.blended(1, x.exchanged(1)) : x;
    boolean least = kind == Reduce.Kind.SMALLEST || kind == Reduce.Kind.SMALLEST_ABSOLUTE;
    return least ? code.zero().minus(key) : key;
  }
}
