package dev.jetblast.internal.cpu.kernel;

import dev.jetblast.internal.cpu.code.Code;
import dev.jetblast.internal.cpu.code.Int;
import dev.jetblast.internal.cpu.code.Kernel;
import dev.jetblast.internal.cpu.code.Pointer;
import dev.jetblast.internal.cpu.code.Span;
import dev.jetblast.internal.cpu.code.Target;
import dev.jetblast.internal.cpu.code.Vec;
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
 * @param second whether this is the kind's second pass: for a norm the squares are scaled first,
 *     and for an index it finds the first place of the greatest key
 * @param streams whether the vectors are long, and fetched ahead
 */
public record ReduceLoop(
    Reduce.Kind kind,
    Precision precision,
    boolean doubleSums,
    boolean conjugateX,
    boolean conjugateY,
    boolean strided,
    boolean second,
    boolean streams)
    implements Loop {
  private static final KernelCache COMPILED = new KernelCache();

  /** The longest sum that is taken term by term, since the errors of like terms pile up in one. */
  private static final int LONGEST_SUM = 256;

  /** A pass over chunks of the same vectors. */
  public ReduceLoop with(Reduce.Kind other, boolean isSecond) {
    return new ReduceLoop(
        other, precision, doubleSums, conjugateX, conjugateY, strided, isSecond, true);
  }

  /** The most elements for one call. */
  public int chunk() {
    int sums = (strided ? 1 : Kernels.elements(precision)) * sums(Kernels.TARGET);
    if (kind.findsIndex()) {
      // In a JVM class the second pass is much slower than the first.
      int turns =
          Kernels.TARGET.isMachineCode()
              ? LONGEST_SUM
              : second ? LONGEST_SUM / 32 : LONGEST_SUM / 4;
      return turns * sums;
    }
    // Like terms lose a quarter of a unit each, and the bound is the root of their number.
    return Math.min(LONGEST_SUM, 16 * sums) * sums;
  }

  /** Enough independent sums to hide the latency of an addition. */
  private int sums(Target target) {
    if (kind.findsIndex()) {
      // A JVM class compares and selects where machine code has a maximum.
      return target.isMachineCode() ? 4 : 8;
    }
    return target.isMachineCode() && !(kind == Reduce.Kind.DOT && precision.isComplex()) ? 8 : 4;
  }

  /**
   * Gives a sum, the sum of squares, the greatest key or its place. A key is greatest at the
   * element that is sought, and a NaN is passed over.
   *
   * @param given what the second pass needs: the scale, or the key
   */
  public Scalar run(Block x, Block y, long start, long length, double given) {
    long[] numbers = {
      x.position() + start * x.rowStep(),
      y.position() + start * y.rowStep(),
      x.rowStride(),
      y.rowStride(),
      length * precision.components(),
      Kernel.factor(given),
      0
    };
    COMPILED.get(key(), this).run(x.data(), y.data(), MemorySegment.NULL, numbers);
    return Scalar.of(Kernel.result(numbers, 0), Kernel.result(numbers, 1));
  }

  /** The one pass for two short vectors, which for a search is the second. */
  public static ReduceLoop of(Reduce.Kind kind, View x, View y, boolean doubleSums) {
    boolean strided = x.rowStride() != 1 || y.rowStride() != 1;
    return new ReduceLoop(
        kind,
        x.precision(),
        doubleSums,
        x.conjugate(),
        y.conjugate(),
        strided,
        kind.findsIndex(),
        false);
  }

  /**
   * Takes whole vectors if they fit one chunk and are not empty. A search then makes both passes,
   * and gives 0 if the first element is NaN, as the reference BLAS does.
   */
  public static @Nullable Scalar runWhole(
      Reduce.Kind kind, View x, View y, boolean doubleSums, BriefCall call) {
    ReduceLoop loop = of(kind, x, y, doubleSums);
    if (x.rows() == 0 || x.rows() > loop.chunk()) {
      return null;
    }
    Kernel kernel = COMPILED.known(loop.key());
    if (kernel == null) {
      kernel = COMPILED.get(loop.key(), of(kind, x, y, doubleSums));
    }
    long length = x.rows() * x.precision().components();
    long[] numbers =
        call.numbers()
            .and(x)
            .and(y)
            .and(x.rowStride())
            .and(y.rowStride())
            .and(length)
            .and(0)
            .and(length)
            .array();
    kernel.run(call.segment(x.memory()), call.segment(y.memory()), MemorySegment.NULL, numbers);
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
        .and(second)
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
    Int unsearched = code.number();
    if (kind == Reduce.Kind.DOT) {
      Vec dot = dot(code, first, other, length);
      code.result(0, dot);
      code.result(1, code.isComplex() ? dot.exchanged(1) : code.zero());
    } else {
      Vec value;
      if (!kind.findsIndex()) {
        value = sum(first, length, given);
      } else {
        value =
            second ? place(first, length, given, unsearched) : search(code, first, length, null);
      }
      code.result(0, value);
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
    Dot[] dots = new Dot[sums(code.target())];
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
    Vec[] sums = new Vec[sums(code.target())];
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
              Vec scaled = second ? term.times(scale) : term;
              sums[index].addProduct(scaled, scaled);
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

  /** The first place of a key. If there are components yet to be searched, it is their greatest. */
  private Vec place(Input x, Int length, Vec wanted, Int unsearched) {
    Code code = wanted.code();
    Vec last = code.constant(Double.POSITIVE_INFINITY);
    code.ifLess(
        code.integer(0),
        unsearched,
        () -> {
          wanted.set(search(code, x, unsearched, null));
          Vec first = key(x.start.load(code.elementAt(code.integer(0))));
          last.set(first.ifEqual(first, last, code.zero()));
        });
    return search(code, x, length, wanted).min(last);
  }

  /** The greatest key, or else the greatest of the negated places at which the key is as wanted. */
  private Vec search(Code code, Input x, Int length, @Nullable Vec wanted) {
    Vec none = code.constant(Double.NEGATIVE_INFINITY);
    Vec[] greatest = new Vec[sums(code.target())];
    Arrays.setAll(greatest, _ -> code.constant(Double.NEGATIVE_INFINITY));
    double[] firstPlaces = new double[code.lanes()];
    Arrays.setAll(firstPlaces, lane -> Math.ceilDiv(-lane, code.components()));
    Vec places = code.constant(firstPlaces);
    code.sweep(
        length,
        greatest.length,
        spans -> {
          int passed = 0;
          for (int index = 0; index < spans.size(); index++) {
            Span span = spans.get(index);
            Vec key = key(x.load(span));
            if (wanted != null) {
              key = key.ifEqual(wanted, places.minus(code.constant(passed)), none);
            }
            greatest[index].raiseTo(key.within(span, none));
            passed += span.lanes() / code.components();
          }
          if (wanted != null) {
            places.add(code.constant(-passed));
          }
        });
    for (int index = 1; index < greatest.length; index++) {
      greatest[0].raiseTo(greatest[index]);
    }
    Vec found = Elements.greatest(greatest[0]);
    return wanted != null ? found.abs() : found;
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
