package dev.jetblast.internal.trial;

import static dev.jetblast.internal.trial.Operand.Role.IN;
import static dev.jetblast.internal.trial.Operand.Role.INOUT;
import static dev.jetblast.internal.trial.Operand.Role.OUT;

import dev.jetblast.internal.trial.MatrixShape.Kind;
import dev.jetblast.internal.trial.MatrixShape.Storage;
import dev.jetblast.internal.trial.Routine.Level;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;

/**
 * Decompositions of m by n matrices, and solutions for k columns. No input makes them exact, so the
 * results are judged by the equations that define them, relative to the norms of their terms.
 */
final class Decompositions {
  /** Beyond so many elements, applying Q to a column would take the reference too long. */
  private static final long LARGEST_APPLIED = 1 << 18;

  /** Beyond so many rows, rounding errors are taken to grow with their root. */
  private static final long LINEAR_ROWS = 1024;

  private static final Values IDENTITY = (_, row, column) -> row == column ? Exact.ONE : Exact.ZERO;

  private Decompositions() {}

  static List<Routine> routines() {
    return List.of(
        routine("geqrf", "mnb", Decompositions::geqrf),
        routine("orgqr", "mnb", Decompositions::orgqr),
        routine("ormqr", "mnkb", Decompositions::ormqr),
        routine("gels", "mnkb", t -> leastSquares(t, false)).timedOn(Decompositions::tallBatches),
        routine("gelss", "mnkb", t -> leastSquares(t, true)).timedOn(Decompositions::longItems),
        routine("inverse", "mb", Decompositions::inverse),
        routine("slogdet", "mb", Decompositions::slogdet),
        routine("syev", "mb", Decompositions::syev),
        routine("gesvd", "mnb", Decompositions::gesvd));
  }

  private static Routine routine(String name, String sizes, Consumer<Trial> description) {
    return new Routine(name, Level.PRODUCTS, sizes, description)
        .only(type -> !Format.isNarrow(type))
        .blockedBeyond(64)
        .timedOn(Decompositions::batches);
  }

  private static void batches(Shapes all) {
    for (long size : new long[] {3, 8, 32}) {
      all.add(2, size, size, 1, all.elements / 16 / (size * size));
    }
  }

  /** Too large for shared memory. */
  private static void longItems(Shapes all) {
    all.add(3, 1001, 61, 1, Math.max(1, all.elements / 16 / 65536) | 1);
  }

  private static void tallBatches(Shapes all) {
    all.add(2, 12, 3, 1, all.elements / 16 / 36);
    all.add(2, 64, 16, 1, all.elements / 16 / 1024);
  }

  /** Some units of roundoff for each row, whether the inputs are integers or not. */
  private static Bound bound(Trial t) {
    long rows = Math.max(t.m, t.n);
    int units = (int) Math.min((double) rows, Math.sqrt((double) rows * LINEAR_ROWS)) + 8;
    return Bound.sum(1).plusUnits(2 * units).plusUlps(2 * units);
  }

  /** The same values, with their errors measured against a size for each item. */
  private static Values against(Values values, LongToDoubleFunction size) {
    return (item, row, column) -> {
      Exact value = values.at(item, row, column);
      return new Exact(value.real(), value.imaginary(), size.applyAsDouble(item));
    };
  }

  /** The Frobenius norm of each item. */
  private static LongToDoubleFunction norm(Values values, long rows, long columns) {
    Map<Long, Double> known = new HashMap<>();
    return item ->
        known.computeIfAbsent(
            item,
            _ ->
                Math.sqrt(
                    LongStream.range(0, rows * columns)
                        .mapToDouble(
                            at -> values.at(item, at % rows, at / rows).distance(Exact.ZERO))
                        .map(size -> size * size)
                        .sum()));
  }

  /** Each element stands for one product of two columns. */
  private static Values gram(Values vectors, long rows, long columns) {
    Values products = vectors.transposed(true).times(vectors, rows);
    return (item, row, column) -> products.at(item, row % columns, column);
  }

  private static void isOrthonormal(Trial t, Operand vectors, long rows, long columns) {
    vectors.satisfies(
        against(gram(vectors.result(), rows, columns), _ -> 1),
        (item, row, column) -> IDENTITY.at(item, row % columns, column),
        bound(t));
  }

  /** Makes a matrix well conditioned, with its large elements off the diagonal. */
  private static void condition(Trial t, Operand a, long rows, long columns) {
    long side = Math.min(rows, columns);
    Exact large = Exact.of(16 * Math.ceil(Math.sqrt((double) Math.max(rows, columns))), 0);
    Values others = t.random();
    a.holds(
        (item, row, column) ->
            row < side && (row + 1 + item % PeriodicIntegers.ITEM_PERIOD) % side == column
                ? large
                : others.at(item, row, column));
  }

  /** A matrix that geqrf factors. */
  private record Qr(Trial t, Operand a, Operand tau, long steps) {
    static Qr of(Trial t) {
      long steps = Math.min(t.m, t.n);
      Qr qr = new Qr(t, t.matrix("a", t.m, t.n, INOUT), t.vector("tau", steps, OUT), steps);
      Values triangle = qr.a.result().within((row, column) -> row <= column);
      if (t.m * steps <= LARGEST_APPLIED) {
        qr.a.satisfies(against(qr.times(triangle), norm(qr.a, t.m, t.n)), qr.a, bound(t));
      } else {
        // Q keeps the dot products of the columns. Noise between -1 and 1 bounds those by m.
        qr.a.satisfies(
            against(gram(triangle, steps, t.n), _ -> (double) t.m), gram(qr.a, t.m, t.n), bound(t));
      }
      // A reflector is unitary if twice the real part of tau is the squared length of tau v.
      Values scalars = qr.tau.result();
      Values vectors = qr.vectors();
      Values lengths = vectors.transposed(true).times(vectors, t.m);
      qr.tau.satisfies(
          against(
              (item, row, _) -> {
                Exact scalar = scalars.at(item, row, 0);
                return scalar.times(scalar.conjugated()).times(lengths.at(item, row, row));
              },
              _ -> 4),
          scalars.map(scalar -> scalar.plus(scalar.conjugated())),
          bound(t));
      return qr;
    }

    void factor() {
      t.blas.geqrf(a.matrices(), tau.vectors());
    }

    Values vectors() {
      return a.result().within((row, column) -> row > column).plus(IDENTITY);
    }

    Values times(Values right) {
      return times(right, false);
    }

    /** Multiplies by Q, or by its transpose, one reflector after the other. */
    Values times(Values right, boolean transposed) {
      Values vectors = transposed ? vectors().map(Exact::conjugated) : vectors();
      Values scalars = tau.result();
      Map<List<Long>, Exact[]> columns = new HashMap<>();
      return (item, row, column) ->
          columns
              .computeIfAbsent(
                  List.of(item, column),
                  _ -> {
                    Exact[] y = new Exact[(int) t.m];
                    for (int index = 0; index < y.length; index++) {
                      y[index] = right.at(item, index, column);
                    }
                    for (int turn = 0; turn < steps; turn++) {
                      int k = transposed ? turn : (int) steps - 1 - turn;
                      reflect(y, vectors, scalars.at(item, k, 0), item, k);
                    }
                    return y;
                  })[(int) row];
    }

    private static void reflect(Exact[] y, Values vectors, Exact tau, long item, int k) {
      Exact.Sum dot = new Exact.Sum();
      for (int row = k; row < y.length; row++) {
        dot.add(vectors.at(item, row, k).conjugated(), y[row]);
      }
      Exact multiple = tau.times(dot.value()).negated();
      for (int row = k; row < y.length; row++) {
        y[row] = y[row].plus(multiple.times(vectors.at(item, row, k)));
      }
    }
  }

  private static void geqrf(Trial t) {
    Qr qr = Qr.of(t);
    t.runsInPlace(qr::factor);
    t.multiplyAdds(qrMultiplyAdds(t));
  }

  private static double qrMultiplyAdds(Trial t) {
    double steps = (double) Math.min(t.m, t.n);
    return steps * steps * ((double) Math.max(t.m, t.n) - steps / 3);
  }

  /** Only geqrf can make reflectors, so this and the next run it first. */
  private static void orgqr(Trial t) {
    Qr qr = Qr.of(t);
    long columns = Math.min(t.m, t.option("columns", qr.steps, 1L, 70L));
    Operand q = t.matrix("q", t.m, columns, OUT);
    t.runsInPlace(
        () -> {
          qr.factor();
          t.blas.orgqr(qr.a.matrices(), qr.tau.vectors(), q.matrices());
        });
    t.multiplyAdds(qrMultiplyAdds(t) + (double) t.m * qr.steps * columns);
    q.satisfies(against(qr.times(IDENTITY), _ -> 1), q.result(), bound(t));
  }

  private static void ormqr(Trial t) {
    Qr qr = Qr.of(t);
    boolean onLeft = t.option("on the left", true, false);
    Operand b = onLeft ? t.matrix("b", t.m, t.k, INOUT) : t.matrix("b", t.k, t.m, INOUT);
    t.runsInPlace(
        () -> {
          qr.factor();
          if (onLeft) {
            t.blas.ormqr(qr.a.matrices(), qr.tau.vectors(), b.matrices());
          } else {
            t.blas.ormqr(b.matrices(), qr.a.matrices(), qr.tau.vectors());
          }
        });
    t.multiplyAdds(qrMultiplyAdds(t) + 2.0 * t.m * qr.steps * t.k);
    Values product = onLeft ? qr.times(b) : qr.times(b.transposed(), true).transposed();
    b.satisfies(
        against(product, norm(onLeft ? b : b.transposed(), t.m, t.k)), b.result(), bound(t));
  }

  /**
   * The solution is chosen first, as small integers times the adjoint of a if that is wide, which
   * makes it the shortest. The system has no residual, so all rows after the solution are near 0.
   */
  private static void leastSquares(Trial t, boolean bySvd) {
    Operand a = t.matrix("a", t.m, t.n, IN);
    long rows = Math.max(t.m, t.n);
    Operand b = t.matrix("b", rows, t.k, INOUT);
    Indices status = Solvers.status(t);
    // So long a table of noise is well conditioned as it is.
    if (t.exact() || t.m <= LINEAR_ROWS * t.n) {
      condition(t, a, t.m, t.n);
    }
    if (bySvd) {
      Indices rank = t.indices("rank", t.call.batch());
      rank.become(() -> LongStream.range(0, t.call.batch()).map(_ -> Math.min(t.m, t.n)));
      t.runsInPlace(
          () -> t.blas.gelss(a.matrices(), b.matrices(), 1e-4, rank.buffer, status.buffer));
    } else {
      t.runsInPlace(() -> t.blas.gels(a.matrices(), b.matrices(), status.buffer));
    }
    t.multiplyAdds((bySvd ? 8 : 1) * qrMultiplyAdds(t) + 2.0 * t.m * t.n * t.k);
    Values x = t.m < t.n ? a.transposed(true).times(t.random(), t.m) : t.random();
    Values sides = new StoredItem(a.times(x, t.n), t.m, t.k);
    b.holds((item, row, column) -> row < t.m ? sides.at(item, row, column) : Exact.NAN);
    LongToDoubleFunction ofSolution = norm(x, t.n, t.k);
    LongToDoubleFunction ofSides = norm(b, t.m, t.k);
    Values solution = against(x, ofSolution);
    Values rest = against(Values.constant(Exact.ZERO), ofSides);
    b.satisfies(
        (item, row, column) -> (row < t.n ? solution : rest).at(item, row, column),
        b.result(),
        bound(t));
  }

  private static void inverse(Trial t) {
    Operand a = t.matrix("a", t.m, t.m, IN);
    Operand inverse = t.matrix("inverse", t.m, t.m, OUT);
    Indices status = Solvers.status(t);
    condition(t, a, t.m, t.m);
    t.runs(() -> t.blas.inverse(a.matrices(), inverse.matrices(), status.buffer));
    t.multiplyAdds(Math.pow((double) t.m, 3));
    inverse.satisfies(against(inverse.result().times(a, t.m), _ -> 1), IDENTITY, bound(t));
  }

  /** The matrix is a triangle with its rows rotated, so its determinant is known. */
  private static void slogdet(Trial t) {
    Operand a = t.matrix("a", t.m, t.m, IN);
    Operand sign = t.vector("sign", 1, OUT);
    Operand logarithm = realVector(t, "logarithm", 1);
    t.runs(() -> t.blas.slogdet(a.matrices(), sign.vectors(), logarithm.vectors()));
    t.multiplyAdds(Math.pow((double) t.m, 3) / 3);
    Exact corner = t.type.isComplex() ? Exact.of(3, 4) : Exact.of(-5, 0);
    Values above = t.random().within((row, column) -> row < column);
    a.holds(
        (item, row, column) -> {
          long own = (row + 1) % t.m;
          return own == column ? corner : above.at(item, own, column);
        });
    Exact phase = Exact.of(t.m % 2 == 0 && t.m > 0 ? -1 : 1, 0);
    for (long step = 0; step < t.m; step++) {
      phase = phase.times(corner).over(Exact.of(5, 0));
    }
    sign.satisfies(against(Values.constant(phase), _ -> 1), sign.result(), bound(t));
    Values wanted = Values.constant(Exact.of((double) t.m * Math.log(5), 0));
    logarithm.satisfies(wanted, logarithm.result(), bound(t));
  }

  private static Operand realVector(Trial t, String name, long length) {
    return t.operand(
        name, Format.of(t.type).arithmeticType(), MatrixShape.vector(length), OUT, null);
  }

  /**
   * Each value is judged by the length of the residual of its vectors, {@code a right - value
   * left}, and by its order.
   */
  private static void areValues(
      Trial t,
      Operand values,
      Values a,
      long rows,
      long columns,
      Values left,
      Values right,
      int direction) {
    Values found = values.result();
    StoredItem stored = new StoredItem(a, rows, columns);
    Values wanted = (item, row, index) -> left.at(item, row, index).times(found.at(item, index, 0));
    Values residuals =
        (item, index, _) -> {
          Exact[] vector = new Exact[(int) columns];
          Arrays.setAll(vector, row -> right.at(item, row, index));
          Exact[] product = stored.times(item, vector);
          double sum = 0;
          for (int row = 0; row < rows; row++) {
            sum += Math.pow(product[row].distance(wanted.at(item, row, index)), 2);
          }
          double value = found.at(item, index, 0).real().high();
          double next = index + 1 < columns ? found.at(item, index + 1, 0).real().high() : value;
          boolean ordered = direction * (next - value) >= 0 && (direction > 0 || value >= 0);
          return Exact.of(ordered ? Math.sqrt(sum) : Double.POSITIVE_INFINITY, 0);
        };
    values.satisfies(
        against(residuals, norm(stored, rows, columns)), Values.constant(Exact.ZERO), bound(t));
  }

  private static void syev(Trial t) {
    Operand a = t.triangle("a", Storage.FULL, Kind.HERMITIAN, IN);
    Operand values = realVector(t, "values", t.m);
    Operand vectors = t.matrix("vectors", t.m, t.m, OUT);
    Indices status = Solvers.status(t);
    t.runs(() -> t.blas.syev(a.hermitians(), values.vectors(), vectors.matrices(), status.buffer));
    t.multiplyAdds(4.5 * Math.pow((double) t.m, 3));
    isOrthonormal(t, vectors, t.m, t.m);
    Values found = vectors.result();
    areValues(t, values, a, t.m, t.m, found, found, 1);
  }

  private static void gesvd(Trial t) {
    long count = Math.min(t.m, t.n);
    Operand a = t.matrix("a", t.m, t.n, IN);
    Operand values = realVector(t, "values", count);
    Operand u = t.matrix("u", t.m, count, OUT);
    Operand v = t.matrix("v", t.n, count, OUT);
    Indices status = Solvers.status(t);
    t.runs(
        () ->
            t.blas.gesvd(
                a.matrices(), values.vectors(), u.matrices(), v.matrices(), status.buffer));
    t.multiplyAdds(8 * qrMultiplyAdds(t));
    isOrthonormal(t, u, t.m, count);
    isOrthonormal(t, v, t.n, count);
    // The vectors of the shorter side span all of it, so their residuals cover the whole matrix.
    if (t.m >= t.n) {
      areValues(t, values, a, t.m, t.n, u.result(), v.result(), -1);
    } else {
      areValues(t, values, a.transposed(true), t.n, t.m, v.result(), u.result(), -1);
    }
  }
}
