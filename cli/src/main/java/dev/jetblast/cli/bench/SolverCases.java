package dev.jetblast.cli.bench;

import static dev.jetblast.Layout.COLUMN_MAJOR;
import static dev.jetblast.cli.bench.Peer.Flag.LEFT;
import static dev.jetblast.cli.bench.Peer.Flag.LOWER;
import static dev.jetblast.cli.bench.Peer.Flag.NON_UNIT;
import static dev.jetblast.cli.bench.Peer.Flag.NO_TRANSPOSE;

import dev.jetblast.Complex;
import dev.jetblast.DeviceBuffer;
import dev.jetblast.ElementType;
import dev.jetblast.MatrixBatch;
import dev.jetblast.Triangle;
import dev.jetblast.cli.bench.Case.Unit;
import dev.jetblast.cli.bench.Peer.Kind;
import dev.jetblast.cli.bench.Probes.Sum;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Batches of real n by n systems. All work in place, so their input is put back before each timed
 * call. Results are checked by multiplying out.
 */
record SolverCases(ElementType type, int n, long count) {
  /** The elements of a matrix on the host. */
  private interface Elements {
    double at(int row, int column);
  }

  List<Case> all() {
    double triangle = n * (n + 1) / 2.0;
    return List.of(
        moving("batched trsm", triangle + 2.0 * n * n, this::trsm),
        moving("batched getrf", 2.0 * n * n, this::getrf),
        moving("batched potrf", 2 * triangle, this::potrf));
  }

  private Case moving(String group, double elements, Function<Site, Trial> setUp) {
    return new Case(
        group, type + " n=" + n, type, Unit.BYTES, elements * count * type.bytes(), setUp);
  }

  private MatrixBatch<ElementType> random(Site site) {
    return site.random(type, count * n * n).asBatch(COLUMN_MAJOR, count, n, n);
  }

  /** With a diagonal that outweighs the rest of its row. */
  private MatrixBatch<ElementType> dominant(Site site) {
    var matrices = random(site);
    var one = site.zeros(type, 1);
    one.write(0, new double[] {1});
    site.blas.axpy(n + 1, one.asVector(0, n, 0), matrices.diagonal());
    return matrices;
  }

  private Runnable restorer(Site site, MatrixBatch<ElementType> matrices) {
    var saved = site.zeros(type, count * n * n).asVector();
    site.blas.copy(matrices.buffer().asVector(), saved);
    return () -> site.blas.copy(saved, matrices.buffer().asVector());
  }

  private DeviceBuffer<?> pointers(Site site, MatrixBatch<?> matrices) {
    return PointerArray.of(
        site, matrices.buffer(), LongStream.range(0, count).map(item -> item * n * n));
  }

  /** Room for a peer's 32-bit integers. */
  private static DeviceBuffer<?> integers(Site site, long length) {
    return site.zeros(ElementType.F32, length);
  }

  private Elements download(MatrixBatch<?> matrices, long item) {
    double[] values = matrices.item(item).toDoubleArray();
    return (row, column) -> values[row + column * n];
  }

  /** Whether a row of a product has the wanted values, with the left factor a lower triangle. */
  private boolean rowAgrees(
      Probes probes,
      Elements lower,
      Elements right,
      int row,
      int columns,
      IntToDoubleFunction wanted) {
    double[] left =
        IntStream.rangeClosed(0, row).mapToDouble(step -> lower.at(row, step)).toArray();
    return IntStream.range(0, columns)
        .allMatch(
            column -> {
              double[] above =
                  IntStream.rangeClosed(0, row)
                      .mapToDouble(step -> right.at(step, column))
                      .toArray();
              Sum sum = Sum.of(left, above, false);
              return probes.agrees(
                  new Complex(wanted.applyAsDouble(column), 0), sum, sum.magnitude(), n);
            });
  }

  private Trial trsm(Site site) {
    var a = dominant(site);
    var b = random(site);
    Probes probes = new Probes(type);
    for (long item : probes.indices(count)) {
      Elements lower = download(a, item);
      Elements given = download(b, item);
      int row = (int) probes.index(n);
      probes.add(
          () ->
              rowAgrees(probes, lower, download(b, item), row, n, column -> given.at(row, column)));
    }
    var triangles = a.triangular(Triangle.LOWER);
    return new Trial(probes, () -> site.blas.trsm(1, triangles, b))
        .restoring(restorer(site, b))
        .with(
            Kind.CUBLAS,
            peer ->
                peer.routine(
                    type,
                    "trsmBatched",
                    LEFT,
                    LOWER,
                    NO_TRANSPOSE,
                    NON_UNIT,
                    n,
                    n,
                    1.0,
                    pointers(site, a),
                    n,
                    pointers(site, b),
                    n,
                    count));
  }

  private Trial getrf(Site site) {
    var a = random(site);
    Probes probes = new Probes(type);
    for (long item : probes.indices(count)) {
      Elements given = download(a, item);
      probes.add(() -> holdsEveryRow(probes, download(a, item), given));
    }
    var pivots = site.blas.allocateIndices(count * n);
    var status = site.blas.allocateIndices(count);
    return new Trial(probes, () -> site.blas.getrf(a, pivots, status))
        .closing(pivots::close)
        .closing(status::close)
        .restoring(restorer(site, a))
        .with(
            Kind.CUBLAS,
            peer ->
                peer.routine(
                    type,
                    "getrfBatched",
                    n,
                    pointers(site, a),
                    n,
                    integers(site, count * n),
                    integers(site, count),
                    count));
  }

  /** Libraries store pivots in different ways, so each row is looked for in the product. */
  private boolean holdsEveryRow(Probes probes, Elements factors, Elements given) {
    Elements lower = (row, column) -> row == column ? 1 : factors.at(row, column);
    Elements upper = (row, column) -> row <= column ? factors.at(row, column) : 0;
    return IntStream.range(0, n)
        .allMatch(
            wanted ->
                IntStream.range(0, n)
                    .anyMatch(
                        row ->
                            rowAgrees(
                                probes, lower, upper, row, n, column -> given.at(wanted, column))));
  }

  private Trial potrf(Site site) {
    var a = dominant(site);
    Probes probes = new Probes(type);
    for (long item : probes.indices(count)) {
      Elements given = download(a, item);
      int row = (int) probes.index(n);
      probes.add(
          () -> {
            Elements lower = download(a, item);
            Elements upper = (step, line) -> step <= line ? lower.at(line, step) : 0;
            return rowAgrees(probes, lower, upper, row, row + 1, column -> given.at(row, column));
          });
    }
    var triangles = a.triangular(Triangle.LOWER);
    var status = site.blas.allocateIndices(count);
    return new Trial(probes, () -> site.blas.potrf(triangles, status))
        .closing(status::close)
        .restoring(restorer(site, a))
        .with(
            Kind.CUSOLVER,
            peer ->
                peer.routine(
                    type,
                    "potrfBatched",
                    LOWER,
                    n,
                    pointers(site, a),
                    n,
                    integers(site, count),
                    count));
  }
}
