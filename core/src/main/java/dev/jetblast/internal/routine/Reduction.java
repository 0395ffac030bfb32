package dev.jetblast.internal.routine;

import dev.jetblast.internal.operation.Builtins;
import dev.jetblast.internal.operation.Executor;
import dev.jetblast.internal.operation.HostData;
import dev.jetblast.internal.operation.Precision;
import dev.jetblast.internal.operation.Reduce;
import dev.jetblast.internal.operation.Reduce.Kind;
import dev.jetblast.internal.operation.Scalar;
import dev.jetblast.internal.operation.View;
import dev.jetblast.internal.routine.check.Check;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * A checked reduction, whose result can go to the device or be waited for.
 *
 * @param resultType the type that the result is computed in
 */
public record Reduction(
    Executor executor,
    String routine,
    Kind kind,
    View x,
    View y,
    boolean doubleSums,
    double start,
    Precision resultType) {

  /** A reduction of one vector. */
  public static Reduction of(Executor executor, String routine, Kind kind, View x) {
    Check.requireUsable(executor, routine, "x", x);
    Precision resultType = kind.findsIndex() ? Precision.INDEX : x.precision().arithmetic().real();
    return new Reduction(executor, routine, kind, x, x, false, 0, resultType);
  }

  /** The sum of products; conjugation is up to the views. */
  public static Reduction dot(Executor executor, String routine, View x, View y) {
    Check.requireUsable(executor, routine, "x", x);
    Check.requireUsable(executor, routine, "y", y);
    if (x.precision() != y.precision() || x.rows() != y.rows()) {
      throw Check.error(
          "%s: x has %s elements of %s, but y has %s of %s",
          routine, x.rows(), x.precision(), y.rows(), y.precision());
    }
    return new Reduction(executor, routine, Kind.DOT, x, y, false, 0, x.precision().arithmetic());
  }

  /** Refuses complex vectors, for which the caller has to choose between two products. */
  public Reduction realOnly() {
    if (x.precision().isComplex()) {
      throw new IllegalArgumentException(
          routine + ": x is " + x.precision() + "; use dotu or dotc");
    }
    return this;
  }

  /** Multiplies and sums F32 vectors in double, starting from a given value. */
  public Reduction inDouble(double first, Precision type) {
    if (!executor.hasDoubles()) {
      throw new IllegalArgumentException(routine + ": this device has no double precision");
    }
    return new Reduction(executor, routine, kind, x, y, true, first, type);
  }

  /** Queues the reduction. The result is written after all of the vectors are read. */
  public void into(View result) {
    Check check = Check.writing(executor, routine, "result", result);
    if (result.rows() != 1) {
      throw check.badArgument("result has %s elements, not 1; take a slice of it", result.rows());
    }
    boolean asStored = x.precision().isNarrow() && result.precision() == x.precision();
    if (result.precision() != resultType && !asStored) {
      throw check.badArgument(
          "result is %s, but that of %s vectors is %s",
          result.precision(), x.precision(), resultType);
    }
    if (doubleSums || !executor.reduceAtOnce(kind, x, y, result)) {
      run(result);
    }
  }

  private void run(View result) {
    boolean isDot = kind == Kind.DOT;
    executor.run(
        new Reduce(
            kind,
            isDot ? Builtins.PAIR : Builtins.COPY,
            doubleSums ? Precision.F64 : x.precision().arithmetic(),
            isDot ? List.of(x, y) : List.of(x),
            x.rows(),
            start,
            result));
  }

  /**
   * Waits for the value. It is read from the array itself, since reading a heap segment would
   * pollute the JIT's type profile of the loops over native ones.
   */
  public Scalar value() {
    Scalar known = executor.reduceAtOnce(kind, x, y, doubleSums);
    if (known != null) {
      return (doubleSums ? Scalar.of(known.real() + start, 0) : known).roundedFor(resultType);
    }
    if (resultType.isDouble()) {
      double[] parts = new double[2];
      fetch(MemorySegment.ofArray(parts));
      return Scalar.of(parts[0], parts[1]);
    }
    float[] parts = new float[2];
    fetch(MemorySegment.ofArray(parts));
    return Scalar.of(parts[0], parts[1]);
  }

  /** Waits for the index. */
  public long index() {
    Scalar known = executor.reduceAtOnce(kind, x, y, doubleSums);
    if (known != null) {
      return (long) known.real();
    }
    long[] index = new long[1];
    fetch(MemorySegment.ofArray(index));
    return index[0];
  }

  private void fetch(MemorySegment room) {
    try (Workspace result = new Workspace(executor, resultType, 1, 1)) {
      into(result.view());
      executor.read(result.view().memory(), 0, HostData.of(room.asSlice(0, resultType.bytes())));
    }
  }
}
