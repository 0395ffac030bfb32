package dev.jetblast.internal.trial;

import static dev.jetblast.internal.trial.Call.Form.A_TRANSPOSED;
import static dev.jetblast.internal.trial.Operand.Role.OUT;

import dev.jetblast.Blas;
import dev.jetblast.ElementType;
import dev.jetblast.Formula;
import dev.jetblast.IndexBuffer;
import dev.jetblast.MatrixBatch;
import dev.jetblast.MatrixOperand;
import dev.jetblast.VectorOperand;
import dev.jetblast.Vectors;
import dev.jetblast.internal.trial.Routine.Level;
import java.util.List;
import java.util.function.Consumer;

/** The routines that reduce each of the n columns of m by n matrices. */
final class LineReductions {
  private interface Reduction<R> {
    void run(Blas blas, Vectors x, R results);
  }

  /** The columns of a matrix, or of a formula of it, with their values. */
  private record Lines(Operand matrix, Vectors vectors, Values values) {}

  private LineReductions() {}

  static List<Routine> routines() {
    return List.of(
        routine("sum-lines", t -> sum(t, Blas::sum, false)),
        routine("asum-lines", t -> sum(t, Blas::asum, true)),
        routine("dot-lines", LineReductions::dot),
        routine("nrm2-lines", LineReductions::nrm2),
        routine("min", t -> extreme(t, Blas::min, -1)).only(type -> !type.isComplex()),
        routine("max", t -> extreme(t, Blas::max, 1)).only(type -> !type.isComplex()),
        routine("iamax-lines", t -> search(t, Blas::iamax, true, 1)),
        routine("iamin-lines", t -> search(t, Blas::iamin, true, -1)),
        routine("imax-lines", t -> search(t, Blas::imax, false, 1)),
        routine("imin-lines", t -> search(t, Blas::imin, false, -1)));
  }

  private static Routine routine(String name, Consumer<Trial> description) {
    return new Routine(name, Level.MATRICES, "mnb", description)
        .timedOn(
            all -> {
              all.add(0, all.square, all.square, 1, 1);
              all.add(0, all.square, all.square, 1, 1, A_TRANSPOSED);
              all.add(1, 3, all.elements / 3, 1, 1);
            });
  }

  private static Lines lines(Trial t, String name) {
    Operand a = t.matrix(name, t.m, t.n, A_TRANSPOSED);
    MatrixOperand<?> matrices = a.matrices();
    // The columns of one matrix are a batch of vectors, which cannot serve the items of another.
    if (t.option("of a formula", false, false, true) || (t.call.batch() > 1 && a.items() == 1)) {
      Vectors negated = Formula.of(x -> x.negate()).on(matrices).eachColumn();
      return new Lines(a, negated, a.map(Exact::negated));
    }
    boolean asRows = t.option("as rows", false, true);
    return new Lines(a, asRows ? matrices.transposed().eachRow() : matrices.eachColumn(), a);
  }

  private static Operand results(Trial t, ElementType type) {
    return t.operand("results", type, MatrixShape.vector(t.n), OUT, null);
  }

  private static ElementType realType(Trial t) {
    return Format.of(t.type).arithmeticType();
  }

  /** The sum of the products of two columns, in the row of their index. */
  private static Values sums(Trial t, Values x, Values y) {
    return Values.of(
        x.repeats() && y.repeats(),
        (item, line, _) -> {
          Exact.Sum sum = new Exact.Sum();
          for (long row = 0; row < t.m; row++) {
            sum.add(x.at(item, row, line), y.at(item, row, line));
          }
          return sum.value();
        });
  }

  private static void sum(Trial t, Reduction<VectorOperand<?>> routine, boolean absolute) {
    Lines x = lines(t, "a");
    Operand results = results(t, realType(t));
    t.runs(() -> routine.run(t.blas, x.vectors, results.vectors()));
    Values terms = x.values.map(value -> value.sumOfParts(absolute));
    results.becomes(sums(t, terms, Values.constant(Exact.ONE)), Bound.longSum(t.m));
  }

  private static void dot(Trial t) {
    boolean conjugate = t.option("conjugate", false, true);
    Lines x = lines(t, "a");
    Lines y = lines(t, "b");
    Operand results = results(t, t.type.isComplex() ? t.type : realType(t));
    if (conjugate) {
      t.runs(() -> t.blas.dotc(x.vectors, y.vectors, results.vectors()));
    } else if (t.type.isComplex()) {
      t.runs(() -> t.blas.dotu(x.vectors, y.vectors, results.vectors()));
    } else {
      t.runs(() -> t.blas.dot(x.vectors, y.vectors, results.vectors()));
    }
    Values first = conjugate ? x.values.map(Exact::conjugated) : x.values;
    results.becomes(sums(t, first, y.values), Bound.longSum(t.m));
  }

  private static void nrm2(Trial t) {
    Lines x = lines(t, "a");
    Operand results = results(t, realType(t));
    t.runs(() -> t.blas.nrm2(x.vectors, results.vectors()));
    Values squares = sums(t, x.values.map(Exact::conjugated), x.values);
    results.becomes(squares.map(Exact::root), Bound.longSum(t.m).plusUlps(3));
  }

  /** Looks for the greatest element if the sign is 1, and for the least if it is -1. */
  private static void extreme(Trial t, Reduction<VectorOperand<?>> routine, int sign) {
    Lines x = lines(t, "a");
    Operand results = results(t, t.type);
    t.runs(() -> routine.run(t.blas, x.vectors, results.vectors()));
    results.becomes(
        (item, line, _) ->
            t.m == 0
                ? Exact.of(sign * Double.NEGATIVE_INFINITY, 0)
                : x.values.at(item, first(t, x, item, line, false, sign), line),
        Bound.EXACT);
  }

  private static void search(Trial t, Reduction<IndexBuffer> routine, boolean absolute, int sign) {
    Lines x = lines(t, "a");
    long items = x.matrix.matrices() instanceof MatrixBatch<?> batch ? batch.count() : 1;
    Indices results = t.indices("results", t.n * items);
    t.runs(() -> routine.run(t.blas, x.vectors, results.buffer));
    results.becomeEach(index -> first(t, x, index / t.n, index % t.n, absolute, sign));
  }

  private static long first(Trial t, Lines x, long item, long line, boolean absolute, int sign) {
    return Reductions.first(t, row -> x.values.at(item, row, line), absolute, sign);
  }
}
