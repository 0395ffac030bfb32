package dev.jetblast.internal.trial;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static dev.jetblast.internal.trial.Operand.Role.IN;
import static dev.jetblast.internal.trial.Operand.Role.OUT;

import dev.jetblast.Blas;
import dev.jetblast.Complex;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import dev.jetblast.IndexBuffer;
import dev.jetblast.internal.trial.Routine.Level;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.function.ToLongBiFunction;
import java.util.stream.LongStream;

/**
 * The routines that map vectors of m elements to a number or an index. Each has one method that
 * returns it and one that leaves it on the device.
 */
final class Reductions {
  private static final Values ONES = Values.constant(Exact.ONE);

  /** The reference for a longer vector is worked out in parts, on all cores. */
  private static final long PART = 1 << 20;

  private interface Search {
    void run(Blas blas, DeviceVector<?> x, IndexBuffer indices, long position);
  }

  private Reductions() {}

  static List<Routine> routines() {
    return List.of(
        routine("dot", Reductions::dot).only(type -> !type.isComplex()),
        routine("dotu", t -> complexDot(t, false)).distinctFor(ElementType::isComplex),
        routine("dotc", t -> complexDot(t, true)).distinctFor(ElementType::isComplex),
        routine("dsdot", Reductions::dsdot).only(F32::equals).needingDoubles(),
        routine("sdsdot", Reductions::sdsdot).only(F32::equals).needingDoubles(),
        routine("nrm2", Reductions::nrm2),
        routine("asum", t -> sum(t, true)),
        routine("sum", t -> sum(t, false)),
        routine("iamax", t -> search(t, Blas::iamax, Blas::iamax, true, 1)),
        routine("iamin", t -> search(t, Blas::iamin, Blas::iamin, true, -1)),
        routine("imax", t -> search(t, Blas::imax, Blas::imax, false, 1)),
        routine("imin", t -> search(t, Blas::imin, Blas::imin, false, -1)));
  }

  private static Routine routine(String name, Consumer<Trial> description) {
    return new Routine(name, Level.VECTORS, "m", description);
  }

  private static void dot(Trial t) {
    Operand x = t.vector("x", t.m, IN);
    Operand y = t.vector("y", t.m, IN);
    reduces(
        t,
        realResult(t),
        () -> real(t.blas.dot(x.vector(), y.vector())),
        to -> t.blas.dot(x.vector(), y.vector(), to.vector()),
        product(x.transposed(), y, t.m),
        Bound.longSum(t.m));
  }

  private static void complexDot(Trial t, boolean conjugate) {
    Operand x = t.vector("x", t.m, IN);
    Operand y = t.vector("y", t.m, IN);
    reduces(
        t,
        t.type.isComplex() ? t.type : realResult(t),
        () -> conjugate ? t.blas.dotc(x.vector(), y.vector()) : t.blas.dotu(x.vector(), y.vector()),
        conjugate
            ? to -> t.blas.dotc(x.vector(), y.vector(), to.vector())
            : to -> t.blas.dotu(x.vector(), y.vector(), to.vector()),
        product(x.transposed(conjugate), y, t.m),
        Bound.longSum(t.m));
  }

  private static void dsdot(Trial t) {
    Operand x = t.vector("x", t.m, IN);
    Operand y = t.vector("y", t.m, IN);
    reduces(
        t,
        F64,
        () -> real(t.blas.dsdot(x.vector(), y.vector())),
        to -> t.blas.dsdot(x.vector(), y.vector(), to.vector()),
        product(x.transposed(), y, t.m),
        Bound.longSum(t.m));
  }

  private static void sdsdot(Trial t) {
    Factor start = t.factor("start", 3, 0);
    Operand x = t.vector("x", t.m, IN);
    Operand y = t.vector("y", t.m, IN);
    reduces(
        t,
        F32,
        () -> real(t.blas.sdsdot((float) start.real(), x.vector(), y.vector())),
        to -> t.blas.sdsdot((float) start.real(), x.vector(), y.vector(), to.vector()),
        product(x.transposed(), y, t.m).plus(start),
        Bound.longSum(1));
  }

  private static void nrm2(Trial t) {
    Operand x = t.vector("x", t.m, IN);
    // OpenCL lets a square root be off by three units in the last place.
    reduces(
        t,
        realResult(t),
        () -> real(t.blas.nrm2(x.vector())),
        to -> t.blas.nrm2(x.vector(), to.vector()),
        product(x.transposed(true), x, t.m).map(Exact::root),
        Bound.longSum(t.m).plusUlps(3));
  }

  private static void sum(Trial t, boolean absolute) {
    Operand x = t.vector("x", t.m, IN);
    reduces(
        t,
        realResult(t),
        () -> real(absolute ? t.blas.asum(x.vector()) : t.blas.sum(x.vector())),
        absolute
            ? to -> t.blas.asum(x.vector(), to.vector())
            : to -> t.blas.sum(x.vector(), to.vector()),
        product(ONES, x.map(value -> value.sumOfParts(absolute)), t.m),
        Bound.longSum(t.m));
  }

  private static Values product(Values row, Values column, long length) {
    return length <= PART
        ? row.times(column, length)
        : (item, _, _) ->
            parts(length)
                .mapToObj(
                    first -> {
                      Values left = (_, _, step) -> row.at(item, 0, first + step);
                      Values right = (_, step, _) -> column.at(item, first + step, 0);
                      return left.times(right, Math.min(PART, length - first)).at(0, 0, 0);
                    })
                .reduce(Exact.ZERO, Exact::plus);
  }

  /** The first element of each. */
  private static LongStream parts(long length) {
    return LongStream.range(0, Math.ceilDiv(length, PART)).map(part -> part * PART).parallel();
  }

  /** A result may also be stored in 16 bits, where those can hold the sum. */
  private static ElementType realResult(Trial t) {
    boolean narrow =
        Format.isNarrow(t.type) && t.m < 20_000 && t.option("narrow result", false, true);
    return narrow ? t.type : Format.of(t.type).arithmeticType();
  }

  private static Complex real(double value) {
    return new Complex(value, 0);
  }

  /** The returned number must be within the bound, and the stored one that number, rounded. */
  private static void reduces(
      Trial t,
      ElementType type,
      Supplier<Complex> returning,
      Consumer<Operand> storing,
      Values wanted,
      Bound bound) {
    Operand result = t.operand("result", type, MatrixShape.vector(1), OUT, null);
    if (t.option("result on device", false)) {
      t.runs(() -> storing.accept(result));
      result.becomes(wanted, bound);
      return;
    }
    Exact[] returned = {Exact.ZERO};
    t.runs(() -> returned[0] = Exact.of(returning.get()));
    result.becomes((_, _, _) -> returned[0], Bound.EXACT);
    t.checks(
        () -> {
          storing.accept(result);
          Exact right = wanted.at(0, 0, 0);
          Complex error = right.plus(returned[0].negated()).toComplex();
          return Math.max(Math.abs(error.real()), Math.abs(error.imaginary()))
                  <= bound.error(right, type, t.exact())
              ? Optional.empty()
              : Optional.of(
                  "it returned " + returned[0].toComplex() + ", not " + right.toComplex());
        });
  }

  private static void search(
      Trial t,
      ToLongBiFunction<Blas, DeviceVector<?>> returning,
      Search storing,
      boolean absolute,
      int sign) {
    Operand x = t.vector("x", t.m, IN);
    if (t.exact() && t.option("late extreme", true, false)) {
      Values others = t.random().map(value -> value.plus(Exact.of(4, 0)));
      Exact extreme = Exact.of(sign > 0 ? 16 : 0.5, 0);
      x.holds((_, row, _) -> row == 2 * t.m / 3 || row == t.m - 1 ? extreme : others.at(0, row, 0));
    }
    LongSupplier first = () -> first(t, row -> x.at(0, row, 0), absolute, sign);
    int position = t.option("position", 0, 2);
    Indices index = t.indices("index", position + 1L);
    index.become(
        () -> LongStream.rangeClosed(0, position).map(at -> at < position ? 0 : first.getAsLong()));
    Runnable store = () -> storing.run(t.blas, x.vector(), index.buffer, position);
    if (t.option("result on device", false)) {
      t.runs(store);
      return;
    }
    long[] returned = {0};
    t.runs(() -> returned[0] = returning.applyAsLong(t.blas, x.vector()));
    t.checks(
        () -> {
          store.run();
          return Optional.of(first.getAsLong())
              .filter(right -> right != returned[0])
              .map(right -> "it returned " + returned[0] + ", not " + right);
        });
  }

  /** The first of m elements that is the largest if the sign is 1, and the smallest if it is -1. */
  static long first(Trial t, LongFunction<Exact> elements, boolean absolute, int sign) {
    Format arithmetic = Format.of(t.type).arithmetic();
    LongToDoubleFunction key =
        row -> {
          Exact element = elements.apply(row);
          return sign * (absolute ? arithmetic.round(element.magnitude()) : element.real().high());
        };
    LongUnaryOperator inPart =
        first -> firstLargest(LongStream.range(first, Math.min(t.m, first + PART)), key);
    return t.m <= PART
        ? inPart.applyAsLong(0)
        : firstLargest(parts(t.m).map(inPart).filter(row -> row >= 0), key);
  }

  private static long firstLargest(LongStream rows, LongToDoubleFunction key) {
    long best = -1;
    double largest = Double.NEGATIVE_INFINITY;
    for (long row : rows.toArray()) {
      double value = key.applyAsDouble(row);
      best = value > largest ? row : best;
      largest = Math.max(largest, value);
    }
    return best;
  }
}
