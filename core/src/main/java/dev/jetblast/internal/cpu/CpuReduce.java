package dev.jetblast.internal.cpu;

import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reduce;
import dev.jetblast.internal.operation.Reduce.Kind;
import java.lang.foreign.ValueLayout;
import java.util.Optional;

/** Reductions on the host, in chunks of a fixed size whose results are folded in order. */
final class CpuReduce {
  private static final int CHUNK = 1 << 14;

  /** The longest sum that is taken term by term; rounding errors of like terms pile up in one. */
  private static final int STRETCH = 1 << 7;

  /** Gives each lane of the kernels' four sums a stretch in F32, and two in F64. */
  private static final int VECTOR_STRETCH = 4 * STRETCH * Kernels.vectorBits() / Float.SIZE;

  /** The elements that are compared one by one where a vector holds a new maximum. */
  private static final int SEARCHED = 32;

  // Blue's algorithm, with the constants of reduce.cl.
  private static final double LARGE = 0x1p480;
  private static final double SHRINK = 0x1p-544;
  private static final double SMALL = 0x1p-500;
  private static final double GROW = 0x1p600;

  /** A sum's two parts; a norm's middling, large and small squares; or a key and its index. */
  private static final class Partial {
    double first;
    double second;
    double third;
    long index;
  }

  private final Reduce reduce;
  private final Kind kind;
  private final Operand x;
  private final Operand y;

  /** Present only if the elements are adjacent. */
  private final Optional<Kernels> kernels;

  private CpuReduce(Reduce reduce) {
    this.reduce = reduce;
    kind = reduce.kind();
    x = new Operand(reduce.x());
    y = new Operand(reduce.y());
    boolean adjacent = x.view().rowStride() == 1 && y.view().rowStride() == 1;
    kernels = adjacent ? Kernels.forStorage(x.precision()) : Optional.empty();
  }

  static void run(Reduce reduce) {
    CpuReduce loops = new CpuReduce(reduce);
    long length = reduce.x().rows();
    Partial[] partials = new Partial[Math.toIntExact(Math.ceilDiv(length, CHUNK))];
    Workers.split(
        partials.length,
        CHUNK / 2.0,
        (from, to) -> {
          for (long chunk = from; chunk < to; chunk++) {
            partials[(int) chunk] =
                loops.reduceChunk(chunk * CHUNK, Math.min(length, (chunk + 1) * CHUNK));
          }
        });
    Partial total = loops.nothing();
    for (Partial partial : partials) {
      total = loops.merge(total, partial);
    }
    loops.store(total);
  }

  private Partial merge(Partial earlier, Partial later) {
    if (kind.findsIndex()) {
      return later.first > earlier.first ? later : earlier;
    }
    earlier.first += later.first;
    earlier.second += later.second;
    earlier.third += later.third;
    return earlier;
  }

  private Partial nothing() {
    Partial partial = new Partial();
    partial.first = kind.findsIndex() ? Double.NEGATIVE_INFINITY : 0;
    return partial;
  }

  private Partial reduceChunk(long from, long to) {
    Partial partial = nothing();
    if (kind == Kind.LARGEST_ABSOLUTE && kernels.isPresent() && !x.precision().isComplex()) {
      // Few elements beat all before them, so vectors pass over the rest.
      long first = from;
      while (first < to) {
        long end = Math.min(to, first + SEARCHED);
        partial = merge(partial, reduceStretch(first, end));
        first =
            end
                + kernels
                    .get()
                    .countWithin(to - end, x.data(), x.view().offset() + end, partial.first);
      }
    } else if (kernels.isEmpty() || !sumsWithVectors(kernels.get(), from, to, partial)) {
      for (long first = from; first < to; first += STRETCH) {
        partial = merge(partial, reduceStretch(first, Math.min(to, first + STRETCH)));
      }
    }
    return partial;
  }

  private Partial reduceStretch(long from, long to) {
    Partial partial = nothing();
    Value value = new Value();
    Value other = new Value();
    Value sum = new Value();
    for (long index = from; index < to; index++) {
      x.load(x.view().offset() + index * x.view().rowStride(), value);
      switch (kind) {
        case DOT -> {
          sum.addProduct(value, y.load(y.view().offset() + index * y.view().rowStride(), other));
          partial.first = sum.real;
          partial.second = sum.imaginary;
        }
        case NORM -> {
          addSquare(partial, Math.abs(value.real));
          addSquare(partial, Math.abs(value.imaginary));
        }
        case ABSOLUTE_SUM -> partial.first += key(value);
        case SUM -> partial.first += value.real + value.imaginary;
        default -> {
          if (key(value) > partial.first) {
            partial.first = key(value);
            partial.index = index;
          }
        }
      }
    }
    return partial;
  }

  private boolean sumsWithVectors(Kernels loops, long from, long to, Partial partial) {
    Precision precision = x.precision();
    boolean suits =
        kind == Kind.NORM
            || kind == Kind.ABSOLUTE_SUM
            || (kind == Kind.DOT && !precision.isComplex() && !reduce.doubleSums());
    if (!suits) {
      return false;
    }
    int components = precision.components();
    long xStart = x.view().offset() * components;
    long yStart = y.view().offset() * components;
    double sum = 0;
    for (long first = from * components; first < to * components; first += VECTOR_STRETCH) {
      long length = Math.min(VECTOR_STRETCH, to * components - first);
      sum +=
          kind == Kind.ABSOLUTE_SUM
              ? loops.absoluteSum(length, x.data(), xStart + first)
              : loops.dot(length, x.data(), xStart + first, y.data(), yStart + first);
    }
    // In this range no square overflowed, and those that underflowed are too small to matter.
    if (kind == Kind.NORM && !(sum > 0x1p-80 && sum < 0x1p120)) {
      return false;
    }
    partial.first = sum;
    return true;
  }

  private static void addSquare(Partial partial, double size) {
    if (size > LARGE) {
      partial.second += (size * SHRINK) * (size * SHRINK);
    } else if (size < SMALL) {
      partial.third += (size * GROW) * (size * GROW);
    } else {
      partial.first += size * size;
    }
  }

  private double key(Value value) {
    double exact = Math.abs(value.real) + Math.abs(value.imaginary);
    // Ties are decided in the vector's own arithmetic, as on every other device.
    double size = x.precision().isDouble() ? exact : (float) exact;
    return switch (kind) {
      case LARGEST -> value.real;
      case SMALLEST -> -value.real;
      case SMALLEST_ABSOLUTE -> -size;
      default -> size;
    };
  }

  private void store(Partial total) {
    Operand result = new Operand(reduce.result());
    long position = reduce.result().offset();
    if (!kind.findsIndex()) {
      result.store(
          position,
          new Value()
              .set(kind == Kind.NORM ? norm(total) : total.first + reduce.start(), total.second));
    } else if (x.view().rows() == 0) {
      result.data().setAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, position, -1);
    } else {
      // The reference starts from the first element, and nothing compares greater than a NaN.
      boolean stuck = Double.isNaN(key(x.load(x.view().offset(), new Value())));
      result.data().setAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, position, stuck ? 0 : total.index);
    }
  }

  private static double norm(Partial squares) {
    if (squares.second > 0) {
      return Math.sqrt(squares.second + squares.first * SHRINK * SHRINK) / SHRINK;
    }
    return squares.first == 0
        ? Math.sqrt(squares.third) / GROW
        : Math.sqrt(squares.first + squares.third / GROW / GROW);
  }
}
