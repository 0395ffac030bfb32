package dev.jetblast.internal.trial;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.internal.trial.Call.Form.A_TRANSPOSED;
import static dev.jetblast.internal.trial.Call.Form.B_TRANSPOSED;
import static dev.jetblast.internal.trial.Operand.Role.IN;
import static dev.jetblast.internal.trial.Operand.Role.INOUT;

import dev.jetblast.Activation;
import dev.jetblast.ElementType;
import dev.jetblast.Epilogue;
import dev.jetblast.F32;
import dev.jetblast.F32Mode;
import dev.jetblast.Formula;
import dev.jetblast.GemmGroup;
import dev.jetblast.MatrixOperand;
import dev.jetblast.Term;
import dev.jetblast.internal.trial.Routine.Level;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** General products of m by k and k by n. */
final class Gemms {
  private static final int GELU_INTERVALS = 2000;

  private Gemms() {}

  static List<Routine> routines() {
    return List.of(
        routine("gemm", Gemms::gemm).timedOn(Gemms::classes),
        routine("gemm-grouped", Gemms::grouped).timedOn(all -> all.add(1, 48, 48, 48, all.side)),
        routine("gemm-fused", Gemms::fused).only(type -> !type.isComplex()),
        routine("gemm-formula", Gemms::withFormula).only(type -> !type.isComplex()),
        routine("gemm-mixed", t -> intoF32(t, 0, t.blas::gemmMixed)).only(Format::isNarrow),
        // Twice the error of one product in each mode, since tensor cores also truncate sums.
        routine("gemm-tf32", t -> inMode(t, F32Mode.TF32, 0x1p15)).only(F32::equals),
        routine("gemm-split", t -> inMode(t, F32Mode.SPLIT, 0x1p4)).only(F32::equals));
  }

  private static Routine routine(String name, Consumer<Trial> description) {
    return new Routine(name, Level.PRODUCTS, "mnkb", description)
        .timedOn(all -> all.add(2, all.side, all.side, all.side, 1));
  }

  private static void classes(Shapes all) {
    long side = all.side;
    for (long size = side; size >= side / 4; size /= 2) {
      all.add(0, size, size, size, 1);
    }
    for (long size : new long[] {16, 8, 4, 32, 64, 2, 3, 12, 24, 48}) {
      int rank = size >= 4 && Long.bitCount(size) == 1 ? 0 : 2;
      all.add(rank, size, size, size, all.elements / (size * size));
    }
    all.add(1, side + 1, side + 1, side + 1, 1);
    all.add(1, side, side, side, 1, A_TRANSPOSED);
    all.add(1, side, side, side, 1, B_TRANSPOSED);
    all.add(2, side, side, side, 1, A_TRANSPOSED, B_TRANSPOSED);
    all.add(1, side, 16, side, 1);
    all.add(1, 16, side, side, 1);
    all.add(2, 256, 16, 16 * side, 1);
  }

  private interface Method<T extends ElementType, R extends ElementType> {
    void call(
        double alpha, MatrixOperand<T> a, MatrixOperand<T> b, double beta, MatrixOperand<R> c);
  }

  /** The factors and operands that every kind of GEMM has. */
  private record Product(Factor alpha, Operand a, Operand b, Factor beta, Operand c) {
    static Product of(Trial t, ElementType output) {
      Factor alpha = t.alpha();
      Factor beta = t.beta();
      t.multiplyAdds((double) t.m * t.n * t.k);
      return new Product(
          alpha,
          t.matrix("a", t.m, t.k, A_TRANSPOSED).unreadWhereZero(alpha),
          t.matrix("b", t.k, t.n, B_TRANSPOSED).unreadWhereZero(alpha),
          beta,
          t.operand("c", output, MatrixShape.general(t.m, t.n), INOUT, null).unreadWhereZero(beta));
    }

    /** Makes the call with real factors, through a method that may add arguments of its own. */
    <T extends ElementType, R extends ElementType> void runs(Trial t, Method<T, R> method) {
      t.runs(
          () -> method.call(alpha.real(), a.matrices(), b.matrices(), beta.real(), c.matrices()));
    }

    Values result(long depth) {
      return a.times(b, depth).scaled(alpha).plus(c.scaled(beta));
    }
  }

  private static void gemm(Trial t) {
    t.takesFactorsPerItem();
    Product p = Product.of(t, t.type);
    MatrixOperand<ElementType> a = p.a.matrices();
    MatrixOperand<ElementType> b = p.b.matrices();
    MatrixOperand<ElementType> c = p.c.matrices();
    t.runs(
        switch (t.overload()) {
          case REAL -> () -> t.blas.gemm(p.alpha.real(), a, b, p.beta.real(), c);
          case COMPLEX -> () -> t.blas.gemm(p.alpha.scalar(), a, b, p.beta.scalar(), c);
          case PER_ITEM -> () -> t.blas.gemm(p.alpha.vector(), a, b, p.beta.vector(), c);
        });
    p.c.becomes(p.result(t.k), Bound.sum(t.k));
  }

  private static Method<ElementType, ElementType> with(Trial t, Epilogue<ElementType> epilogue) {
    return (alpha, a, b, beta, c) -> t.blas.gemm(alpha, a, b, beta, c, epilogue);
  }

  private static void fused(Trial t) {
    Product p = Product.of(t, t.type);
    boolean byRow = t.option("bias by row", false, true);
    Activation activation = t.option("activation", Activation.RELU);
    Operand bias = t.vector("bias", byRow ? t.m : t.n, IN);
    Epilogue<ElementType> biased =
        byRow ? Epilogue.biasByRow(bias.vectors()) : Epilogue.biasByColumn(bias.vectors());
    p.runs(t, with(t, biased.then(activation)));
    Values spread =
        Values.of(bias.repeats(), (item, row, column) -> bias.at(item, byRow ? row : column, 0));
    p.c.becomes(
        p.result(t.k).plus(spread).map(sum -> activated(activation, sum)), Bound.sum(t.k + 1));
  }

  /** An epilogue that reads a row, a column, a matrix, a number and its own place. */
  private static void withFormula(Trial t) {
    Product p = Product.of(t, t.type);
    Operand row = t.vector("row", t.n, IN);
    Operand column = t.operand("column", F32, MatrixShape.vector(t.m), IN, null);
    Operand matrix = t.matrix("matrix", t.m, t.n, IN);
    Formula formula =
        Formula.of(
            5,
            in -> {
              Term place = Term.row().minus(Term.column().times(in.get(4)));
              return List.of(
                  in.get(0).plus(in.get(1)).times(in.get(2)).plus(in.get(3)).plus(place));
            });
    Epilogue<ElementType> epilogue =
        Epilogue.of(
            formula,
            row.vectors().inEveryRow(),
            column.vectors().inEveryColumn(),
            matrix.matrices(),
            2);
    p.runs(t, with(t, epilogue));
    Values product = p.result(t.k);
    p.c.becomes(
        (item, i, j) ->
            product
                .at(item, i, j)
                .plus(row.at(item, j, 0))
                .times(column.at(item, i, 0))
                .plus(matrix.at(item, i, j))
                .plus(Exact.of(i - 2.0 * j, 0)),
        Bound.sum(t.k + 4));
  }

  /** GELU integrates the normal density from 0 by the midpoint rule. */
  private static Exact activated(Activation activation, Exact sum) {
    double x = sum.real().high();
    double share = x > 0 ? 1 : 0;
    if (activation == Activation.GELU) {
      double step = Math.clamp(x, -10, 10) / GELU_INTERVALS;
      double area =
          IntStream.range(0, GELU_INTERVALS)
              .mapToDouble(interval -> step * Math.exp(-Math.pow((interval + 0.5) * step, 2) / 2))
              .sum();
      share = 0.5 + area / Math.sqrt(2 * Math.PI);
    }
    return new Exact(new Exact.Part(x * share, 0), sum.imaginary(), sum.magnitude());
  }

  /** A product into F32, whose error may be so many units more than usual. */
  private static <T extends ElementType> void intoF32(
      Trial t, double units, Method<T, F32> method) {
    Product p = Product.of(t, F32);
    p.runs(t, method);
    p.c.becomes(p.result(t.k), Bound.sum(t.k).plusUnits(units));
  }

  private static void inMode(Trial t, F32Mode mode, double units) {
    Gemms.<F32>intoF32(t, units, (alpha, a, b, beta, c) -> t.blas.gemm(alpha, a, b, beta, c, mode));
  }

  /** The sizes of the call are the largest. Usually those of the items go down to a quarter. */
  private static void grouped(Trial t) {
    LongUnaryOperator m = t.option("each m", item -> shrunk(t.m, item));
    LongUnaryOperator n = t.option("each n", item -> shrunk(t.n, 5 * item));
    LongUnaryOperator k = t.option("each k", item -> shrunk(t.k, 8 * item));
    Factor alpha = t.alpha();
    Factor beta = t.beta();
    Operand a = t.group("a", IN, m, k).unreadWhereZero(alpha);
    Operand b = t.group("b", IN, k, n).unreadWhereZero(alpha);
    Operand c = t.group("c", INOUT, m, n).unreadWhereZero(beta);
    GemmGroup<ElementType> group = t.blas.group(a.eachMatrix(), b.eachMatrix(), c.eachMatrix());
    t.releases(group::close);
    t.runs(() -> t.blas.gemm(alpha.scalar(), group, beta.scalar()));
    c.becomes(new Product(alpha, a, b, beta, c).result(t.k), Bound.sum(t.k));
    t.multiplyAdds(
        LongStream.range(0, t.call.batch())
            .map(item -> m.applyAsLong(item) * n.applyAsLong(item) * k.applyAsLong(item))
            .average()
            .orElse(0));
  }

  private static long shrunk(long size, long step) {
    return size - size * (step % PeriodicIntegers.ITEM_PERIOD) / 16;
  }
}
