package dev.jetblast.internal.cpu.formula;

import dev.jetblast.internal.cpu.kernel.Block;
import dev.jetblast.internal.cpu.runtime.Call;
import dev.jetblast.internal.cpu.runtime.Pieces;
import dev.jetblast.internal.cpu.runtime.Workers;
import dev.jetblast.internal.operation.Builtins;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reduce;
import dev.jetblast.internal.operation.Reduce.Kind;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Reductions of one vector on the host, in chunks of a fixed size whose results are folded in
 * order.
 */
public final class CpuReduce {
  /** The most results that are kept at a time. Longer vectors give each several chunks. */
  private static final int MOST_PARTS = 1024;

  private final Workers workers;
  private final Block x;
  private final Block y;
  private final long length;

  /** The result of some chunks. For a search it is a place and its key. */
  private record Partial(double real, double imaginary) {}

  private CpuReduce(View x, View y, Call call) {
    workers = call.workers();
    this.x = call.block(x);
    this.y = call.block(y);
    length = x.rows();
  }

  /** Whether it reduces one plain vector, or two of one type, to a result of their kind. */
  public static boolean takes(Reduce reduce) {
    return reduce.lines() == 1
        && (reduce.expression().equals(Builtins.COPY) || reduce.expression().equals(Builtins.PAIR))
        && !reduce.kind().findsExtreme()
        && reduce.inputs().getFirst() instanceof View x
        && reduce.inputs().getLast() instanceof View y
        && x.precision() == y.precision()
        && x.precision() != Precision.INDEX
        && (x.precision().arithmetic() == reduce.arithmetic() || reduce.kind() == Kind.DOT);
  }

  public static void run(Reduce reduce, Call call) {
    View x = (View) reduce.inputs().getFirst();
    View y = (View) reduce.inputs().getLast();
    Scalar value =
        value(reduce.kind(), x, y, reduce.arithmetic() != x.precision().arithmetic(), call);
    store(value, reduce.start(), reduce.results(), call);
  }

  /** Writes a value, with a start added to it, or an index. */
  public static void store(Scalar value, double start, View target, Call call) {
    MemorySegment result = call.segment(target.memory());
    long position = target.offset() + target.batch().start(0);
    Precision type = target.precision();
    if (type == Precision.INDEX) {
      result.setAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, position, (long) value.real());
      return;
    }
    type.store(result, position * type.components(), value.real() + start);
    if (type.isComplex()) {
      type.store(result, 2 * position + 1, value.imaginary());
    }
  }

  /** A sum, a norm or an index. The second vector is the first, unless this is a dot product. */
  public static Scalar value(Kind kind, View x, View y, boolean doubleSums, Call call) {
    var _ = call.expect(x.rows() * (x.rowStride() == 1 ? Pieces.nanos(x.precision()) / 2 : 1));
    Scalar whole = ReduceLoop.runWhole(kind, x, y, doubleSums, call);
    if (whole != null && kind != Kind.NORM) {
      return kind.findsIndex() ? Scalar.of(whole.real(), 0) : whole;
    }
    return whole != null && isInRange(whole.real(), x.precision())
        ? Scalar.of(Math.sqrt(whole.real()), 0)
        : valueInPasses(ReduceLoop.of(kind, x, y, doubleSums).with(kind, false), x, y, call);
  }

  private static Scalar valueInPasses(ReduceLoop loop, View x, View y, Call call) {
    Kind kind = loop.kind();
    CpuReduce vectors = new CpuReduce(x, y, call);
    if (kind.findsIndex()) {
      return Scalar.of(x.rows() == 0 ? -1 : vectors.reduce(loop, 1).real, 0);
    } else if (kind == Kind.NORM) {
      // A search, which a norm of zero leads to, always reads a first element.
      return Scalar.of(x.rows() == 0 ? 0 : vectors.norm(loop), 0);
    }
    Partial sum = vectors.reduce(loop, 0);
    return Scalar.of(sum.real, sum.imaginary);
  }

  /** Whether a sum of squares has neither overflowed nor lost terms that count. */
  private static boolean isInRange(double squares, Precision precision) {
    return Double.isNaN(squares)
        || (squares > (precision.isDouble() ? 0x1p-900 : 0x1p-80) && Double.isFinite(squares));
  }

  /** Sums the squares as they are, and again with a scale if that may have left the range. */
  private double norm(ReduceLoop loop) {
    boolean isDouble = x.precision().isDouble();
    double squares = reduce(loop, 0).real;
    if (isInRange(squares, x.precision())) {
      return Math.sqrt(squares);
    }
    double largest = reduce(loop.with(Kind.LARGEST_ABSOLUTE, false), 0).imaginary;
    if (largest <= 0) {
      return 0;
    }
    int limit = isDouble ? -Double.MIN_EXPONENT : -Float.MIN_EXPONENT;
    double scale = Math.scalb(1.0, Math.clamp(-Math.getExponent(largest), -limit, limit));
    return Math.sqrt(reduce(loop.with(Kind.NORM, true), scale).real) / scale;
  }

  private Partial reduce(ReduceLoop loop, double given) {
    return length <= loop.chunk() ? reduceChunk(loop, 0, given) : reduceInParts(loop, given);
  }

  private Partial reduceInParts(ReduceLoop loop, double given) {
    long chunk = loop.chunk();
    long part = Math.ceilDiv(length, chunk * MOST_PARTS) * chunk;
    Partial[] partials = new Partial[(int) Math.ceilDiv(length, part)];
    workers.split(
        partials.length,
        part * (loop.strided() ? 1 : Pieces.nanos(x.precision()) / 2),
        (from, to) -> {
          for (int index = (int) from; index < to; index++) {
            long start = index * part;
            Partial partial = reduceChunk(loop, start, given);
            for (long next = start + chunk; next < Math.min(length, start + part); next += chunk) {
              partial = join(loop, partial, reduceChunk(loop, next, given));
            }
            partials[index] = partial;
          }
        });
    Partial total = partials[0];
    for (int index = 1; index < partials.length; index++) {
      total = join(loop, total, partials[index]);
    }
    return total;
  }

  private Partial reduceChunk(ReduceLoop loop, long start, double given) {
    long count = Math.min(loop.chunk(), length - start);
    boolean searches = loop.kind().findsIndex();
    Scalar result = loop.run(x, y, start, count, searches && start > 0 ? 0 : given);
    return new Partial(searches ? start + result.real() : result.real(), result.imaginary());
  }

  private static Partial join(ReduceLoop loop, Partial earlier, Partial later) {
    if (loop.kind().findsIndex()) {
      return later.imaginary > earlier.imaginary ? later : earlier;
    }
    return new Partial(earlier.real + later.real, earlier.imaginary + later.imaginary);
  }
}
