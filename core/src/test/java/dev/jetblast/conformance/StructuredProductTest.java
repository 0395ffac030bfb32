package dev.jetblast.conformance;

import static dev.jetblast.conformance.Reference.sum;

import dev.jetblast.Complex;
import dev.jetblast.conformance.Half.Meaning;
import dev.jetblast.conformance.Half.Storage;
import dev.jetblast.conformance.Reference.Matrix;
import dev.jetblast.conformance.Targets.Target;

/** The level-3 routines besides GEMM. */
class StructuredProductTest {
  /** Around the tiles of GEMM, and one, two and three blocks of a triangle. */
  private static final int[] SIZES = {0, 1, 2, 8, 17, 31, 32, 33, 63, 64, 65, 128, 129, 136};

  private static final int[] WIDTHS = {0, 1, 3, 8, 31, 33, 40, 65};

  private static Matrix of(Sample sample) {
    return (row, column) -> sample.get(0, row, column);
  }

  private static Exact product(Matrix left, Matrix right, int row, int column, int depth) {
    return sum(depth, step -> left.get(row, step).times(right.get(step, column)));
  }

  @OnEveryTarget
  void symmAndHemmOnEitherSide(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          target.cases(32),
          index -> {
            int size = rig.oneOf(SIZES);
            int width = rig.oneOf(WIDTHS);
            boolean onLeft = index % 4 < 2;
            Complex alpha = rig.scalar();
            Complex beta = rig.scalar();
            Half a =
                Half.of(
                    rig,
                    size,
                    Storage.FULL,
                    index % 2 == 0 ? Meaning.SYMMETRIC : Meaning.HERMITIAN,
                    rig.scaledBy(alpha));
            var b =
                rig.matrix(
                    onLeft ? size : width,
                    onLeft ? width : size,
                    Arrangement.input(rig.random),
                    rig.scaledBy(alpha));
            var c =
                rig.matrix(
                    b.sample().rows,
                    b.sample().columns,
                    Arrangement.output(rig.random),
                    rig.scaledBy(beta));
            switch (index % 4) {
              case 0 -> rig.blas.symm(alpha, a.view().symmetric(), b.view(), beta, c.view());
              case 1 -> rig.blas.hemm(alpha, a.view().hermitian(), b.view(), beta, c.view());
              case 2 -> rig.blas.symm(alpha, b.view(), a.view().symmetric(), beta, c.view());
              default -> rig.blas.hemm(alpha, b.view(), a.view().hermitian(), beta, c.view());
            }
            c.sample()
                .forEach(
                    (item, row, column) -> {
                      Exact product =
                          onLeft
                              ? product(a::get, of(b.sample()), row, column, size)
                              : product(of(b.sample()), a::get, row, column, size);
                      Exact kept = Exact.of(beta).scaling(c.sample().get(0, row, column));
                      c.sample()
                          .expect(
                              0, row, column, Exact.of(alpha).scaling(product).plus(kept), size);
                    });
          });
    }
  }

  @OnEveryTarget
  void productsIntoATriangle(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          target.cases(40),
          index -> {
            int routine = index % 5;
            int size = rig.oneOf(SIZES);
            int depth = rig.oneOf(WIDTHS);
            boolean hermitian = routine == 1 || routine == 3;
            Complex first = rig.scalar();
            Complex second = rig.scalar();
            Complex alpha = routine == 1 ? new Complex(first.real(), 0) : first;
            Complex beta = hermitian ? new Complex(second.real(), 0) : second;
            Half c =
                Half.of(
                    rig,
                    size,
                    Storage.FULL,
                    hermitian ? Meaning.HERMITIAN : Meaning.SYMMETRIC,
                    rig.scaledBy(beta));
            var a = rig.matrix(size, depth, Arrangement.input(rig.random), rig.scaledBy(alpha));
            var b =
                routine < 2
                    ? a
                    : rig.matrix(size, depth, Arrangement.input(rig.random), rig.scaledBy(alpha));
            switch (routine) {
              case 0 -> rig.blas.syrk(alpha, a.view(), beta, c.view().symmetric());
              case 1 -> rig.blas.herk(alpha.real(), a.view(), beta.real(), c.view().hermitian());
              case 2 -> rig.blas.syr2k(alpha, a.view(), b.view(), beta, c.view().symmetric());
              case 3 ->
                  rig.blas.her2k(alpha, a.view(), b.view(), beta.real(), c.view().hermitian());
              default -> rig.blas.gemmt(alpha, a.view(), b.view().transposed(), beta, c.view());
            }
            if ((depth == 0 || Exact.of(alpha).isZero()) && beta.equals(new Complex(1, 0))) {
              return;
            }
            Matrix mirroredB =
                (row, column) -> c.mirror(of(b.sample()).transposed().get(row, column));
            Matrix term =
                (row, column) ->
                    Exact.of(alpha).scaling(product(of(a.sample()), mirroredB, row, column, depth));
            c.sample()
                .forEach(
                    (item, row, column) -> {
                      Exact other =
                          routine == 2 || routine == 3
                              ? c.mirror(term.transposed().get(row, column))
                              : Exact.ZERO;
                      c.expect(
                          row,
                          column,
                          term.get(row, column)
                              .plus(other)
                              .plus(Exact.of(beta).scaling(c.get(row, column))),
                          2 * depth);
                    });
          });
    }
  }

  @OnEveryTarget
  void trmmAndTrsmOnEitherSide(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          target.cases(48),
          index ->
              triangular(
                  rig,
                  index % 2 == 1,
                  index % 4 < 2,
                  index == 1 || index == 2 ? 200 : rig.oneOf(SIZES)));
    }
  }

  static void triangular(Rig rig, boolean solve, boolean onLeft, int size) {
    int width = rig.oneOf(WIDTHS);
    rig.note(solve ? "trsm" : "trmm", onLeft ? "left" : "right");
    Complex alpha = rig.scalar();
    boolean zero = Exact.of(alpha).isZero();
    Half a =
        Half.triangle(
            rig,
            size,
            Storage.FULL,
            zero ? Rig.UNREAD : solve ? Half.solvable(rig, size) : rig.values());
    // The right side is the left side of the transposed equation.
    Matrix triangle = onLeft ? a::get : ((Matrix) a::get).transposed();
    Rig.Values values =
        zero ? Rig.UNREAD : solve ? Reference.rightSides(rig, size, width, triangle) : rig.values();
    var b =
        rig.matrix(
            onLeft ? size : width,
            onLeft ? width : size,
            Arrangement.output(rig.random),
            (row, column, part) -> values.at(onLeft ? row : column, onLeft ? column : row, part));
    if (solve && onLeft) {
      rig.blas.trsm(alpha, a.view(), b.view());
    } else if (solve) {
      rig.blas.trsm(alpha, b.view(), a.view());
    } else if (onLeft) {
      rig.blas.trmm(alpha, a.view(), b.view());
    } else {
      rig.blas.trmm(alpha, b.view(), a.view());
    }
    Matrix before = onLeft ? of(b.sample()) : of(b.sample()).transposed();
    for (int index = 0; index < width; index++) {
      int line = index;
      Exact[] solution =
          solve && !zero ? Reference.solve(size, triangle, row -> before.get(row, line)) : null;
      for (int place = 0; place < size; place++) {
        Exact value =
            solution != null ? solution[place] : product(triangle, before, place, line, size);
        b.sample()
            .expect(
                0,
                onLeft ? place : line,
                onLeft ? line : place,
                Exact.of(alpha).scaling(value),
                size + 2);
      }
    }
  }
}
