package dev.jetblast.cli.bench;

import static dev.jetblast.ElementType.F32;
import static dev.jetblast.ElementType.F64;
import static dev.jetblast.cli.bench.Peer.Flag.COLUMN_MAJOR;
import static dev.jetblast.cli.bench.Peer.Flag.LEFT;
import static dev.jetblast.cli.bench.Peer.Flag.LOWER;
import static dev.jetblast.cli.bench.Peer.Flag.NON_UNIT;
import static dev.jetblast.cli.bench.Peer.Flag.NO_TRANSPOSE;
import static dev.jetblast.cli.bench.Peer.Flag.TRANSPOSE;
import static dev.jetblast.cli.bench.Probes.ONE;
import static dev.jetblast.cli.bench.Probes.ZERO;

import dev.jetblast.DeviceMatrix;
import dev.jetblast.DeviceVector;
import dev.jetblast.ElementType;
import dev.jetblast.Triangle;
import dev.jetblast.cli.bench.Case.Unit;
import dev.jetblast.cli.bench.Probes.Sum;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * The level-2 and level-3 rows of the suite {@code blas}: square, column-major, lower triangles.
 */
record MatrixCases(ElementType type, long n) {
  static List<Case> all(long level2Side, long level3Side) {
    List<Case> cases = new ArrayList<>();
    MatrixCases general = new MatrixCases(F32, level2Side);
    cases.add(general.streaming("general level 2", "gemv N", 1, site -> general.gemv(site, false)));
    cases.add(general.streaming("general level 2", "gemv T", 1, site -> general.gemv(site, true)));
    cases.add(general.streaming("general level 2", "ger", 2, general::ger));
    for (ElementType type : List.<ElementType>of(F32, F64)) {
      MatrixCases two = new MatrixCases(type, level2Side);
      cases.add(two.streaming("structured level 2", "symv", 0.5, two::symv));
      cases.add(
          two.streaming("structured level 2", "trmv", 0.5, site -> two.triangular(site, "trmv")));
      cases.add(
          two.streaming("structured level 2", "trsv", 0.5, site -> two.triangular(site, "trsv")));
      MatrixCases three = new MatrixCases(type, level3Side);
      cases.add(
          three.computing(
              "gemm",
              2,
              new StridedGemm(type, 1, level3Side, level3Side, level3Side, "NN", 0)::at));
      cases.add(three.computing("symm", 2, three::symm));
      cases.add(three.computing("syrk", 1, three::syrk));
      cases.add(three.computing("trmm", 1, site -> three.triangular(site, "trmm")));
      cases.add(three.computing("trsm", 1, site -> three.triangular(site, "trsm")));
    }
    return cases;
  }

  private Case streaming(String group, String label, double passes, Function<Site, Trial> setUp) {
    return new Case(
        group + " " + type + " n=" + n,
        label,
        type,
        Unit.BYTES,
        passes * n * n * type.bytes(),
        setUp);
  }

  private Case computing(String label, double cubes, Function<Site, Trial> setUp) {
    return new Case(
        "level 3 " + type + " n=" + n, label, type, Unit.OPERATIONS, cubes * n * n * n, setUp);
  }

  private DeviceMatrix<ElementType> matrix(Site site, long columns) {
    return site.random(type, n * columns).asColumnMajor(n, columns);
  }

  private Trial gemv(Site site, boolean transposed) {
    var stored = matrix(site, n);
    var a = transposed ? stored.transposed() : stored;
    var x = matrix(site, 1);
    var y = matrix(site, 1);
    Probes probes = new Probes(type);
    Arrays.stream(probes.indices(n))
        .forEach(row -> probes.product(ONE, a.block(row, 0, 1, n), x, ZERO, y.block(row, 0, 1, 1)));
    return new Trial(probes, () -> site.blas.gemv(1, a, x.column(0), 0, y.column(0)))
        .withStandard(
            type,
            "gemv",
            COLUMN_MAJOR,
            transposed ? TRANSPOSE : NO_TRANSPOSE,
            n,
            n,
            1.0,
            a.buffer(),
            n,
            x.buffer(),
            1L,
            0.0,
            y.buffer(),
            1L);
  }

  private Trial ger(Site site) {
    var a = matrix(site, n);
    var x = matrix(site, 1);
    var y = matrix(site, 1);
    Probes probes = new Probes(type);
    Arrays.stream(probes.indices(n))
        .forEach(
            row ->
                probes.product(
                    ONE, x.block(row, 0, 1, 1), y.transposed(), ONE, a.block(row, 0, 1, n)));
    return new Trial(probes, () -> site.blas.ger(1, x.column(0), y.column(0), a))
        .withStandard(
            type, "ger", COLUMN_MAJOR, n, n, 1.0, x.buffer(), 1L, y.buffer(), 1L, a.buffer(), n);
  }

  /** A row of the symmetric or triangular matrix whose lower triangle is stored. */
  private double[] row(DeviceMatrix<?> a, long row, boolean symmetric) {
    double[] values = symmetric ? a.column(row).toDoubleArray() : new double[(int) n];
    System.arraycopy(a.row(row).toDoubleArray(), 0, values, 0, (int) row + 1);
    return values;
  }

  private Probes symmetricProducts(DeviceMatrix<?> a, DeviceMatrix<?> b, DeviceMatrix<?> c) {
    Probes probes = new Probes(type);
    for (long row : probes.indices(n)) {
      long column = probes.index(b.columns());
      probes.dot(
          ONE,
          row(a, row, true),
          b.column(column).toDoubleArray(),
          ZERO,
          c.column(column).slice(row, 1));
    }
    return probes;
  }

  private Trial symv(Site site) {
    var a = matrix(site, n);
    var x = matrix(site, 1);
    var y = matrix(site, 1);
    return new Trial(
            symmetricProducts(a, x, y),
            () -> site.blas.symv(1, a.symmetric(Triangle.LOWER), x.column(0), 0, y.column(0)))
        .withStandard(
            type,
            "symv",
            COLUMN_MAJOR,
            LOWER,
            n,
            1.0,
            a.buffer(),
            n,
            x.buffer(),
            1L,
            0.0,
            y.buffer(),
            1L);
  }

  private Trial symm(Site site) {
    var a = matrix(site, n);
    var b = matrix(site, n);
    var c = matrix(site, n);
    return new Trial(
            symmetricProducts(a, b, c),
            () -> site.blas.symm(1, a.symmetric(Triangle.LOWER), b, 0, c))
        .withStandard(
            type,
            "symm",
            COLUMN_MAJOR,
            LEFT,
            LOWER,
            n,
            n,
            1.0,
            a.buffer(),
            n,
            b.buffer(),
            n,
            0.0,
            c.buffer(),
            n);
  }

  private Trial syrk(Site site) {
    var a = matrix(site, n);
    var c = matrix(site, n);
    Probes probes = new Probes(type);
    for (long row : probes.indices(n)) {
      probes.product(
          ONE,
          a.block(row, 0, 1, n),
          a.block(0, 0, row + 1, n).transposed(),
          ZERO,
          c.block(row, 0, 1, row + 1));
    }
    return new Trial(probes, () -> site.blas.syrk(1, a, 0, c.symmetric(Triangle.LOWER)))
        .withStandard(
            type,
            "syrk",
            COLUMN_MAJOR,
            LOWER,
            NO_TRANSPOSE,
            n,
            n,
            1.0,
            a.buffer(),
            n,
            0.0,
            c.buffer(),
            n);
  }

  /**
   * These work in place, so the triangle is near enough the identity to be applied again and again.
   */
  private Trial triangular(Site site, String routine) {
    boolean solve = routine.charAt(2) == 's';
    boolean vector = routine.endsWith("v");
    var a = matrix(site, n);
    var b = matrix(site, vector ? 1 : n);
    site.blas.omatcopy(1.0 / n, a, a);
    DeviceVector<ElementType> one = site.zeros(type, 1).asVector(0, n, 0);
    one.buffer().write(0, new double[] {1});
    site.blas.copy(one, a.diagonal());
    Probes probes = new Probes(type);
    for (long row : probes.indices(n)) {
      DeviceVector<?> column = b.column(probes.index(b.columns()));
      double[] coefficients = row(a, row, false);
      if (solve) {
        var before = Probes.valueOf(column.slice(row, 1));
        probes.add(
            () -> {
              Sum rebuilt = Sum.of(coefficients, column.toDoubleArray(), false);
              return probes.agrees(before, rebuilt, rebuilt.magnitude(), n);
            });
      } else {
        probes.dot(ONE, coefficients, column.toDoubleArray(), ZERO, column.slice(row, 1));
      }
    }
    var lower = a.triangular(Triangle.LOWER);
    Trial trial =
        new Trial(
            probes,
            switch (routine) {
              case "trmv" -> () -> site.blas.trmv(lower, b.column(0));
              case "trsv" -> () -> site.blas.trsv(lower, b.column(0));
              case "trmm" -> () -> site.blas.trmm(1, lower, b);
              default -> () -> site.blas.trsm(1, lower, b);
            });
    if (vector) {
      return trial.withStandard(
          type,
          routine,
          COLUMN_MAJOR,
          LOWER,
          NO_TRANSPOSE,
          NON_UNIT,
          n,
          a.buffer(),
          n,
          b.buffer(),
          1L);
    }
    trial.withStandard(
        type,
        routine,
        COLUMN_MAJOR,
        LEFT,
        LOWER,
        NO_TRANSPOSE,
        NON_UNIT,
        n,
        n,
        1.0,
        a.buffer(),
        n,
        b.buffer(),
        n);
    // cuBLAS's trmm names its output, and works in place if that is the input.
    return solve
        ? trial
        : trial.with(
            Peer.Kind.CUBLAS,
            peer ->
                peer.routine(
                    type,
                    routine,
                    LEFT,
                    LOWER,
                    NO_TRANSPOSE,
                    NON_UNIT,
                    n,
                    n,
                    1.0,
                    a.buffer(),
                    n,
                    b.buffer(),
                    n,
                    b.buffer(),
                    n));
  }
}
