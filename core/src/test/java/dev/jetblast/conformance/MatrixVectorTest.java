package dev.jetblast.conformance;

import static dev.jetblast.conformance.Reference.sum;

import dev.jetblast.Complex;
import dev.jetblast.Layout;
import dev.jetblast.conformance.Half.Meaning;
import dev.jetblast.conformance.Half.Storage;
import dev.jetblast.conformance.Reference.Matrix;
import dev.jetblast.conformance.Targets.Target;
import java.util.List;

class MatrixVectorTest {
  /** Around a pack, a block of the solver, a group's rows, and the point where sums are split. */
  private static final int[] SIZES = {0, 1, 2, 7, 8, 9, 31, 32, 33, 64, 65, 127, 128, 129, 264};

  private static Storage storage(int index) {
    return List.of(Storage.values()).get(index / 3 % 3);
  }

  private static int size(Rig rig, int index) {
    return index % 16 == 5 ? 530 : rig.oneOf(SIZES);
  }

  static void expectProduct(Complex alpha, Matrix a, Sample x, Complex beta, Sample y) {
    for (int index = 0; index < y.rows && x.rows > 0; index++) {
      int row = index;
      Exact product =
          Exact.of(alpha).scaling(sum(x.rows, column -> a.get(row, column).times(x.get(column))));
      y.expect(0, row, 0, product.plus(Exact.of(beta).scaling(y.get(row))), x.rows);
    }
  }

  @OnEveryTarget
  void gemv(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          target.cases(64),
          index -> {
            int rows = index % 8 == 1 ? 4200 : index % 8 == 2 ? 9 : rig.oneOf(SIZES);
            int columns = index % 8 == 2 ? 4200 : index % 8 == 1 ? 9 : size(rig, index);
            Complex alpha = rig.scalar();
            Complex beta = rig.scalar();
            Arrangement any = Arrangement.input(rig.random);
            boolean wide = rig.random.nextBoolean();
            var a =
                rig.matrix(
                    rows, columns, wide ? any.alignedFor(rows, columns) : any, rig.scaledBy(alpha));
            var x =
                rig.vector(
                    columns,
                    wide ? 1 : rig.increment(),
                    rig.random.nextBoolean(),
                    rig.scaledBy(alpha));
            var y = rig.vector(rows, rig.increment(), false, rig.scaledBy(beta));
            rig.blas.gemv(alpha, a.view(), x.view(), beta, y.view());
            expectProduct(
                alpha,
                (row, column) -> a.sample().get(0, row, column),
                x.sample(),
                beta,
                y.sample());
          });
    }
  }

  @OnEveryTarget
  void gbmv(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          target.cases(48),
          _ -> {
            int rows = rig.oneOf(SIZES);
            int columns = rig.oneOf(SIZES);
            int below = rig.oneOf(0, 1, 3, 40, 200);
            int above = rig.oneOf(0, 1, 8, 40, 200);
            int leading = below + above + 1 + rig.oneOf(0, 0, 1);
            boolean byRows = rig.random.nextBoolean();
            int operation = rig.random.nextInt(3);
            rig.note("band", rows, columns, below, above, leading, byRows, operation);
            Sample.Locator locator =
                (item, row, column) ->
                    row - column > below || column - row > above
                        ? -1
                        : byRows
                            ? row * leading + below + column - row
                            : column * leading + above + row - column;
            int length = 0;
            for (int index = 0; index < rows * columns; index++) {
              length = Math.max(length, 1 + locator.position(0, index % rows, index / rows));
            }
            Complex alpha = rig.scalar();
            Complex beta = rig.scalar();
            Sample a =
                rig.sample(length, 1, rows, columns, locator, operation == 2, rig.scaledBy(alpha));
            var band =
                a.buffer.asBand(
                    byRows ? Layout.ROW_MAJOR : Layout.COLUMN_MAJOR,
                    0,
                    rows,
                    columns,
                    below,
                    above,
                    leading);
            var x =
                rig.vector(
                    operation == 0 ? columns : rows, rig.increment(), false, rig.scaledBy(alpha));
            var y =
                rig.vector(
                    operation == 0 ? rows : columns, rig.increment(), false, rig.scaledBy(beta));
            rig.blas.gbmv(
                alpha,
                operation == 0 ? band : operation == 1 ? band.transposed() : band.adjoint(),
                x.view(),
                beta,
                y.view());
            Matrix stored =
                (row, column) -> a.isStored(row, column) ? a.get(0, row, column) : Exact.ZERO;
            expectProduct(
                alpha, operation == 0 ? stored : stored.transposed(), x.sample(), beta, y.sample());
          });
    }
  }

  @OnEveryTarget
  void symvAndHemvInEveryStorage(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          target.cases(72),
          index -> {
            // From 512 on, a GPU has a kernel that reads the triangle once.
            int size = index % 7 == 1 ? rig.oneOf(511, 512, 530) : rig.oneOf(SIZES);
            Complex alpha = rig.scalar();
            Complex beta = rig.scalar();
            Half a =
                Half.of(
                    rig,
                    size,
                    storage(index),
                    index % 2 == 0 ? Meaning.SYMMETRIC : Meaning.HERMITIAN,
                    rig.scaledBy(alpha));
            var x = rig.vector(size, rig.increment(), false, rig.scaledBy(alpha));
            var y = rig.vector(size, rig.increment(), false, rig.scaledBy(beta));
            if (a.meaning() == Meaning.SYMMETRIC) {
              rig.blas.symv(alpha, a.view().symmetric(), x.view(), beta, y.view());
            } else {
              rig.blas.hemv(alpha, a.view().hermitian(), x.view(), beta, y.view());
            }
            expectProduct(alpha, a::get, x.sample(), beta, y.sample());
          });
    }
  }

  @OnEveryTarget
  void trmvInEveryStorage(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          target.cases(72),
          index -> {
            int size = size(rig, index);
            Half a = Half.triangle(rig, size, storage(index), rig.values());
            var x = rig.vector(size, rig.increment(), false, rig.values());
            rig.blas.trmv(a.view(), x.view());
            expectProduct(new Complex(1, 0), a::get, x.sample(), new Complex(0, 0), x.sample());
          });
    }
  }

  @OnEveryTarget
  void trsvInEveryStorage(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(45, index -> trsv(rig, size(rig, index), storage(index)));
    }
  }

  static void trsv(Rig rig, int size, Storage storage) {
    Half a = Half.triangle(rig, size, storage, Half.solvable(rig, size));
    var x = rig.vector(size, rig.increment(), false, Reference.rightSides(rig, size, 1, a::get));
    rig.blas.trsv(a.view(), x.view());
    Exact[] solution = Reference.solve(size, a::get, x.sample()::get);
    x.sample()
        .forEach((item, row, column) -> x.sample().expect(0, row, 0, solution[row], size + 2));
  }

  @OnEveryTarget
  void generalRankOneUpdates(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          27,
          index -> {
            int rows = index == 4 ? 2100 : rig.oneOf(SIZES);
            int columns = index == 4 ? 5 : rig.oneOf(SIZES);
            int routine = index / 3 % 3;
            Complex any = rig.scalar();
            Complex alpha = routine == 0 ? new Complex(any.real(), 0) : any;
            Arrangement arrangement = Arrangement.output(rig.random);
            var a =
                rig.matrix(
                    rows,
                    columns,
                    index % 2 == 0 ? arrangement.alignedFor(rows, columns) : arrangement,
                    rig.values());
            var x = rig.vector(rows, rig.increment(), false, rig.scaledBy(alpha));
            var y = rig.vector(columns, rig.increment(), false, rig.scaledBy(alpha));
            switch (routine) {
              case 0 -> rig.blas.ger(alpha.real(), x.view(), y.view(), a.view());
              case 1 -> rig.blas.geru(alpha, x.view(), y.view(), a.view());
              default -> rig.blas.gerc(alpha, x.view(), y.view(), a.view());
            }
            a.sample()
                .forEach(
                    (item, row, column) -> {
                      Exact right =
                          routine == 2
                              ? y.sample().get(column).conjugated()
                              : y.sample().get(column);
                      Exact term = Exact.of(alpha).scaling(x.sample().get(row).times(right));
                      a.sample()
                          .expect(0, row, column, term.plus(a.sample().get(0, row, column)), 2);
                    });
          });
    }
  }

  @OnEveryTarget
  void symmetricAndHermitianUpdatesInFullAndPackedStorage(Target target) {
    try (Rig rig = new Rig(target)) {
      rig.repeat(
          48,
          index -> {
            int size = rig.oneOf(SIZES);
            boolean hermitian = index % 2 == 1;
            boolean twoSided = index % 4 >= 2;
            Complex any = rig.scalar();
            Complex alpha = hermitian && !twoSided ? new Complex(any.real(), 0) : any;
            Half a =
                Half.of(
                    rig,
                    size,
                    index % 8 < 4 ? Storage.FULL : Storage.PACKED,
                    hermitian ? Meaning.HERMITIAN : Meaning.SYMMETRIC,
                    rig.values());
            var x = rig.vector(size, rig.increment(), false, rig.scaledBy(alpha));
            var y = twoSided ? rig.vector(size, rig.increment(), false, rig.scaledBy(alpha)) : x;
            switch (index % 4) {
              case 0 -> rig.blas.syr(alpha, x.view(), a.view().symmetric());
              case 1 -> rig.blas.her(alpha.real(), x.view(), a.view().hermitian());
              case 2 -> rig.blas.syr2(alpha, x.view(), y.view(), a.view().symmetric());
              default -> rig.blas.her2(alpha, x.view(), y.view(), a.view().hermitian());
            }
            Matrix term =
                (row, column) ->
                    Exact.of(alpha)
                        .times(x.sample().get(row))
                        .times(a.mirror(y.sample().get(column)));
            if (!Exact.of(alpha).isZero()) {
              a.sample()
                  .forEach(
                      (item, row, column) -> {
                        Exact other =
                            twoSided ? a.mirror(term.transposed().get(row, column)) : Exact.ZERO;
                        a.expect(
                            row,
                            column,
                            term.get(row, column).plus(other).plus(a.get(row, column)),
                            3);
                      });
            }
          });
    }
  }
}
