package dev.jetblast.conformance;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.Layout.COLUMN_MAJOR;
import static dev.jetblast.Triangle.LOWER;
import static dev.jetblast.conformance.HugeOperands.x;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.jetblast.DeviceMatrix;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import dev.jetblast.Formula;
import dev.jetblast.IndexBuffer;
import dev.jetblast.MatrixBatch;
import dev.jetblast.Term;
import java.util.Arrays;
import java.util.Random;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Formulas, reductions of lines, and decompositions. */
@EnabledIfSystemProperty(named = "jetblast.long", matches = "true")
class HugeProblemsTest extends HugeCases {
  /** Large enough for the blocked methods. */
  private static final int SIDE = 300;

  /** Two operands, and room for statuses and workspace. */
  @Override
  long bytesPerElement(ElementType type) {
    return 2L * type.bytes() + 2;
  }

  @Override
  void runCases() {
    blas.limitWorkspace(1 << 30);
    maps();
    lineReductions();
    if (x.type().equals(F32)) {
      batches();
      spreadMatrices();
      check("tall gelss", this::fitTallTable);
    }
  }

  private void maps() {
    Formula polynomial = Formula.of(t -> t.times(t).plus(t));
    check(
        "map",
        size,
        () -> blas.map(polynomial.on(x.asVector(0, size, 1)), z.asVector(0, size, 1)),
        at -> x(at) * x(at) + x(at));
    long side = squareSide();
    Formula shifted =
        Formula.of((a, v) -> a.minus(v).plus(Term.row().lessThan(Term.column()).times(8)));
    var row = x.asVector(3, side, 1).inEveryRow();
    check(
        "map of a transposed matrix and a row",
        side * side,
        () -> blas.map(shifted.on(x.asRowMajor(side, side), row), z.asColumnMajor(side, side)),
        at -> x(at / side + at % side * side) - x(3 + at / side) + (at % side < at / side ? 8 : 0));
  }

  private void lineReductions() {
    long side = squareSide();
    var a = x.asColumnMajor(side, side);
    var results = z.asVector(0, side, 1);
    check(
        "sum of each column",
        side,
        () -> blas.sum(a.eachColumn(), results),
        column -> sum(side, k -> x(k + column * side)));
    check(
        "sum of each row",
        side,
        () -> blas.sum(a.eachRow(), results),
        row -> sum(side, k -> x(row + k * side)));
    long lines = size / 3;
    check(
        "max of short columns",
        lines,
        () -> blas.max(x.asColumnMajor(3, lines).eachColumn(), z.asVector(0, lines, 1)),
        at -> Math.max(x(3 * at), Math.max(x(3 * at + 1), x(3 * at + 2))));
    check(
        "sum of short rows",
        lines,
        () -> blas.sum(x.asColumnMajor(lines, 3).eachRow(), z.asVector(0, lines, 1)),
        at -> sum(3, k -> x(at + k * lines)));
    check(
        "asum of more lines than the limit",
        size,
        () -> blas.asum(x.asColumnMajor(1, size).eachColumn(), z.asVector(0, size, 1)),
        at -> Math.abs(x(at)));
    check("reductions of one long line", this::reduceLongLine);
  }

  private void reduceLongLine() {
    var marks = z.asVector(0, size, 1);
    marks.fill(0);
    z.write(5, new double[] {1});
    z.write(size - 7, new double[] {-4});
    var negated = Formula.of(Term::negate).on(marks);
    var result = z.asVector(size, 1, 1);
    try (var index = blas.allocateIndices(1)) {
      blas.imax(negated, index);
      blas.sum(negated, result);
      assertThat(index.toArray()).containsExactly(size - 7);
      assertThat(result.toDoubleArray()).containsExactly(3);
    }
  }

  /** Items of 4x4, whose last column is the right-hand side, the scalars or the values. */
  private void batches() {
    inBatch("inverse", (a, status) -> blas.inverse(a, a, status));
    inBatch("geqrf", (a, _) -> blas.geqrf(a.block(0, 0, 4, 3), a.block(0, 3, 3, 1).column(0)));
    inBatch("gels", (a, status) -> blas.gels(a.block(0, 0, 4, 3), a.column(3), status));
    inBatch(
        "syev",
        (a, status) -> {
          var square = a.block(0, 0, 3, 3);
          blas.syev(square.symmetric(LOWER), a.block(0, 3, 3, 1).column(0), square, status);
        });
    inBatch(
        "gesvd",
        (a, status) -> blas.gesvd(a.block(0, 0, 4, 3), a.block(0, 3, 3, 1).column(0), status));
  }

  private void inBatch(String name, BiConsumer<MatrixBatch<ElementType>, IndexBuffer> routine) {
    repeats(
        "batched " + name,
        size / 16,
        16,
        count -> {
          try (var status = blas.allocateIndices(count)) {
            blas.copy(x.asVector(0, 16 * count, 1), z.asVector(0, 16 * count, 1));
            routine.accept(squares(z, count, 4), status);
          }
        });
  }

  /** A full matrix of this size would take too long, so these have their columns far apart. */
  private void spreadMatrices() {
    try (var pivots = blas.allocateIndices(SIDE)) {
      spread("gesv", (a, v) -> blas.requireSuccess(status -> blas.gesv(a, pivots, v, status)));
    }
    spread(
        "posv", (a, v) -> blas.requireSuccess(status -> blas.posv(a.symmetric(LOWER), v, status)));
    spread("geqrf", blas::geqrf);
    spread("inverse", (a, _) -> blas.requireSuccess(status -> blas.inverse(a, a, status)));
    spread(
        "syev", (a, v) -> blas.requireSuccess(status -> blas.syev(a.symmetric(LOWER), v, status)));
    spread("gesvd", (a, v) -> blas.requireSuccess(status -> blas.gesvd(a, v, status)));
  }

  /** Compares a routine with itself on a packed matrix, which the rest of the suite vouches for. */
  private void spread(
      String name, BiConsumer<DeviceMatrix<ElementType>, DeviceVector<ElementType>> routine) {
    check(
        name + " of distant columns",
        () -> {
          double[] packed = results(SIDE, routine);
          double largest = Arrays.stream(packed).map(Math::abs).max().orElseThrow();
          assertThat(results(size / SIDE, routine))
              .containsExactly(packed, within(SIDE * Math.ulp(1f) * largest));
        });
  }

  /** Runs on a diagonally dominant matrix, with the vector as one more column. */
  private double[] results(
      long leading, BiConsumer<DeviceMatrix<ElementType>, DeviceVector<ElementType>> routine) {
    var both = z.asMatrix(COLUMN_MAJOR, 0, SIDE, SIDE + 1, leading);
    Formula dominant = Formula.of(t -> t.plus(Term.row().equalTo(Term.column()).times(2 * SIDE)));
    blas.map(dominant.on(x.asColumnMajor(SIDE, SIDE + 1)), both);
    routine.accept(both.block(0, 0, SIDE, SIDE), both.column(SIDE));
    return both.toDoubleArray(COLUMN_MAJOR);
  }

  /** The right-hand side is a combination of the columns, whose weights must come back. */
  private void fitTallTable() {
    int columns = 16;
    long rows = size / columns;
    double[] weights = new Random(1).ints(columns, 1, 4).asDoubleStream().toArray();
    var table = x.asRowMajor(rows, columns);
    var b = z.asVector(0, rows, 1);
    try (var wanted = blas.upload(x.type(), weights);
        var rank = blas.allocateIndices(1)) {
      blas.gemv(1, table, wanted.asVector(), 0, b);
      blas.requireSuccess(status -> blas.gelss(table, b, 1e-3, rank, status));
      assertThat(rank.toArray()).containsExactly(columns);
      assertThat(z.asVector(0, columns, 1).toDoubleArray()).containsExactly(weights, within(1e-3));
    }
  }
}
